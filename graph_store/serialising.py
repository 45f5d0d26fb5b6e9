"""The catalog and the profile as the JSON that a space's record holds."""

import json
from dataclasses import asdict
from typing import Any

from clew.cypher.catalog import Catalog, LabelInfo, Pattern, PropertyInfo
from clew.graph_store.profile import Options, Profile


def to_json(value: Catalog | Profile) -> str:
    return json.dumps(asdict(value), default=sorted)


def catalog_from_json(data: dict[str, Any]) -> Catalog:
    def described(item: dict[str, Any]) -> dict[str, Any]:
        properties = tuple(PropertyInfo(**_frozen(each)) for each in item["properties"])
        return {**_frozen(item), "properties": properties}

    labels = tuple(LabelInfo(**described(item)) for item in data["labels"])
    patterns = tuple(Pattern(**described(item)) for item in data["patterns"])
    return Catalog(**{**_frozen(data), "labels": labels, "patterns": patterns})


def profile_from_json(data: dict[str, Any]) -> Profile:
    options = data["options"]
    return Profile(
        marker=data["marker"],
        options=Options(**{**_frozen(options), "names": _frozen(options["names"])}),
        names=_frozen(data["names"]),
        keys=data["keys"],
        shared_fingerprints=frozenset(data["shared_fingerprints"]),
        name_clashes={label: frozenset(keys) for label, keys in data["name_clashes"].items()},
        key_clashes={label: frozenset(keys) for label, keys in data["key_clashes"].items()},
        parallel_types=frozenset(data["parallel_types"]),
        captions=_frozen(data.get("captions", {})),
        marks=_frozen(data.get("marks", data["names"])),
        survey=data.get("survey", 0),
    )


def _frozen(data: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(item) if isinstance(item, list) else item for key, item in data.items()}
