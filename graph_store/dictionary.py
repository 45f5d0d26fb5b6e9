"""What a graph's owner says of it. It is laid over the catalog, and outlives every survey."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from clew.cypher.arithmetic import operands
from clew.cypher.catalog import Catalog, PropertyInfo
from clew.cypher.forms import COMMAS, EPOCHS, IN_UNITS
from clew.cypher.plan import PropertyKind
from clew.cypher.units import UNITS

NO_UNIT = "none"
AS_STORED = ("text", "long text", "code", "identifier")
FORMATS: dict[str, tuple[PropertyKind, str]] = {
    "number": ("number", "text"),
    "number with decimal commas": ("number", COMMAS),
    "yes/no": ("boolean", "text"),
    "date": ("date", ""),
    **{form: ("date", form) for form in EPOCHS},
}
"""Each with the kind and form that it gives. A layout of dates is a format too."""


@dataclass(frozen=True)
class Entry:
    """Of a label, a relationship type or a property."""

    description: str = ""
    synonyms: tuple[str, ...] = ()
    is_drafted: bool = False
    """Whether those two are a chat model's."""
    name: tuple[str, ...] = ()
    format: str = ""
    unit: str = ""
    formula: str = ""
    properties: dict[str, Entry] = field(default_factory=dict)

    @property
    def words(self) -> str:
        """The parser reads only the first few."""
        return "; ".join(filter(None, (", ".join(self.synonyms), self.description)))

    def over(self, stored: Sequence[PropertyInfo]) -> tuple[PropertyInfo, ...]:
        """An owner's properties as they are told, and those that can be worked out from them."""
        held = {each.name: as_told(each, self.properties.get(each.name)) for each in stored}
        counts = {x.name: x.count for x in held.values() if x.kind == "number" and not x.is_list}
        for name, entry in self.properties.items():
            if entry.formula and counts.keys() >= {*(read := operands(entry.formula))}:
                count = min(counts[each] for each in read)
                own = PropertyInfo(name, "number", count, count, formula=entry.formula)
                held.setdefault(name, as_told(own, entry))
        return tuple(held.values())


@dataclass(frozen=True)
class Dictionary:
    labels: dict[str, Entry] = field(default_factory=dict)
    relationships: dict[str, Entry] = field(default_factory=dict)
    sections: dict[str, str] = field(default_factory=dict)
    """For each term of the glossary that is one of the `sets` or `measures`, which."""
    questions: dict[str, str] = field(default_factory=dict)
    """Each with its Cypher."""
    taught: str | None = None
    """The event that taught them."""

    @property
    def names(self) -> dict[str, tuple[str, ...]]:
        return {label: entry.name for label, entry in self.labels.items() if entry.name}

    @property
    def indexed(self) -> object:
        """The part that a survey depends on."""
        held = ((x, *each) for x, entry in self.labels.items() for each in entry.properties.items())
        return self.names, {(x, name) for x, name, entry in held if entry.format == "identifier"}

    def over(self, catalog: Catalog) -> Catalog:
        def told(owner: Any, entry: Entry | None) -> Any:
            if entry is None:
                return owner
            return replace(owner, description=entry.words, properties=entry.over(owner.properties))

        return replace(
            catalog,
            labels=tuple(told(x, self.labels.get(x.name)) for x in catalog.labels),
            patterns=tuple(told(x, self.relationships.get(x.type)) for x in catalog.patterns),
        )

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str | None) -> Dictionary:
        data = json.loads(text or "{}")
        return cls(**data | {x: _entries(data.get(x, {})) for x in ("labels", "relationships")})


def as_told(info: PropertyInfo, entry: Entry | None) -> PropertyInfo:
    if entry is None:
        return info
    info, stored = replace(info, description=entry.words), info.stored or info.kind
    if entry.format in AS_STORED:
        kind: PropertyKind = "text" if stored == "date" else stored
        info = replace(_as(info, kind, info.form if kind == info.kind else ""), unit="", mixed=())
        return replace(
            info,
            is_long=entry.format == "long text",
            is_code=entry.format in ("code", "identifier"),
            identifies=entry.format == "identifier",
        )
    if entry.format:
        kind, form = FORMATS.get(entry.format, ("date", entry.format))
        is_known = kind == info.kind and entry.format in ("number", "yes/no")
        if is_known or (kind == stored and entry.format in ("number", "yes/no", "date")):
            form = info.form if kind == info.kind else ""
        info = replace(_as(info, kind, form), is_code=False, identifies=False, is_long=False)
    if entry.unit and info.kind == "number":
        unit = "" if entry.unit == NO_UNIT else UNITS[entry.unit.lower()].name
        form = IN_UNITS + unit if unit and info.form.startswith(IN_UNITS) else info.form
        info = replace(info, unit=unit, form=form)
    return info


def _as(info: PropertyInfo, kind: PropertyKind, form: str) -> PropertyInfo:
    if kind != info.kind:
        stored = info.stored or info.kind
        info = replace(info, low=None, high=None, unit="", mixed=(), stored=stored)
    return replace(info, kind=kind, form=form)


def _entries(data: Mapping[str, Any]) -> dict[str, Entry]:
    def entry(own: dict[str, Any]) -> Entry:
        frozen: dict[str, Any] = {name: tuple(own[name]) for name in ("synonyms", "name")}
        return replace(Entry(**own | frozen), properties=_entries(own["properties"]))

    return {name: entry(own) for name, own in data.items()}
