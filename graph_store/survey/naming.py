"""Guessing, from their names and values, which properties name and key a label's nodes."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from clew.cypher.describe.abbreviations import spelt_out
from clew.cypher.labels import UNLABELLED
from clew.graph_store.graph import Vertex
from clew.graph_store.profile import MAX_KEY_TEXT, Properties
from clew.graph_store.spelling import is_iso_date, spelled_words

_NAMES = ("name", "fullname", "displayname", "preflabel", "preferredname", "commonname")
_TITLES = ("title", "label", "caption", "headline", "subject")
_GIVEN = ("firstname", "givenname", "forename", "first", "given")
_FAMILY = ("lastname", "familyname", "surname", "last", "family")
_IDS = ("id", "uuid", "guid", "key", "code", "number", "no", "ref", "reference", "sku", "slug")
_ABOUT_SOMETHING_ELSE = frozenset({"contact", "owner", "manager", "parent", "file", "job"})
_NEVER_NAMES = frozenset(
    {
        "address",
        "street",
        "postcode",
        "zip",
        "postal",
        "phone",
        "fax",
        "url",
        "link",
        "image",
        "photo",
        "note",
        "notes",
    }
    | {"comment", "password", "secret", "token", "hash", "status", "type", "kind", "category"}
)
_OPAQUE = re.compile(r"[0-9a-fA-F-]{24,}")


def by_label(nodes: Iterable[Vertex]) -> dict[str, list[Properties]]:
    groups: dict[str, list[Properties]] = defaultdict(list)
    for labels, properties in nodes:
        for label in labels or (UNLABELLED,):
            groups[label].append(properties)
    return dict(groups)


def columns(rows: Iterable[Properties]) -> dict[str, list[Any]]:
    """Each property's values, with the properties in alphabetical order."""
    found: dict[str, list[Any]] = defaultdict(list)
    for row in rows:
        for name, value in row.items():
            found[name].append(value)
    return dict(sorted(found.items()))


def is_opaque(text: str) -> bool:
    """Whether this is a UUID or a hash, which nobody types."""
    return bool(_OPAQUE.fullmatch(text))


def person_name(properties: Iterable[str]) -> tuple[str, ...]:
    """The properties for a given and a family name, if there are both."""
    plain = {_run_together(name): name for name in properties}
    for spelling, given in sorted(plain.items(), key=lambda each: len(each[0])):
        for prefix in (spelling.removesuffix(each) for each in _GIVEN if spelling.endswith(each)):
            if family := next((plain[prefix + x] for x in _FAMILY if prefix + x in plain), None):
                return given, family
    return ()


def _run_together(name: str) -> str:
    return spelt_out(name).replace(" ", "")


def name_properties(label: str, rows: Sequence[Properties]) -> tuple[str, ...]:
    own = _run_together(label).removesuffix("s")
    scalars = {
        name: kept
        for name, values in columns(rows).items()
        if (kept := [value for value in values if type(value) in (str, int) and value != ""])
    }
    common = {name: values for name, values in scalars.items() if 2 * len(values) >= len(rows)}
    plain = {_run_together(name): name for name in common}
    texts = {name: values for name, values in common.items() if _is_short_text(values)}

    def varied(name: str, share: float) -> bool:
        return len(set(common[name])) >= share * len(common[name])

    for spelling in (*_NAMES, *(own + x for x in ("name", "sname", "title", "label"))):
        if spelling in plain:
            return (plain[spelling],)
    if pair := person_name(texts):
        return pair
    for spelling in _TITLES:
        if plain.get(spelling) in texts and varied(plain[spelling], 0.5):
            return (plain[spelling],)
    distinctive = [name for name in texts if varied(name, 0.9)]
    distinctive.sort(key=lambda name: bool(_ABOUT_SOMETHING_ELSE.intersection(spelled_words(name))))
    for name in distinctive:
        spelling = _run_together(name)
        if spelling.endswith(("name", "title")) or spelling in (own, f"{own}description"):
            return (name,)
    ids = [name for name in _own_ids(label, common) if varied(name, 1)]
    readable = [name for name in ids if not is_opaque(str(common[name][0]))]
    prose = [
        name
        for name in distinctive
        if name not in ids
        and not _NEVER_NAMES.intersection(spelled_words(name))
        and not is_opaque(texts[name][0])
    ]
    rare = [name for name in scalars if "".join(spelled_words(name)) in (*_NAMES, *_TITLES[:1])]
    spoken = [name for name in readable if name.lower() != "id"]
    return tuple((spoken + prose + readable + rare + ids)[:1])


def key_property(
    label: str, rows: Sequence[Properties], names: Sequence[str], preferred: Iterable[str] = ()
) -> str | None:
    """A property fit to be the key. One that is unique only by chance, like a price, is not."""
    present = sorted(rows[0])
    candidates = [*preferred, *_own_ids(label, present), *(names if len(names) == 1 else ())]
    candidates += [
        name for name in present if set(spelled_words(name)[-1:]) & {"id", "uuid", "email"}
    ]
    return next((name for name in candidates if is_key(name, rows)), None)


def is_key(name: str, rows: Sequence[Properties]) -> bool:
    values = [row.get(name) for row in rows]
    texts = {str(value) for value in values if type(value) in (str, int)}
    return len(texts) == len(rows) and all(len(text) <= MAX_KEY_TEXT for text in texts)


def _own_ids(label: str, properties: Collection[str]) -> list[str]:
    """Those spelt like an id of this label's own, and not like a pointer to another."""
    own = "".join(spelled_words(label))
    plain = {"".join(spelled_words(name)): name for name in properties}
    spellings = [prefix + ending for ending in _IDS for prefix in (own, "")]
    return [plain[spelling] for spelling in spellings if spelling in plain]


def _is_short_text(values: Sequence[Any]) -> bool:
    return (
        all(type(value) is str for value in values)
        and sum(map(len, values)) <= 80 * len(values)
        and not is_iso_date(values[0])
    )
