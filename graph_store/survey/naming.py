"""Guessing, from their names and values, which properties name and key a label's nodes."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from typing import Any

from clew.cypher.describe.abbreviations import spelt_out
from clew.cypher.describe.english import plural
from clew.cypher.labels import UNLABELLED
from clew.graph_store.graph import Vertex
from clew.graph_store.profile import MAX_KEY_TEXT, Properties
from clew.graph_store.spelling import is_iso_date, spelled_words

_NAMES = ("name", "fullname", "displayname", "preflabel", "preferredname", "commonname")
_TITLES = ("title", "label", "caption", "headline", "subject")
_GIVEN = ("firstname", "givenname", "forename", "namefirst", "namegiven", "first", "given")
_FAMILY = ("lastname", "familyname", "surname", "namelast", "namefamily", "last", "family")
_IDS = ("id", "uuid", "guid", "key", "code", "number", "no", "ref", "reference", "sku", "slug")
_ABOUT_SOMETHING_ELSE = {"contact", "owner", "manager", "parent", "file", "job"}
_ADDRESSES = {"address", "street", "line"}
_PLACES = ("address", "location", "place", "site", "property", "building", "premises", "home")
_WHEN = {"date", "time", "year", "month", "day"}
_ATTRIBUTES = {"postcode", "zip", "postal", "phone", "fax", "url", "link", "image", "photo", "note"}
_ATTRIBUTES |= {"notes", "comment", "status", "type", "kind", "category", "score", "location"}
_ATTRIBUTES |= {"city", "town", "county", "state", "country", *_ADDRESSES, *_WHEN}
"""These may differ from node to node, yet name only nodes that are such things."""
_SECRETS = {"password", "passcode", "pin", "secret", "token", "hash"}
_OPAQUE = re.compile(r"[0-9a-fA-F-]{24,}")
_CAPTION_PARTS, _CAPTION_LENGTH, _CAPTION_ROWS = 3, 40, 1_000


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


def is_secret(name: str) -> bool:
    return not _SECRETS.isdisjoint(_said(name)) or _said(name)[-2:] == ["card", "number"]


def person_name(properties: Iterable[str]) -> tuple[str, ...]:
    """The properties for a given and a family name, if there are both."""
    plain = {_run_together(name): name for name in properties}
    for spelling, given in sorted(plain.items(), key=lambda each: len(each[0])):
        for prefix in (spelling.removesuffix(each) for each in _GIVEN if spelling.endswith(each)):
            if family := next((plain[prefix + x] for x in _FAMILY if prefix + x in plain), None):
                return given, family
    return ()


def name_properties(label: str, rows: Sequence[Properties]) -> tuple[str, ...]:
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

    own = _own(label, common, ("name", "title", "label"), whole=True)
    for name in (*filter(None, map(plain.get, _NAMES)), *own):
        if _run_together(name) not in _TITLES:
            return _with_surname(name, texts, rows)
    if pair := person_name(texts):
        return pair
    for spelling in _TITLES:
        if plain.get(spelling) in texts and varied(plain[spelling], 0.5):
            return (plain[spelling],)
    distinctive = [name for name in texts if varied(name, 0.9) and not is_secret(name)]
    distinctive.sort(key=lambda name: bool(_ABOUT_SOMETHING_ELSE.intersection(_said(name))))
    described = _own(label, distinctive, ("",), whole=True)
    described += _own(label, distinctive, ("description",))
    for name in distinctive:
        if _run_together(name).endswith(("name", "title")) or name in described:
            return (name,)
    ids = [name for name in _own(label, common, _IDS) if varied(name, 1) and not is_secret(name)]
    readable = [name for name in ids if not is_opaque(str(common[name][0]))]
    kind = {plural(word) for word in _said(label)}
    fit = _ADDRESSES if kind.intersection(map(plural, _PLACES)) else set()
    unfit = {word for word in _ATTRIBUTES - fit if plural(word) not in kind} | {"id"}
    prose = [
        name
        for name in distinctive
        if name not in ids and unfit.isdisjoint(_said(name)) and not is_opaque(texts[name][0])
    ]
    choices = (
        [name for name in prose if fit.intersection(_said(name))],
        [name for name in readable if _said(name)[-1] != "id"],
        [name for name in prose if kind.intersection(map(plural, _said(name)))],
        [name for name in prose if _said(name)[-1] == "description"],
        [name for name in readable if _said(name) != ["id"]],
        prose,
        readable,
        [name for name in scalars if _run_together(name) in (*_NAMES, *_TITLES[:1])],
        ids,
    )
    return next(((names[0],) for names in choices if names), ())


def caption_properties(rows: Sequence[Properties]) -> tuple[str, ...]:
    """A few that tell nameless nodes apart: ids, dates and words if they can, else figures."""
    rows = rows[:: len(rows) // _CAPTION_ROWS + 1]
    usable = {
        name: values
        for name, values in columns(rows).items()
        if len(values) == len(rows) and not is_secret(name)
        if all(isinstance(x, str | int | float | date) for x in values)
        if all(len(str(x)) <= _CAPTION_LENGTH for x in values)
    }
    telling = [
        name
        for name, values in usable.items()
        if isinstance(values[0], str | date) or _run_together(name).endswith((*_IDS, *_WHEN))
    ]
    chosen: list[str] = []

    def apart(*more: str) -> int:
        return len(set(zip(*(usable[name] for name in (*chosen, *more)), strict=True)))

    for names in (telling, list(usable)):
        while names and len(chosen) < _CAPTION_PARTS:
            if apart(best := max(names, key=apart)) == apart():
                break
            chosen.append(best)
    return tuple(chosen)


def key_property(label: str, rows: Sequence[Properties], names: Sequence[str]) -> str | None:
    """A property fit to be the key. One that is unique only by chance, like a price, is not."""
    present = sorted(rows[0])
    candidates = [*_own(label, present, _IDS, whole=True), *(names if len(names) == 1 else ())]
    candidates += [
        name for name in present if set(spelled_words(name)[-1:]) & {"id", "uuid", "email"}
    ]
    return next((name for name in candidates if is_key(name, rows)), None)


def is_key(name: str, rows: Sequence[Properties]) -> bool:
    values = [row.get(name) for row in rows]
    texts = {str(value) for value in values if type(value) in (str, int)}
    return len(texts) == len(rows) and all(len(text) <= MAX_KEY_TEXT for text in texts)


def _said(name: str) -> list[str]:
    return spelt_out(name).split() or [""]


def _run_together(name: str) -> str:
    return "".join(_said(name))


def _own(
    label: str, properties: Collection[str], endings: Sequence[str], whole: bool = False
) -> list[str]:
    """Those spelt like the label's own with such an ending, and not like a pointer to another.
    Unless it is to be `whole`, `order_id` is one of `CustomerOrders`."""
    said = _said(label)
    kinds = ["".join(said[at:]) for at in range(1 if whole else len(said))]
    found = [
        (bool(stem) and kind != kinds[0], rank, not stem, name)
        for name in properties
        for rank, ending in enumerate(endings)
        if (spelling := _run_together(name)).endswith(ending)
        for stem in [spelling.removesuffix(ending)]
        for kind in kinds
        if (plural(stem) == plural(kind) if stem else ending != "description")
    ]
    return [*dict.fromkeys(name for *_, name in sorted(found))]


def _with_surname(name: str, texts: Collection[str], rows: Sequence[Properties]) -> tuple[str, ...]:
    """Beside a surname, `name` may hold only a given name."""
    family = next((each for each in texts if _run_together(each) in _FAMILY[:3]), None)
    if family is None or name not in texts:
        return (name,)
    whole = sum(str(row.get(family, "")).lower() in str(row.get(name)).lower() for row in rows)
    return (name,) if 2 * whole > len(rows) else person_name(texts) or (name, family)


def _is_short_text(values: Sequence[Any]) -> bool:
    return (
        all(type(value) is str for value in values)
        and sum(map(len, values)) <= 80 * len(values)
        and not is_iso_date(values[0])
    )
