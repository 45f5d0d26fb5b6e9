"""Look-ups, counts and superlatives over the rows of a table in a document."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from clew.agent.documents.answering.answers import STAGE, TextAnswer
from clew.agent.documents.answering.excerpts import Piece
from clew.agent.documents.answering.expecting import expected
from clew.agent.documents.answering.quoting import ROOM, set_out
from clew.agent.documents.answering.roots import roots
from clew.agent.documents.answering.wording import AUXILIARIES, Wording, names, spelled, words
from clew.agent.documents.findings import Hit
from clew.agent.english.numbers import amount, is_date, moment
from clew.agent.models.embedding import local_embedder
from clew.agent.results import Step
from clew.cypher.describe.english import listed

Rest = Callable[[Hit, str], Sequence[Hit]]
"""Gives all the passages of a hit's section that hold some words."""
_CELL = re.compile(r"(?:^|; )([^:;]{1,40}): ")
_LEAST = re.compile(r"low|least|fewest|small|cheap|short|earl|old|light|slow|first|min")
_BOUND = re.compile(
    r"\b(?:(over|above|more than|at least)|under|below|less than|fewer than|at most) (\D?\d\S*)"
)
_BY_WORDS, _BY_MEANING = 0.88, 0.7
"""The confidence, by how the column was found. These are set, not fitted."""


@dataclass(frozen=True)
class Row:
    cells: dict[str, str]
    piece: Piece


@dataclass(frozen=True)
class TablePlan:
    column: str
    having: frozenset[str]
    """The roots of words that a row's cells must have."""
    operation: str = "list"
    """Or `count`, `sum`, `mean`, or `min` or `max` by the measure."""
    measure: str = ""
    bound: tuple[Callable[[float, float], bool], float] | None = None


def from_a_table(parts: Wording, hits: Sequence[Hit], rest: Rest) -> TextAnswer | None:
    hit = next((each for each in hits[:3] if _rows(each)), None)
    if hit is None or parts[0].word in AUXILIARIES:
        return None
    heading = next(iter(_rows(hit)[0].cells))
    rows = [
        row for each in rest(hit, f"{heading}: ") for row in _rows(each) if heading in row.cells
    ]
    if len(rows) < 2 or not (planned := _plan(parts, rows)):
        return None
    plan, confidence = planned
    found, kept = _run(plan, rows)
    if not found:
        return None
    shown = [row.piece for row in kept[:20]]
    while shown[1:] and len(set_out(shown)) > ROOM - len(listed(found, "and")):
        shown.pop()
    what = f"{plan.operation} {plan.column}" + f" by {plan.measure}" * (
        plan.operation in ("min", "max")
    )
    seen = f"{len(kept)} of {len(rows)} rows"
    step = Step(stage=STAGE, thought=spelled(parts), action=what, observation=seen)
    cited = tuple({row.piece.hit.key: row.piece.hit for row in kept}.values())[:5]
    return TextAnswer(
        tuple(found), f"{listed(found, 'and')}\n\n{set_out(shown)}", confidence, cited, (step,)
    )


def _rows(hit: Hit) -> list[Row]:
    """The readers write a row as a line, with its headings."""
    lines = ((at, line, _CELL.split(line)) for at, line in enumerate(hit.text.split("\n")))
    return [
        Row(dict(zip(cut[1::2], cut[2::2], strict=True)), Piece(hit, at, at, "sentence", line))
        for at, line, cut in lines
        if len(cut) > 3 and not cut[0] and hit.kind == "prose"
    ]


def _number(cell: str) -> float | None:
    """Of a cell that is an amount or a date, and no prose."""
    is_figure = (len(cell) < 25 and any(map(str.isdigit, cell[:5]))) or is_date(cell)
    return (
        (moment(cell) if is_date(cell) and len(cell) > 4 else amount(cell)) if is_figure else None
    )


def _plan(parts: Wording, rows: Sequence[Row]) -> tuple[TablePlan, float] | None:
    text, said, kind = spelled(parts), words(parts), expected(parts)
    bound = _BOUND.search(text.lower())
    asked = roots(_BOUND.sub("", text.lower()))
    columns = {h: [r.cells[h] for r in rows if h in r.cells] for row in rows for h in row.cells}
    numeric = [
        h for h, cells in columns.items() if fmean(_number(c) is not None for c in cells) > 0.7
    ]
    dated = [h for h in numeric if is_date(columns[h][0]) and len(columns[h][0]) > 4]
    # A cell is named if the question has at least half of its words.
    cells = (roots(cell) for row in rows for cell in row.cells.values())
    having = frozenset(w for own in cells if 2 * len(own & asked) >= len(own) for w in own & asked)
    having -= {word for heading in columns if len(roots(heading)) == 1 for word in roots(heading)}
    known = having | roots(" ".join([*columns, rows[0].piece.hit.context, rows[0].piece.hit.text]))
    if any(not roots(name) <= known for name in names(parts)):
        return None
    question, *vectors = local_embedder().embed([text, *columns])
    fits = {
        h: len(roots(h) & asked - having) / (len(roots(h)) or 1) + float(question @ vector) / 2
        for h, vector in zip(columns, vectors, strict=True)
    }
    given = {h for h, own in columns.items() if any(roots(c) and roots(c) <= having for c in own)}
    plain = [h for h in columns if h not in numeric and h not in given] or [*columns]
    figures = [h for h in numeric if (h in dated) == (kind in ("time", "year"))] or numeric
    label, measure = (
        max(plain, key=fits.__getitem__),
        max(figures, key=fits.__getitem__, default=""),
    )
    plan = TablePlan(label if fits[label] > 0.5 else plain[0], having, measure=measure)
    if bound and measure:
        is_even = bound[0].startswith("at ")
        tests = (operator.ge, operator.gt) if bound[1] else (operator.le, operator.lt)
        plan = replace(plan, bound=(tests[not is_even], amount(bound[2]) or 0))
    degree = next((p.word for p in parts if p.tag in ("JJS", "RBS") and not bound), "")
    if degree and measure:
        measure = max(
            dated if dated and re.match("earl|lat|old|new", degree) else figures,
            key=fits.__getitem__,
        )
        is_figure = kind == "amount" or (said[:2] == ["what", "is"] and fits[label] < 0.5)
        operation = "min" if _LEAST.match(degree) else "max"
        plan = replace(
            plan, column=measure if is_figure else plan.column, operation=operation, measure=measure
        )
    elif measure and {"total", "altogether", "average"} & {*said}:
        plan = replace(plan, column=measure, operation="mean" if "average" in said else "sum")
    elif "many" in said:
        counted = roots(spelled(parts[said.index("many") + 1 :][:1]))
        is_of_rows = bool(
            plan.bound or counted & roots(" ".join(h for h in columns if h not in numeric))
        )
        is_one = len(_run(plan, rows)[1]) == 1
        if is_of_rows or not measure or not (is_one or counted & roots(measure)):
            return (replace(plan, operation="count"), _BY_MEANING) if is_of_rows or having else None
        plan = replace(plan, column=measure, operation="list" if is_one else "sum")
    elif not (having or bound):
        return None
    elif not bound:
        wanted = (
            figures
            if kind in ("amount", "time", "year")
            else plain
            if kind in ("person", "place")
            else columns
        )
        plan = replace(
            plan, column=max([h for h in wanted if h not in given] or plain, key=fits.__getitem__)
        )
    is_named = fits.get(plan.measure if degree else plan.column, 0) > 0.5
    is_covered = 2 * len(asked & known) >= len(asked)
    is_implied = degree or bound or (kind != "any" and {"what", "which"}.isdisjoint(said))
    if not is_named and not (is_implied and (is_covered or len(figures) == 1)):
        return None
    return plan, _BY_WORDS if is_named and is_covered else _BY_MEANING


def _run(plan: TablePlan, rows: Sequence[Row]) -> tuple[list[str], list[Row]]:
    """The answers, and the rows that they come from."""
    kept = [r for r in rows if plan.having <= roots(" ".join(r.cells.values()))]
    figures = [(n, r) for r in kept if (n := _number(r.cells.get(plan.measure, ""))) is not None]
    if plan.bound:
        figures = [(n, row) for n, row in figures if plan.bound[0](n, plan.bound[1])]
        kept = [row for _, row in figures]
    numbers = [n for n, _ in figures]
    if plan.operation == "count":
        return [str(len(kept))] * bool(kept), kept
    if plan.operation in ("sum", "mean"):
        total = sum(numbers) / (len(numbers) if plan.operation == "mean" and numbers else 1)
        return [f"{round(total, 2):.12g}"] * bool(numbers), kept
    if plan.operation in ("min", "max"):
        best = (min if plan.operation == "min" else max)(numbers, default=None)
        kept = [row for n, row in figures if n == best]
    return [*dict.fromkeys(r.cells[plan.column] for r in kept if plan.column in r.cells)], kept
