"""Matching the documents' entities with the domain graph's nodes, by name."""

from collections import defaultdict

from clew.cypher.statements import statement
from clew.graph_store.documents.naming import key_prefix
from clew.graph_store.space import Space

_BATCH = 5_000
_ARTICLES = ("", "the ", "a ", "an ")
"""An entity's key has none."""


def relink(space: Space) -> int:
    """Look up the entities that this edition of the graph has not met; how many have a node."""
    prefix, records, after = key_prefix(space.name), space.records, ""
    scope = {"prefix": prefix, "edition": space.edition, "batch": _BATCH}
    while keys := records.read(statement("documents.unlinked"), scope | {"after": after})[0][
        "keys"
    ]:
        spellings = {first + key.removeprefix(prefix): key for first in _ARTICLES for key in keys}
        nodes = defaultdict(list)
        for hit in space.names.exact(spellings):
            if hit.key is not None:
                nodes[spellings[hit.folded]].append(hit.key)
        records.write(statement("documents.link"), scope | {"keys": keys, "nodes": dict(nodes)})
        after = keys[-1]
    return int(records.read(statement("documents.count_linked"), scope)[0]["entities"])
