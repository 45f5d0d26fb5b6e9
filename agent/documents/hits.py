"""Stored passages as hits."""

import json
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from clew.agent.documents.findings import Claim, Hit
from clew.graph_store.documents.finder import Finder
from clew.graph_store.space import Space


def fetch(space: Space, keys: Iterable[str]) -> dict[str, Hit]:
    """By key, in the order given. One that has been removed meanwhile is left out."""
    keys = list(keys)
    rows = Finder(space).passages(keys) if keys else []
    found = {row["key"]: _hit(row) for row in rows}
    return {key: found[key] for key in keys if key in found}


def label(hit: Hit) -> str:
    """How a trace names a passage."""
    return hit.title if hit.title and hit.kind == "prose" else hit.id


def _hit(row: dict[str, Any]) -> Hit:
    converted: dict[str, Any] = {
        "lines": row["lines"] and tuple(row["lines"]),
        "at": row["at"] and datetime.fromisoformat(row["at"]),
        "facts": tuple(Claim(*fact) for fact in json.loads(row["facts"] or "[]")),
        "nodes": tuple(sorted({key for keys in row["nodes"] for key in keys})),
    }
    return Hit(**row | converted)
