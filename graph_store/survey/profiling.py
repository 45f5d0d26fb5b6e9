"""Choosing the rules by which a graph's nodes are named, keyed and picked out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from clew.cypher.labels import UNLABELLED
from clew.graph_store.graph import Graph, Vertex
from clew.graph_store.profile import Options, Profile, values_of
from clew.graph_store.survey.naming import (
    by_label,
    caption_properties,
    is_key,
    key_property,
    name_properties,
)

MAX_CLASHES = 1_000


def choose_rules(
    nodes: Collection[Vertex],
    marker: str | None = None,
    told: Mapping[str, tuple[str, ...]] | None = None,
    *,
    options: Options | None = None,
    earlier: Profile | None = None,
    known: Collection[str] = (),
    constrained: Mapping[str, Sequence[str]] | None = None,
) -> Profile:
    """Each label's name and key properties; `told` has the dictionary's. The labels `known` to an
    `earlier` profile stay keyed as they were, since what was learned points to nodes by key."""
    options, earlier = options or Options(), earlier or Profile()
    groups = by_label(nodes)
    given = {
        label: each
        for label, each in (options.names | dict(told or {})).items()
        if all(any(name in row for row in groups.get(label, ())) for name in each)
    }
    names, keys = {}, {}
    for label, rows in groups.items():
        if found := given.get(label) or name_properties(label, rows):
            names[label] = found
        chosen = [choice[label] for choice in (options.keys, earlier.keys) if label in choice]
        preferred = [*chosen, *(constrained or {}).get(label, ())]
        key = next((name for name in preferred if is_key(name, rows)), None)
        if key is None and (chosen or label not in known):
            key = key_property(label, rows, found)
        if key:
            keys[label] = key
    # The narrowest label knows best what a node is called; the widest is least likely to come
    # and go, and so gives the key.
    rank = {label: position for position, label in enumerate(earlier.keys)}
    narrowest = sorted(groups, key=lambda x: (x not in given, len(groups[x]), x))
    key_order = sorted(
        keys, key=lambda x: (x not in options.keys, rank.get(x, len(rank)), -len(groups[x]), x)
    )
    profile = Profile(
        marker,
        options,
        {label: names[label] for label in narrowest if label in names},
        {label: keys[label] for label in key_order},
    )
    nameless = by_label(node for node in nodes if not profile.name(*node))
    captions = ((x, caption_properties(nameless[x])) for x in narrowest if x in nameless)
    return replace(
        profile,
        captions={label: properties for label, properties in captions if properties},
        marks=earlier.marks | {x: each for x, each in profile.names.items() if x not in known},
    )


def with_shared_fingerprints(profile: Profile, nodes: Iterable[Vertex]) -> Profile:
    counts = Counter(
        fingerprint
        for labels, properties in nodes
        if profile.key_label(labels, properties) is None
        for fingerprint in profile.fingerprints(labels, properties)
    )
    shared = frozenset(fingerprint for fingerprint, count in counts.items() if count > 1)
    return replace(profile, shared_fingerprints=shared)


def with_clashes(profile: Profile, graph: Graph) -> Profile:
    """Note the nodes whose name or key does not pick them out under every label they have."""
    members: dict[str, list[str]] = defaultdict(list)
    beside: dict[str, set[str]] = defaultdict(set)
    for key, (labels, _) in graph.nodes.items():
        for label in labels or (UNLABELLED,):
            members[label].append(key)
            beside[label].update(labels)

    def clashes(rules: Mapping[str, Sequence[str]]) -> dict[str, frozenset[str]]:
        found = {}
        for label, names in rules.items():
            clashing: set[str] = set()
            for other in beside[label] or (UNLABELLED,):
                keys = members[other] if other else graph.nodes
                values = {key: values_of(graph.nodes[key].properties, names) for key in keys}
                counts = Counter(values.values())
                clashing.update(key for key, value in values.items() if value and counts[value] > 1)
            clashing.intersection_update(members[label])
            if len(clashing) <= MAX_CLASHES:
                found[label] = frozenset(clashing)
        return found

    return replace(
        profile,
        name_clashes=clashes(profile.names),
        key_clashes=clashes({label: (name,) for label, name in profile.keys.items()}),
    )
