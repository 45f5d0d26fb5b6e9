"""One turn: the answer, how the question was read, the paths, and how sure Clew is."""

from collections.abc import Sequence

from rich.console import RenderableType
from rich.text import Text

from clew.agent.interfaces.cli.terminal import plain, show, show_unbroken
from clew.agent.interfaces.cli.views.layout import counted, fields, section, table, written
from clew.agent.interfaces.cli.views.paths import ANSWER, trees
from clew.agent.interfaces.cli.views.trace import show_trace
from clew.agent.interfaces.wording import cited
from clew.agent.results import Evidence, Passage, Result

PATHS_SHOWN = 5
ROWS_SHOWN = 50
EXCERPT = 240


def show_turn(result: Result, *, verbose: bool = False, hint: str | None = None) -> None:
    """`hint` says how to correct the turn."""
    reading = next((each.text for each in result.interpretations if each.fate == "chosen"), "")
    show(*_answer(result, verbose))
    if result.status == "noted" and not verbose:
        show(*(plain(warning, "yellow") for warning in result.warnings))
        return
    if result.status == "answered" and reading and reading not in result.text:
        show(Text.assemble(("Read as: ", "dim"), plain(reading)))
    evidence = result.evidence if verbose else result.evidence[:PATHS_SHOWN]
    if drawn := trees(evidence, reading, verbose=verbose):
        show(section(_paths_title(result, evidence), *drawn))
    _show_passages(result, verbose)
    if verbose:
        show_trace(result)
    show("", fields(_footer(result)))
    if hint and result.interpretations:
        show_unbroken([hint], "dim")


def _show_passages(result: Result, verbose: bool) -> None:
    """Those that the answer rests on; with no answer, the nearest of the documents'."""
    title, shown = "Sources", [each for each in result.passages if each.cited][:PATHS_SHOWN]
    if verbose:
        title, shown = "Passages", list(result.passages)
    elif result.status == "unknown":
        title, shown = (
            "Nearest passages",
            [p for p in result.passages if p.title or p.lines or p.page][:2],
        )
    if shown:
        show(section(title, *(line for each in shown for line in _passage(each, result))))


def _passage(passage: Passage, result: Result) -> list[Text]:
    text, answer = " ".join(passage.text.split()), "".join(_names(result)[:1])
    start = max(text.find(answer) - EXCERPT // 2, 0) if len(text) > EXCERPT else 0
    excerpt = plain(
        "…" * bool(start) + text[start:][:EXCERPT] + "…" * (len(text) > start + EXCERPT)
    )
    if answer and passage.cited:
        excerpt.highlight_words([answer], ANSWER)
    return [plain(cited(passage), "cyan"), excerpt]


def _paths_title(result: Result, evidence: Sequence[Evidence]) -> str:
    first, total = evidence[0], len(result.answers)
    backed = len({each.answer for each in evidence})
    ends = [end.name for fact in first.facts for end in (fact.start, fact.end)]
    read = [written(each.value) for each in first.values]
    if first.facts and first.answer not in [*ends, *read, "yes", "no"]:  # a count rests on more
        return "Paths (a sample)"
    if backed < total and not set(_names(result)) <= set(ends):  # or the answer is itself a path
        return f"Paths to {backed} of the {total:,} answers"
    return "Paths"


def _names(result: Result) -> list[str]:
    return [answer.name for answer in result.answers]


def _answer(result: Result, verbose: bool) -> list[RenderableType]:
    if result.status != "answered":
        options = [f"  {number}. {option}" for number, option in enumerate(result.options, 1)]
        if options and all(f") {option}" in result.text for option in result.options):
            return [plain("Which do you mean?", "yellow"), *options]
        return [plain(result.text, "" if result.status == "noted" else "yellow"), *options]
    if result.rows:
        rows = result.rows if verbose else result.rows[:ROWS_SHOWN]
        left = len(result.rows) - len(rows)
        more = [plain(f"and {counted(left, 'more row')}; --verbose shows all", "dim")]
        return [table(result.columns, rows), *(more if left else []), ""]
    names = _names(result)
    if not result.cypher or all(name in result.text for name in names):
        return [plain(line, ANSWER) for line in result.text.split("\n")]
    if verbose:
        return [plain(", ".join(names), ANSWER)]
    return [Text.assemble(plain(result.text, ANSWER), (" (--verbose shows all)", "dim"))]


def _footer(result: Result) -> list[tuple[str, object]]:
    rows: list[tuple[str, object]] = []
    if result.status == "answered":
        confidence = result.confidence
        style = "green" if confidence >= 0.8 else "yellow" if confidence >= 0.5 else "red"
        rows.append(("Confidence", plain(f"{confidence:.0%}", style)))
    warnings = list(result.warnings)
    if result.truncated:
        warnings.append("A cap cut the answer short, so there is more than is given here.")
    rows += [("Warning", plain(warning, "yellow")) for warning in warnings]
    return [*rows, ("Turn", result.turn)]
