"""Whether two sets of answers are the same, however people wrote them."""

import math
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence

from clew.graph_store.profile import as_text


def normal(answer: str) -> str:
    """Case, spacing and underscores do not count, and numbers agree to two decimals."""
    try:
        number = float(answer)
    except ValueError:
        number = math.nan
    if math.isfinite(number) and abs(number) < 1e15 and "_" not in answer:
        return f"{number:.2f}"
    return " ".join(unicodedata.normalize("NFC", answer).replace("_", " ").casefold().split())


def overlap(found: Iterable[str], wanted: Iterable[str]) -> float:
    """F1: 1 for the same answers, 0 for none in common."""
    one, other = set(map(normal, found)), set(map(normal, wanted))
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1.0


def same_rows(
    found: Sequence[Sequence[object]],
    wanted: Sequence[Sequence[object]],
    properties: Callable[[], Sequence[Mapping[str, object]]] = tuple,
) -> bool:
    """Whether some choice of the columns found gives the wanted rows, as a set.

    Where one column is wanted, the nodes found stand for any one of their `properties`.
    """
    gold = {tuple(map(_cell, row)) for row in wanted}
    if not found or not gold:
        return False
    width = len(next(iter(gold)))
    if width == 1:
        gold = gold - {("",)} or gold
    columns = [[*map(_cell, column)] for column in zip(*found, strict=True)]

    def fits(columns: list[list[str]], chosen: tuple[int, ...] = ()) -> bool:
        rows = set(zip(*(columns[at] for at in chosen), strict=True))
        if chosen and rows - {("",)} != {row[: len(chosen)] for row in gold} - {("",)}:
            return False
        return len(chosen) == width or any(
            fits(columns, (*chosen, at)) for at in range(len(columns))
        )

    if fits(columns):
        return True
    nodes = properties() if width == 1 else ()
    names = {name for node in nodes for name in node}
    return bool(names) and fits([[_cell(node.get(name)) for node in nodes] for name in names])


def _cell(value: object) -> str:
    return "" if value is None else normal(as_text(value))
