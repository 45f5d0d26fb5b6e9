"""Making the name index say of some nodes and values what the graph says now."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from clew.cypher.labels import UNLABELLED
from clew.cypher.plan import Node
from clew.cypher.statements import statement
from clew.graph_store.connection import Transaction
from clew.graph_store.graph import Vertex
from clew.graph_store.live.counting import revise
from clew.graph_store.serialising import to_json
from clew.graph_store.space import Space
from clew.graph_store.survey.entries import Row, entries_of, other_names
from clew.graph_store.survey.profiling import MAX_CLASHES


class _Member(NamedTuple):
    """A node as the index has it."""

    element_id: str
    text: str
    folded: str | None
    labels: Sequence[str]
    also: Sequence[str] | None
    community: int | None


class _Seen(NamedTuple):
    node: Node
    vertex: Vertex
    degree: int


def mend_nodes(space: Space, ids: Iterable[str] = (), keys: Iterable[str] = ()) -> bool:
    """Those of the graph with these ids, and of the index with these keys. Whether any differed."""
    ids, members = set(ids), _members(space, keys)
    ids |= {each.element_id for each in members.values()}
    seen = _read(space, ids)
    members |= _members(space, seen.keys() - members.keys())
    # An element id may have passed to another node, and a node may have a new one.
    others = {each.element_id for each in members.values()} - ids
    others |= {node.element_id for node in space.nodes.resolve(members.keys() - seen.keys())}
    if others:
        seen = _read(space, ids | others)
        members |= _members(space, seen.keys() - members.keys())
    if shared := {key for key, found in seen.items() if len(found) > 1}:
        marked = space.profile.shared_fingerprints | shared
        _revise_profile(space, shared_fingerprints=marked)
        return mend_nodes(space, ids | others, members)

    known, spelt = space.catalog.schema_names("labels"), other_names(space.catalog)
    stale, rows = members.keys() - seen.keys(), list[Row]()
    gone = {key: members[key] for key in stale}
    for key, [(node, vertex, degree)] in seen.items():
        before, name = members.get(key), space.profile.name(*vertex)
        if not known.issuperset(node.labels or (UNLABELLED,)):
            continue  # It has to be counted first.
        own = entries_of(key, name, vertex, spelt, degree, before and before[-1], node.element_id)
        text, folded, *_, also = own[0]
        if not before or before[:-1] != (node.element_id, text, folded, [*node.labels], also):
            stale.add(key)
            rows += own
            gone |= {key: before} if before and before.folded != folded else {}
    if stale:
        tombs = [[each.text, each.folded, key] for key, each in gone.items() if each.folded]
        writes = {"live.delete_members": {"keys": [*stale]}, "live.note_gone": {"rows": tombs}}
        _write(space, writes, "names.write_nodes", rows)
        _note_clashes(space, [row for row in rows if row[6]])
    return bool(stale)


def mend_values(space: Space, new: Sequence[Row], gone: Sequence[Row]) -> bool:
    """The rows are those of `value_entries`."""
    if new or gone:
        _write(space, {"live.delete_values": {"rows": [*new, *gone]}}, "names.write_values", new)
    return bool(new or gone)


def _members(space: Space, keys: Iterable[str]) -> dict[str, _Member]:
    params = {"edition": space.edition, "keys": (keys := list(keys))}
    rows = space.records.read(statement("live.members"), params)[0]["members"] if keys else []
    return {key: _Member(*rest) for key, *rest in rows}


def _read(space: Space, ids: Collection[str]) -> dict[str, list[_Seen]]:
    """By key. A new node may have one that another has."""
    nodes, found = space.nodes, defaultdict[str, list[_Seen]](list)
    rules = (each for held in other_names(space.catalog).values() for each in held)
    others = sorted({name for each in rules for name in each})
    params = {"p": {"ids": list(ids), "others": others} | vars(nodes.projection)}
    rows = space.domain.read(statement("live.read_nodes"), params)[0]["nodes"] if ids else []
    by_id = {row[0]: row for row in rows}
    for node in nodes.built(rows):
        *_, values, degree = by_id[node.element_id]
        properties = space.profile.options.visible(
            node.labels, dict(zip(others, values, strict=True))
        )
        found[node.key].append(_Seen(node, Vertex(node.labels, properties), degree))
    return dict(found)


def _write(space: Space, first: Mapping[str, Any], last: str, rows: Sequence[Row]) -> None:
    scope = {"space": space.name, "edition": space.edition}
    creation = statement(last, label=f"ClewNames_{space.edition}")

    def work(transaction: Transaction) -> None:
        if transaction.run(statement("live.claim_edition"), scope):
            for name, params in first.items():
                transaction.run(statement(name), scope | params)
            transaction.run(creation, scope | {"rows": rows})

    space.records.transact(work)


def _note_clashes(space: Space, members: Sequence[Row]) -> None:
    """The Cypher that is shown may no longer pick out such a node by its name, or by its key."""
    profile, namesakes = space.profile, defaultdict[tuple[str, str], set[str]](set)
    for hit in space.names.exact(row[1] for row in members if row[1]):
        for label in hit.labels or (UNLABELLED,):
            namesakes[label, hit.text].update(filter(None, [hit.key]))
    names, keys = dict(profile.name_clashes), dict(profile.key_clashes)
    for text, _, key, labels, *_ in members:
        for label in labels or (UNLABELLED,):
            if label in names and len(namesakes[label, text]) > 1:
                names[label] |= namesakes[label, text]
            if label in keys and key.rpartition("@")[0] in profile.shared_fingerprints:
                keys[label] |= {key}
    if (names, keys) != (profile.name_clashes, profile.key_clashes):
        few = {label: each for label, each in names.items() if len(each) <= MAX_CLASHES}
        _revise_profile(space, name_clashes=few, key_clashes=keys)


def _revise_profile(space: Space, **changes: Any) -> None:
    stored = space.stored
    revise(space, stored.graph, {"profile": to_json(replace(stored.profile, **changes))}, False)
