"""Finding each table's key, and the columns that refer to one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from clew.agent.readers.tables import wording
from clew.agent.readers.tables.layout import Declared
from clew.graph_store.sources import Nearness, nearness, shared_words

_NAMED_SHARE = 0.5
"""Of a column's distinct values, how many must be keys of a table that its heading names."""
_UNNAMED_SHARE = 0.9
_NAMED = 5
"""The least rank of a reference whose heading names its target."""


@dataclass(eq=False)
class Table:
    name: str
    columns: dict[str, list[Any]]
    places: list[tuple[Path, int]]
    """Each row's file and line."""
    files: list[str] = field(default_factory=list)
    """The sources that hold it, or parts of it."""
    key: Sequence[str] = ()
    declared: Sequence[Declared] = ()

    @cached_property
    def noun(self) -> tuple[str, ...]:
        return wording.noun_of(self.name)

    @cached_property
    def label(self) -> str:
        return wording.label_of(self.noun)

    @cached_property
    def texts(self) -> dict[str, list[str | None]]:
        """The columns that could hold keys, as text, so that 7 finds "7"."""
        return {
            heading: [None if value is None else str(value) for value in values]
            for heading, values in self.columns.items()
            if {type(value) for value in values} - {type(None)} in ({int}, {str}, {int, str})
        }

    @cached_property
    def items(self) -> dict[str, list[list[str]]]:
        """Likewise for the columns with several values in a cell."""
        return {
            heading: [list(map(str, cell or ())) for cell in cells]
            for heading, cells in self.columns.items()
            if set(map(type, cells)) - {type(None)} == {list}
        }

    def named_by(self, headings: Sequence[str]) -> list[list[str]]:
        """The keys that each row holds in these columns."""
        if headings[0] in self.items:
            return self.items[headings[0]]
        rows = zip(*(self.columns[heading] for heading in headings), strict=True)
        return [[] if None in row else [",".join(map(str, row))] for row in rows]

    @cached_property
    def own_ids(self) -> list[str]:
        """The columns that are named as this table's id, and not as a pointer to another's."""
        if len(self.key) == 1 and self.key[0] in self.texts:
            return list(self.key)
        return [
            heading
            for heading in self.texts
            if (
                wording.is_id(heading) or wording.words_of(heading)[-1:] in (("code",), ("number",))
            )
            and _abbreviates(wording.subject_of(heading), self.noun)
        ]

    @cached_property
    def unique(self) -> dict[str, dict[str, int]]:
        """The row of each value, for the columns that others could refer to. The key is first."""
        first = list(self.columns)[:1]
        headings = [*self.own_ids, *first, *filter(_may_identify, self.texts)]
        found = {}
        for heading in dict.fromkeys(headings):
            texts = self.texts.get(heading, ())
            rows = {text: row for row, text in enumerate(texts) if text is not None}
            if rows and len(rows) == len(texts):
                found[heading] = rows
        return found


@dataclass(frozen=True)
class Reference:
    table: Table
    heading: str
    target: Table
    key: str
    declared: Declared | None = None

    def rows(self) -> list[list[int | None]]:
        """The target's rows that each of the table's rows refers to."""
        headings, _, keys = self.declared or ([self.heading], "", [self.key])
        index = {key: n for n, named in enumerate(self.target.named_by(keys)) for key in named}
        return [list(map(index.get, named)) for named in self.table.named_by(headings)]


def within_reach(files: Sequence[str], tables: Iterable[Table]) -> dict[Table, Nearness]:
    """Of the tables of each label, those that lie nearest. The others' ids mean other things."""
    found = {}
    best: dict[str, Nearness] = {}
    for table in tables:
        ways = (nearness(one, other) for one in files for other in table.files)
        if near := max(filter(None, ways), default=None):
            found[table], best[table.label] = near, max(near, best.get(table.label, near))
    return {table: near for table, near in found.items() if near == best[table.label]}


def find_references(
    tables: Sequence[Table], others: Sequence[Table], warnings: list[str]
) -> list[Reference]:
    """`others` can only be referred to."""
    found: list[Reference] = []
    databases = {file for table in tables if table.declared for file in table.files}
    for table in tables:
        found += _declared(table, tables)
        stated = {heading for each in table.declared for heading in each.columns}
        least = _NAMED if databases.intersection(table.files) else 0
        reach = within_reach(table.files, (*tables, *others))
        best: dict[str, tuple[int, Reference]] = {}
        for heading in (each for each in (*table.texts, *table.items) if each not in stated):
            ranked = [each for each in _candidates(table, heading, reach) if each[0][0] >= least]
            top = max((rank for rank, _ in ranked), default=(0,))
            leaders = {each.target: each for rank, each in reversed(ranked) if rank == top}
            if len(leaders) == 1 and top[0] > 0:
                best[heading] = top[0], leaders.popitem()[1]
            elif leaders:
                warnings.append(_in_doubt(table, heading, list(leaders)))
        # A copied name beside a proper key is no second relationship.
        named = {each.target for rank, each in best.values() if rank > 1}
        keyed = {
            (each.target, wording.subject_of(heading))
            for heading, (_, each) in best.items()
            if wording.is_id(heading)
        }
        for heading, (rank, each) in best.items():
            copied = (each.target, wording.subject_of(heading)) in keyed or (
                rank == 1 and each.target in named and wording.is_name(heading)
            )
            if wording.is_id(heading) or not copied:
                found.append(each)
    return found


def _declared(table: Table, tables: Sequence[Table]) -> Iterator[Reference]:
    for each in table.declared:
        for target in tables:
            if target.name == each.table and not set(table.files).isdisjoint(target.files):
                heading = each.columns[0] if len(each.columns) == 1 else f"{target.name} key"
                yield Reference(table, heading, target, ", ".join(each.keys), each)


def _in_doubt(table: Table, heading: str, targets: Sequence[Table]) -> str:
    names = sorted({target.label for target in targets})
    advice = f"end its heading with the table's name, as in `{'_'.join(targets[0].noun)}_id`"
    if len(names) < len(targets):
        names, advice = sorted(x.files[0] for x in targets), "keep the two files in one folder"
    return (
        f"{table.places[0][0]}: {heading} could refer to {' or '.join(names)}, and stays a "
        f"property. To link it, {advice}."
    )


def _candidates(
    table: Table, heading: str, reach: dict[Table, Nearness]
) -> Iterator[tuple[tuple[Any, ...], Reference]]:
    """Each with its rank, and then with what tells between equals."""
    values = {text for named in table.named_by([heading]) for text in named}
    subject = wording.subject_of(heading)
    for target, near in reach.items() if values else ():
        # `tag_id` would be the id of `post_tags`, if there were no `tags`.
        if heading in table.own_ids and not target.noun == subject != table.noun:
            continue
        for key, rows in target.unique.items():
            if target is table and _repeats(table.texts.get(heading, ()), table.texts[key]):
                continue
            share = sum(value in rows for value in values) / len(values)
            reference = Reference(table, heading, target, key)
            if share >= _NAMED_SHARE and (rank := _rank(reference, share, len(values))) is not None:
                words = shared_words(table.name, target.name) if rank >= _NAMED else 0
                yield (rank, near, words), reference


def _rank(reference: Reference, share: float, distinct: int) -> int | None:
    """How strongly the heading speaks for it: 0 is worth a notice, and None not even that."""
    table, heading, target, key, _ = vars(reference).values()
    subject, noun = wording.subject_of(heading), target.noun
    counted = all(text.isdigit() for text in target.unique[key])
    if counted and key not in target.own_ids and not wording.is_id(key):
        return None
    if noun and any("".join(subject[at:]) == "".join(noun) for at in range(len(subject))):
        return None if target is table and subject == noun else 6 + len(noun)
    if (
        heading in table.unique
        and heading == next(iter(table.unique))
        and key not in target.own_ids
    ):
        return None  # Two tables that begin with the same things: neither says whose they are.
    if subject and (key in target.own_ids or heading not in table.unique):
        if wording.words_of(heading) == wording.words_of(key) and key == next(iter(target.unique)):
            return 5
        if wording.is_pointer(heading) and _abbreviates(subject, noun):
            return 5
    if share < _UNNAMED_SHARE:
        return None
    if target is table and wording.points_upward(heading):
        return 4
    if not counted:
        telling = distinct > 1 and max(map(len, target.unique[key])) > 1
        return 1 if telling or wording.is_pointer(heading) else None
    # Small numbers are found in every table's ids, so they prove nothing.
    if not subject or not wording.is_pointer(heading):
        return None
    if any(len(word) > 3 and word[:4] == other[:4] for word in subject for other in noun):
        return None if target is table else 4
    if wording.names_a_role(heading) and wording.are_people(noun):
        return 2 + wording.are_anybody(noun)
    if min(map(len, target.unique[key])) > 3 and distinct > 2:
        return 1
    return None if target is table else 0


def _repeats(texts: Sequence[str | None], keys: Sequence[str | None]) -> bool:
    """Whether a column mostly holds its own row's key, and so points nowhere."""
    same = [text == key for text, key in zip(texts, keys, strict=False) if text is not None]
    return 2 * sum(same) > len(same)


def _abbreviates(subject: Sequence[str], noun: Sequence[str]) -> bool:
    """`emp`, `dept` and nothing at all stand for `employee` and `department`."""
    short, long = "".join(subject), "".join(noun)
    if short in ("", long) or tuple(subject) == tuple(noun[-len(subject) :]):
        return True
    letters = iter(long)
    return len(noun) == 1 and short[0] == long[0] and all(letter in letters for letter in short)


def _may_identify(heading: str) -> bool:
    return wording.is_name(heading) or wording.words_of(heading)[-1:] in (
        ("id",),
        ("code",),
        ("email",),
        ("sku",),
        ("isbn",),
        ("username",),
    )
