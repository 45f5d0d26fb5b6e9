"""A tidy graph, made as untidy as real ones are."""

import json
import re
from collections.abc import Callable
from datetime import UTC, date, datetime
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from clew.agent.readers import read_graph
from clew.cypher.describe import words
from clew.graph_store.spelling import is_iso_date
from clew.graph_store.survey.naming import by_label, columns

_PEOPLE = {"Person", "Doctor", "Nurse", "Patient"}
_DATES: tuple[Callable[[datetime], object], ...] = (
    lambda at: int(at.timestamp()),
    lambda at: int(at.timestamp()) * 1000,
    lambda at: f"{at:%d/%m/%Y}",
    lambda at: f"{at.month}/{at.day}/{at.year}",
    lambda at: f"{at:%b} {at.day}, {at.year}",
)
Change = Callable[[Any], dict[str, Any]]


def spoil(source: Path, target: Path, seed: int) -> Path:
    """Dates become epoch numbers or text, numbers and booleans text, people's names two properties,
    and half of all property and relationship names are cut short, by no list of abbreviations."""
    [export], random = read_graph([source]).exports, Random(seed)

    @cache
    def short(name: str) -> str:
        parts = words(name).split()
        if random.random() < 0.5 or parts[-1] in ("name", "title", "id"):
            return name
        cut = random.choice((lambda x: x[:4], lambda x: (x[0] + re.sub("[aeiou]", "", x[1:]))[:5]))
        joined = "_".join(cut(each) if len(each) > 4 else each for each in parts)
        return joined.upper() if name.isupper() else joined

    def change(owner: str, name: str, values: list[Any]) -> Change:
        types, new = set(map(type, values)), short(name)
        if owner in _PEOPLE and name in ("name", "fullName"):
            return lambda x: dict(zip(("fname", "lname"), x.split(" ", 1), strict=False))
        if all(isinstance(x, date) or (isinstance(x, str) and is_iso_date(x)) for x in values):
            form = random.choice(_DATES)
            return lambda x: {new: form(datetime.fromisoformat(str(x)[:10]).replace(tzinfo=UTC))}
        if types == {bool}:
            return lambda x: {new: "Y" if x else "N"}
        is_text = types <= {int, float} and random.random() < 0.7
        return lambda x: {new: str(x) if is_text else x}

    owners = by_label(export.nodes.values())
    for _, edge, _ in export.edges:
        owners.setdefault(edge.type, []).append(edge.properties)
    changes = {
        (owner, name): change(owner, name, values)
        for owner, rows in sorted(owners.items())
        for name, values in columns(rows).items()
    }

    def spoilt(owner: str, held: dict[str, Any]) -> dict[str, Any]:
        return {k: v for name, x in held.items() for k, v in changes[owner, name](x).items()}

    lines = [
        {"type": "node", "id": id, "labels": labels, "properties": spoilt(labels[0], held)}
        for id, (labels, held) in export.nodes.items()
    ]
    for id, (start, type_, end, held), _ in export.edges:
        ends = {"start": {"id": start}, "end": {"id": end}, "properties": spoilt(type_, held)}
        lines.append({"type": "relationship", "id": id, "label": short(type_), **ends})
    target.write_text("".join(f"{json.dumps(each)}\n" for each in lines), encoding="utf-8")
    return target
