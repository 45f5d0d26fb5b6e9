"""From a line of an export to its write in the space that is restored.

All that ties a node to a space is made here from that space's name, and never taken from the file.
"""

import json
import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from clew.cypher import labels
from clew.cypher.catalog import KEY_PROPERTY
from clew.cypher.statements import statement
from clew.graph_store.backup.file import Backup
from clew.graph_store.backup.properties import checked_name, decoded
from clew.graph_store.beliefs import LABELS, Belief
from clew.graph_store.documents.naming import key_prefix, passage_label
from clew.graph_store.ledger import cue_keys, owner_of
from clew.graph_store.profile import digest
from clew.graph_store.serialising import catalog_from_json, profile_from_json, to_json

RECORDS = tuple(label for label in labels.SPACE_RECORDS if label not in ("ClewCue", "ClewStep"))
"""Cues are made again from the told facts, and steps last only as long as a change."""
EDITION = ("ClewEntry", "ClewCommunity")
DOCUMENTS = ("ClewDocument", "ClewPassage", "ClewEntity", "ClewTheme")
WITH_UNIQUE_IDS = ("ClewTurn", "ClewEvent", "ClewTold")
"""No two spaces of a database can have the same id for one of these."""
_CITING_IDS = (*WITH_UNIQUE_IDS, "ClewSaid", "ClewCheckpoint", "ClewExample")
_ID = re.compile(r"(?<![0-9a-f])[0-9a-f]{12}(?![0-9a-f])")
_LINKS = {
    "CLEW_HOLDS": ("ClewDocument", "ClewPassage"),
    **dict.fromkeys(("CLEW_ABOUT", "CLEW_MENTIONS", "CLEW_STATES"), ("ClewPassage", "ClewEntity")),
}

Properties = dict[str, Any]
Write = tuple[str, list[Any]]
"""A statement, and one of its rows."""


class Rescoping:
    """Raises Python's own errors for a line that no export holds."""

    def __init__(
        self, backup: Backup, space: str, taken: Collection[str] = (), staged: str = ""
    ) -> None:
        """The graph is written under the label `staged`."""
        self._backup, self._space, self._taken = backup, space, taken
        self._staged = staged or labels.marker(space)
        self._marker, self._prefix = labels.marker(space), key_prefix(space)
        self._edition_prefix = f"{digest(space)}_"
        self._old_marker = re.compile(rf"(?<=:){labels.marker(backup.space)}\b")
        self.own: Properties = {}
        """Those of the space's own node, once its line has been read."""

    def write(self, kind: str, fields: list[Any]) -> Write | None:
        rest, properties = fields[:-1], decoded(fields[-1])
        match kind, rest:
            case "node", [list(own)] if self._backup.source == "loaded":
                if any(labels.is_reserved(checked_name(label)) for label in own):
                    raise ValueError("a label of Clew's own")
                if KEY_PROPERTY not in properties:
                    raise ValueError("no key")
                return _node([*own, self._staged, labels.LOADED], properties)
            case "relationship", [str(start), str(type), str(end)]:
                query = statement("backup.write_relationships", marker=self._staged)
                return query, [start, checked_name(type), end, properties]
            case "link", [str(start), str(type), str(end)]:
                query = statement("backup.write_links", start=_LINKS[type][0], end=_LINKS[type][1])
                return query, [self._key(start), type, self._key(end), properties]
            case "record", ["ClewSpace"]:
                self.own = self._own(properties)
                return None
            case "record", [str(label)] if label in RECORDS:
                return self._record(label, properties | {"space": self._space})
        raise ValueError(kind)

    def _record(self, label: str, stored: Properties) -> Write:
        if self._taken and label in _CITING_IDS:
            stored = {name: self._with_free_ids(name, value) for name, value in stored.items()}
        if label in DOCUMENTS:
            for name in {"key", "previous", "next"} & stored.keys():
                stored[name] = self._key(stored[name])
        if label in EDITION or (label == "ClewEntity" and stored.get("edition")):
            stored["edition"] = self._edition(stored["edition"])
        if label in LABELS.values():
            belief = Belief(
                *(stored[name] for name in ("kind", "user", "subject", "object", "text"))
            )
            stored["id"] = belief.id(self._space)
        match label:
            case "ClewEntry":
                return _node([label, f"ClewNames_{stored['edition']}"], stored)
            case "ClewPassage":
                vector = [float(number) for number in stored.pop("vector")]
                own = [label, passage_label(self._space)]
                return statement("backup.write_passages"), [own, stored, vector]
            case "ClewTold":
                stored["owner"] = owner_of(self._space, stored["user"])
                return statement("backup.write_told"), [stored, cue_keys(stored["owner"], stored)]
            case "ClewTheme":
                stored["exemplars"] = [self._key(key) for key in stored["exemplars"]]
            case "ClewTurn":
                stored["result"] = self._old_marker.sub(self._marker, stored["result"])
            case "ClewSaid":
                owner = digest(self._space, stored["user"])
                terms = (owner + term[len(owner) :] for term in stored["terms"].split())
                stored |= {"owner": owner, "terms": f" {' '.join(terms)} "}
                stored["key"] = f"{self._prefix}{owner}:{stored['id']}"
        return _node([label], stored)

    def _own(self, stored: Properties) -> Properties:
        source = self._backup.source
        stored |= {"name": self._space, "space": self._space, "source": source}
        stored |= {"restoring": None, "learning": int(stored["learning"])}
        stored["dictionary"] = self._with_free_ids("dictionary", stored.get("dictionary"))
        if stored.get("edition"):
            marker = self._marker if source == "loaded" else None
            catalog = catalog_from_json(json.loads(stored["catalog"]))
            profile = profile_from_json(json.loads(stored["profile"]))
            stored["catalog"] = to_json(replace(catalog, marker=marker))
            stored["profile"] = to_json(replace(profile, marker=marker))
            stored["edition"] = self._edition(stored["edition"])
        return stored

    def _key(self, key: str) -> str:
        return self._prefix + key.split(":", 1)[1]

    def _edition(self, edition: str) -> str:
        content = edition.partition("_")[2]
        if not re.fullmatch(r"\w{1,64}", content, re.ASCII):
            raise ValueError(edition)
        return self._edition_prefix + content

    def _with_free_ids(self, name: str, value: Any) -> Any:
        """Ids are also quoted inside results, gists and checkpoints."""
        if isinstance(value, list):
            return [self._with_free_ids(name, item) for item in value]
        if not isinstance(value, str) or name in ("space", "user"):
            return value
        return _ID.sub(lambda id: self._free(id[0]), value)

    def _free(self, id: str) -> str:
        return digest(self._space, self._backup.at, id)[:12] if id in self._taken else id


def _node(own: list[str], properties: Properties) -> Write:
    return statement("backup.write_nodes"), [own, properties]
