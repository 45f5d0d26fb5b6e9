"""Finding each table's key, and the columns that refer to one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from clew.agent.readers.tables import wording

_NAMED_SHARE = 0.5
"""Of a column's distinct values, how many must be keys of a table that its heading names."""
_UNNAMED_SHARE = 0.9


@dataclass(eq=False)
class Table:
    name: str
    columns: dict[str, list[Any]]
    places: list[tuple[Path, int]]
    """Each row's file and line."""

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
    def own_ids(self) -> list[str]:
        """The columns that are named as this table's id, and not as a pointer to another's."""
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

    def rows(self) -> list[int | None]:
        """The target's row that each of the table's rows refers to."""
        index = self.target.unique[self.key]
        return [index.get(text or "") for text in self.table.texts[self.heading]]


def find_references(tables: Sequence[Table], warnings: list[str]) -> list[Reference]:
    found = []
    for table in tables:
        best: dict[str, tuple[int, Reference]] = {}
        for heading in table.texts:
            ranked = sorted(_candidates(table, heading, tables), key=lambda each: -each[0])
            leaders = {each.target.label for rank, each in ranked if rank == ranked[0][0]}
            if len(leaders) == 1 and ranked[0][0] > 0:
                best[heading] = ranked[0]
            elif leaders:
                warnings.append(
                    f"{table.places[0][0]}: {heading} could refer to {' or '.join(sorted(leaders))}"
                    f", and stays a property. To link it, end its heading with the table's name, "
                    f"as in `{'_'.join(ranked[0][1].target.noun)}_id`."
                )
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


def _candidates(
    table: Table, heading: str, tables: Sequence[Table]
) -> Iterator[tuple[int, Reference]]:
    values = {text for text in table.texts[heading] if text is not None}
    subject = wording.subject_of(heading)
    for target in tables:
        # `tag_id` would be the id of `post_tags`, if there were no `tags`.
        if heading in table.own_ids and not target.noun == subject != table.noun:
            continue
        for key, rows in target.unique.items():
            if target is table and _repeats(table.texts[heading], table.texts[key]):
                continue
            share = sum(value in rows for value in values) / len(values)
            reference = Reference(table, heading, target, key)
            if share >= _NAMED_SHARE and (rank := _rank(reference, share, len(values))) is not None:
                yield rank, reference


def _rank(reference: Reference, share: float, distinct: int) -> int | None:
    """How strongly the heading speaks for it: 0 is worth a notice, and None not even that."""
    table, heading, target, key = vars(reference).values()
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
    same = [text == key for text, key in zip(texts, keys, strict=True) if text is not None]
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
