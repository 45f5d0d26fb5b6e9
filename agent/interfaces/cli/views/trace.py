"""Every stage of a turn, for `--verbose`."""

from collections.abc import Iterator

from rich.text import Text

from clew.agent.interfaces.cli.terminal import plain, show, show_unbroken
from clew.agent.interfaces.cli.views.layout import counted, fields, percent, section
from clew.agent.results import Interpretation, Result, SelectedCommunity, Step


def show_trace(result: Result) -> None:
    if result.interpretations:
        readings = sorted(result.interpretations, key=lambda each: each.number)
        show(section("Readings", fields((str(each.number), _reading(each)) for each in readings)))
    if result.steps:
        show(section("Stages", fields((step.stage, _step(step)) for step in result.steps)))
    if result.communities:
        selected = ((str(each.id), _community(each)) for each in result.communities)
        show(section("Communities", fields(selected)))
    if result.cypher:
        show("", plain("Cypher", "bold"))
        show_unbroken((f"  {line}" for line in result.cypher.split("\n")), "cyan")
    usage = result.usage
    spent = [
        f"{usage.ms:,.0f} ms",
        counted(usage.db_queries, "database query", "database queries"),
        counted(usage.llm_calls, "model call"),
        counted(usage.tokens, "token"),
    ]
    show(section("Usage", plain(", ".join(spent))))


def _reading(reading: Interpretation) -> Text:
    note = f"{percent(reading.probability, 1)}, {reading.fate}"
    if reading.answers:
        note += f": {', '.join(reading.answers)}"
    style = "green" if reading.fate == "chosen" else ""
    return _lines(plain(reading.text, style), plain(note, "dim"))


def _step(step: Step) -> Text:
    lines = [plain(step.thought)]
    if step.action:
        lines.append(plain(step.action, "dim"))
    if step.observation:
        lines.append(plain(f"→ {step.observation}", "cyan"))
    if figures := ", ".join(_figures(step)):
        lines.append(plain(figures, "dim"))
    return _lines(*lines)


def _figures(step: Step) -> Iterator[str]:
    if step.reading is not None:
        yield f"reading {step.reading}"
    if step.results is not None:
        yield counted(step.results, "result")
    if step.duplicates is not None:
        yield f"{counted(step.duplicates, 'duplicate')} removed"
    if step.ms is not None:
        yield f"{step.ms:,.1f} ms"


def _community(community: SelectedCommunity) -> Text:
    why = plain(f"score {community.score:.2f}, {community.why}", "dim")
    return _lines(plain(community.description), why)


def _lines(*lines: Text) -> Text:
    return Text("\n", overflow="fold").join(lines)
