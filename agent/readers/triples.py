"""Triples, one a row, and how to tell them from a table of three columns."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import chain, islice
from operator import itemgetter

from clew.agent.readers.decoding import malformed
from clew.agent.readers.limits import MAX_TYPE_LENGTH
from clew.agent.readers.lookalikes import lookalikes
from clew.agent.readers.tables.grid import SAMPLE, SEPARATORS, Grid, Row, listed_lines
from clew.agent.readers.tables.layout import usual_width
from clew.agent.readers.tables.wording import is_heading
from clew.graph_store.errors import UserError
from clew.graph_store.folding import fold
from clew.graph_store.spelling import as_seen, spelled_words
from clew.graph_store.triples import Triple, Triples

PARTS = ("subject", "relationship", "object")

_HEADINGS = tuple(
    re.compile(rf"({words})( (name|id|entity|node|type))?")
    for words in (
        r"subject|subj|s|head|h|source|src|from|start|(entity|node|e) ?1",
        r"predicate|pred|p|relation|relationship|rel|r|type|label|edge|property|verb",
        r"object|obj|o|tail|t|target|dst|destination|to|end|value|(entity|node|e) ?2",
    )
)
_MIDDLE = re.compile(r"predicate|relation(ship)?( type)?")
_LOOSE = re.compile(r".|start|end|value")


def columns_of(headings: Sequence[str], *, spelled_out: bool = False) -> list[list[int]]:
    """Those headed like a subject, a relationship and an object.

    With `spelled_out`, a word that heads many a plain table's column does not count.
    """
    folded = [fold(heading) for heading in headings]
    folded = ["" if spelled_out and _LOOSE.fullmatch(each) else each for each in folded]
    return [[at for at, each in enumerate(folded) if part.fullmatch(each)] for part in _HEADINGS]


def has_header(rows: Sequence[Row]) -> bool:
    cells = next((_trimmed(row.cells) for row in rows if not _is_title(row)), ())
    return len(cells) == 3 and [len(each) for each in columns_of(cells)] == [1, 1, 1]


def are_triples(sample: Sequence[Row], known: Callable[[], Set[str]] = set) -> bool:
    """Three columns are triples unless the first row is plainly a table's header.

    `known` gives the folded names and headings of the tables that are loaded with it.
    """
    width = usual_width(sample)
    if width != 3:
        # What is no table either gets the message about three fields.
        return width == 1 and not any(is_heading(cell) for cell in sample[0].cells)
    rows = [
        cells for row in sample if len(cells := _trimmed(row.cells)) == 3 and not _is_title(row)
    ]
    if not rows or has_header(sample):
        return True
    (first, middle, _), others = rows[0], [cells[1] for cells in rows[1:] if cells[1]]
    things = {cell for cells in rows[1:] for cell in cells[::2]}
    if not others or middle in others or first in things or _MIDDLE.fullmatch(fold(middle)):
        return True
    if not all(rows[0]) or [len(at) for at in columns_of(rows[0])][::2] == [1, 1]:
        return False
    headings = [is_heading(cell) and " " not in cell for cell in rows[0]]
    if spelled_words(first)[-1:] in (["id"], ["name"]) or sum(headings) >= 2:
        return False
    if not known().isdisjoint(map(fold, rows[0][::2])):
        return False
    worded = sum(any(map(str.isalpha, each)) for each in others)
    if 2 * worded < len(others) and all(any(map(str.isalpha, cell)) for cell in rows[0]):
        return False
    return not (_are_names(others) and (middle.islower() or any(headings[::2])))


def _are_names(middles: Sequence[str]) -> bool:
    """Relationships are seldom capitalised as names are."""
    proper = sum(each.istitle() and each.replace(" ", "").isalpha() for each in middles)
    return len(middles) > 1 and proper > 0.8 * len(middles)


def headings_of(grid: Grid) -> list[str]:
    """Those of the subject, the relationship and the object, where there is a header."""
    cells = _trimmed(_after_titles(grid, [])[0].cells)
    return [cells[at] for [at] in columns_of(cells)]


def read_triples(grid: Grid, rest: Iterable[Row], warnings: list[str]) -> Triples:
    """The grid need hold only the first rows."""
    path, rows = grid.place, _after_titles(grid, warnings)
    order: Sequence[int] = (0, 1, 2)
    if headed := has_header(rows):
        order = [at for [at] in columns_of(_trimmed(rows[0].cells))]
        rows = rows[1:]
    elif len(rows) > 1 and _is_loose_header(rows):
        warnings.append(f"{path}, line {rows[0].line} was taken for a header.")
        rows = rows[1:]
    triples = Triples(_checked(grid, chain(rows, rest), order))
    if not triples:
        raise UserError(f"{path} holds no triples.")
    triples = _one_spelling(triples)
    types = triples.distinct(1)
    if len(triples) >= 20 and len(types) > 0.9 * len(triples):
        warnings.append(
            f"{path}: nearly every line has a relationship of its own. If the relationship is not "
            "the second column, add a header such as `subject,object,relation`."
        )
    elif not headed and _may_be_a_table(triples):
        warnings.append(
            f"{path} was read as triples. If it is a table, end its first heading with `name` "
            "or `id`; if not, add the header `subject,relation,object`."
        )
    warnings += lookalikes(path, "the relationships", types)
    warnings += lookalikes(path, "the names", triples.distinct(0, 2))
    return triples


def _checked(grid: Grid, rows: Iterable[Row], order: Sequence[int]) -> Iterator[Triple]:
    ordered = itemgetter(*order)
    for number, fields in rows:
        if len(fields) != 3 and len(fields := _trimmed(fields)) != 3:
            between = f" between {SEPARATORS[grid.separator]}" if grid.separator else ""
            raise malformed(grid.place, number, f"expected 3 fields{between}, found {len(fields)}")
        if "" in (triple := ordered(fields)):
            raise malformed(grid.place, number, f"the {PARTS[triple.index('')]} is empty")
        if len(triple[1]) > MAX_TYPE_LENGTH:
            problem = f"the relationship is over {MAX_TYPE_LENGTH:,} characters"
            raise malformed(grid.place, number, problem)
        yield triple


def _may_be_a_table(triples: Triples) -> bool:
    types = [type for _, type, _ in islice(triples, SAMPLE)]
    return _are_names(types) and types.count(types[0]) == 1


def _after_titles(grid: Grid, warnings: list[str]) -> Sequence[Row]:
    """A title is a comment, or is set off by a blank line or a header. Else it is a bad triple."""
    start = next((n for n, row in enumerate(grid.rows[:SAMPLE]) if not _is_title(row)), 0)
    titles, rows = grid.rows[:start], grid.rows[start:]
    if not titles or not (
        titles[-1].cells[0].startswith("#")
        or titles[-1].line < rows[0].line - 1
        or has_header(rows)
    ):
        return grid.rows
    warnings.append(f"{grid.place}: left out as titles: {listed_lines([r.line for r in titles])}.")
    return rows


def _is_title(row: Row) -> bool:
    filled = sum(map(bool, row.cells))
    return filled == 1 or (filled == 2 and row.cells[0].startswith("#"))


def _is_loose_header(rows: Sequence[Row]) -> bool:
    middle = rows[0].cells[1:2]
    named = bool(middle and _MIDDLE.fullmatch(fold(middle[0])))
    return named and all(row.cells[1:2] != middle for row in rows[1:])


def _trimmed(cells: list[str]) -> list[str]:
    """Without the empty columns that a spreadsheet leaves on either side."""
    while len(cells) > 3 and not (cells[-1] and cells[0]):
        cells = cells[1:] if cells[-1] else cells[:-1]
    return cells


def _one_spelling(triples: Triples) -> Triples:
    others = {text: seen for text in triples.texts if (seen := as_seen(text) or text) != text}
    return triples.renamed(others) if others else triples
