"""The rows of the name index."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from clew.cypher.catalog import Catalog
from clew.cypher.labels import UNLABELLED
from clew.graph_store.folding import dialled, fold
from clew.graph_store.graph import Graph, Vertex
from clew.graph_store.profile import Profile, Properties, joined
from clew.graph_store.spelling import is_iso_date
from clew.graph_store.survey.cataloguing import items_of
from clew.graph_store.survey.naming import by_label, columns, is_opaque, person_name

MAX_NAME_LENGTH = 300
MAX_VALUE_LENGTH = 80
MAX_VALUES = 10_000
"""Per property; the commonest are kept."""
_FEW = 100
_INVERTED = re.compile(r"([^\W\d][^\s,]*), ([^\W\d][^\s,]*(?: [^\s,]+)?)")
"""As in "Jensen, Maria"."""

Row = list[Any]


def node_entries(
    graph: Graph,
    catalog: Catalog,
    names: Mapping[str, str],
    degrees: Mapping[str, int],
    leaves: Mapping[str, int],
    element_ids: Mapping[str, str],
    warnings: list[str],
) -> list[Row]:
    """A member row for every node, with its name, and a further row for each other name."""
    others = other_names(catalog)
    rows: list[Row] = []
    overlong = 0
    for key in sorted(graph.nodes):
        overlong += len(names[key]) > MAX_NAME_LENGTH
        place = degrees[key], leaves[key], element_ids.get(key)
        rows += entries_of(key, names[key], graph.nodes[key], others, *place)
    if overlong:
        warnings.append(
            f"{overlong:,} names are longer than {MAX_NAME_LENGTH} characters; "
            "questions cannot mention them."
        )
    return rows


def other_names(catalog: Catalog) -> dict[str, list[tuple[str, ...]]]:
    """By label, the properties, alone or together, by which people pick out a node."""
    others = {}
    for label in catalog.labels:
        texts = [each.name for each in label.properties if each.kind == "text"]
        keyed = [name for name in texts if name == label.key_property]
        codes = [(name,) for name in (*keyed, *(x.name for x in label.properties if x.identifies))]
        others[label.name] = [*{label.name_properties, person_name(texts), *codes} - {()}]
    return others


def entries_of(
    key: str,
    name: str,
    node: Vertex,
    others: Mapping[str, list[tuple[str, ...]]],
    degree: int,
    community: int | None,
    element_id: str | None,
) -> list[Row]:
    """That of an attached node lists the phrases of the rest, so that they can be replaced."""
    folded = fold(name) if len(name) <= MAX_NAME_LENGTH else ""
    rules = (each for label in node.labels or (UNLABELLED,) for each in others.get(label, ()))
    also = {joined(node.properties, each) for each in rules} - {name}
    if inverted := _INVERTED.fullmatch(name):
        also.add(f"{inverted[2]} {inverted[1]}")
    kept = [text for text in sorted(also) if len(text) <= MAX_VALUE_LENGTH and not is_opaque(text)]
    found = [(text, fold(text)) for text in kept] + [(text, dialled(text)) for text in kept]
    found += [(name, dialled(name))] * (not name.isdigit())
    own = [key, node.labels, degree, community]
    rest: list[Row] = [
        [*each, *own, None, None, None] for each in found if each[1] not in ("", folded)
    ]
    phrases = sorted({row[1] for row in rest}) if element_id else None
    return [[name or key, folded or None, *own, key, element_id, phrases], *rest]


def has_values(profile: Profile, owner: str, name: str, on_edge: bool) -> bool:
    """Not where they would only repeat the nodes' names or keys."""
    return on_edge or (name,) not in (profile.names.get(owner), (profile.keys.get(owner),))


def value_entries(graph: Graph, profile: Profile, warnings: list[str]) -> list[Row]:
    """A row for each distinct text of each property that is not itself a name, a key or prose."""
    by_type: dict[str, list[Properties]] = defaultdict(list)
    for edge in graph.edges.values():
        if edge.properties:
            by_type[edge.type].append(edge.properties)
    rows: list[Row] = []
    for on_edge, groups in ((False, by_label(graph.nodes.values())), (True, by_type)):
        for owner in sorted(groups):
            for name, values in columns(groups[owner]).items():
                if not has_values(profile, owner, name, on_edge):
                    continue
                counts = sayable(Counter(x for x in items_of(values) if type(x) is str))
                if len(counts) > MAX_VALUES:
                    warnings.append(
                        f"{owner}.{name} has {len(counts):,} different values; questions can "
                        f"mention the {MAX_VALUES:,} commonest."
                    )
                for text in sorted(counts, key=lambda text: (-counts[text], text))[:MAX_VALUES]:
                    if folded := fold(text):
                        rows.append([text, folded, owner, name, on_edge, counts[text]])
    return rows


def sayable(counts: Mapping[str, int]) -> dict[str, int]:
    """Of a property's texts, those that a question may hold. Many long ones are prose."""
    long = sum(len(text) > MAX_VALUE_LENGTH for text in counts)
    longest = MAX_VALUE_LENGTH if 2 * long > max(len(counts), _FEW) else MAX_NAME_LENGTH
    return {
        text: count
        for text, count in counts.items()
        if len(text) <= longest and not is_iso_date(text) and not is_opaque(text)
    }
