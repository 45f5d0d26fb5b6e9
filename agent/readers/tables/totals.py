"""The rows of a table that only add up other rows."""

import math
import re
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

from clew.agent.readers.tables.amounts import Amount, amount
from clew.agent.readers.tables.grid import Row

_WORDS = r"(sub-? ?)?tota(ls?|le|al|ux)|sum|(zwischen|gesamt)?summe|gesamt|overall"
_HINT = re.compile(r"tota|sum|gesamt|overall|average|mean|avg|median")
_LOOSE = re.compile(rf"\b({_WORDS})\b", re.IGNORECASE)
_PLAIN = re.compile(rf"\W*((grand )?({_WORDS})|average|mean|avg|median)\W*(\(.*\))?", re.IGNORECASE)
_NEARBY = 100
"""How many other totals a total of totals may span, short of the whole table."""


def total_rows(rows: Sequence[Row]) -> dict[int, str]:
    """Their names by their positions. A firm may be called Total, so the word is not enough: the
    row has to hold the sum of a run of others, or lack what all the others have."""
    labels = {
        at: label
        for at, (_, cells) in enumerate(rows)
        if _HINT.search(" ".join(cells).lower()) and (label := _label(cells))
    }
    if len(rows) > 2 and not rows[-1].cells[0]:
        labels.setdefault(len(rows) - 1, "")
    found = _among(rows, labels) if len(labels) < len(rows) else set()
    # A row that only looked like a total is part of the sums.
    if found != labels.keys():
        found |= _among(
            rows, {n: x for n, x in labels.items() if n in found or _PLAIN.fullmatch(x)}
        )
    return {at: labels[at] for at in sorted(found)}


def _label(cells: Sequence[str]) -> str:
    short = (cell for cell in cells if len(cell) < 60)
    return next((cell for cell in short if _LOOSE.search(cell) or _PLAIN.fullmatch(cell)), "")


def _among(rows: Sequence[Row], labels: dict[int, str]) -> set[int]:
    data = [row.cells for at, row in enumerate(rows) if at not in labels][:1000]
    if not (labels and data):
        return set()
    columns, marks = list(zip(*data, strict=True)), sorted(labels)
    are_numbers = [all(_figure(x, ".,") is not None for x in cells if x) for cells in columns]

    @cache
    def sums(column: int, point: str) -> list[float]:
        cells = ("" if at in labels else row.cells[column] for at, row in enumerate(rows))
        return list(accumulate((_figure(cell, point) or 0 for cell in cells), initial=0))

    def adds_up(column: int, at: int, end: int, point: str) -> bool:
        figure, (low, high) = _figure(rows[at].cells[column], point) or 0, sorted((at, end))
        total = sums(column, point)[high] - sums(column, point)[low]
        return bool(figure) and math.isclose(figure, total, rel_tol=1e-3 if figure % 1 else 1e-9)

    def is_total(place: int, at: int) -> bool:
        cells, label = rows[at].cells, labels[at]
        figures = [n for n, cell in enumerate(cells) if _figure(cell, ".,") is not None]
        is_plain = bool(_PLAIN.fullmatch(label))
        is_odd = any(
            all(column) and (not cell or (is_number and cell == label))
            for cell, column, is_number in zip(cells, columns, are_numbers, strict=True)
        )
        if is_plain and (is_odd or re.match("grand|sub", label, re.IGNORECASE)):
            return True
        if not label:
            is_bare = is_odd and len(figures) == sum(map(bool, cells))
            return is_bare and all(any(adds_up(n, at, 0, p) for p in ".,") for n in figures)
        for end in {0, len(rows), *marks[max(0, place - _NEARBY) : place + _NEARBY]} - {at}:
            hits = sum(any(adds_up(n, at, end, point) for point in ".,") for n in figures)
            is_a_run = abs(at - end) - (end in labels or end > at) > 1
            if hits > 1 or (hits and (is_odd or (is_a_run and (is_plain or len(figures) < 3)))):
                return True
        return False

    return {at for place, at in enumerate(marks) if is_total(place, at)}


def _figure(cell: str, points: str) -> float | None:
    for point in points if cell else ():
        if (found := amount(cell, point)) is not None:
            return found.figure if isinstance(found, Amount) else found
    return None
