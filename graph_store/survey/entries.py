"""The rows of the name index."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from clew.cypher.catalog import Catalog
from clew.cypher.labels import UNLABELLED
from clew.graph_store.folding import fold
from clew.graph_store.graph import Graph
from clew.graph_store.profile import Profile, Properties, joined
from clew.graph_store.spelling import is_iso_date
from clew.graph_store.survey.cataloguing import items_of
from clew.graph_store.survey.naming import by_label, columns, is_opaque, person_name

MAX_NAME_LENGTH = 300
MAX_VALUE_LENGTH = 80
MAX_VALUES = 10_000
"""Per property; the commonest are kept."""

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
    others: dict[str, list[tuple[str, ...]]] = defaultdict(list)
    for label in catalog.labels:
        texts = [each.name for each in label.properties if each.kind == "text"]
        keyed = [each.name for each in label.properties if each.identifies]
        codes = [(name,) for name in texts if name in (*keyed, label.key_property)]
        others[label.name] = [*{label.name_properties, person_name(texts), *codes} - {()}]
    rows: list[Row] = []
    overlong = 0
    for key in sorted(graph.nodes):
        labels, properties = graph.nodes[key]
        name = names[key]
        node = [key, labels, degrees[key], leaves[key]]
        folded = fold(name) if len(name) <= MAX_NAME_LENGTH else ""
        overlong += len(name) > MAX_NAME_LENGTH
        rows.append([name or key, folded or None, *node, key, element_ids.get(key)])
        also = {
            joined(properties, each) for label in labels or (UNLABELLED,) for each in others[label]
        }
        for text in sorted(also - {name, ""}):
            if len(text) <= MAX_VALUE_LENGTH and not is_opaque(text) and fold(text) != folded:
                rows.append([text, fold(text) or None, *node, None, None])
    if overlong:
        warnings.append(
            f"{overlong:,} names are longer than {MAX_NAME_LENGTH} characters; "
            "questions cannot mention them."
        )
    return rows


def value_entries(graph: Graph, profile: Profile, warnings: list[str]) -> list[Row]:
    """A row for each distinct short text of each property that is not itself a name or key."""
    by_type: dict[str, list[Properties]] = defaultdict(list)
    for edge in graph.edges.values():
        if edge.properties:
            by_type[edge.type].append(edge.properties)
    rows: list[Row] = []
    for on_edge, groups in ((False, by_label(graph.nodes.values())), (True, by_type)):
        for owner in sorted(groups):
            named = () if on_edge else (profile.names.get(owner), (profile.keys.get(owner),))
            for name, values in columns(groups[owner]).items():
                if (name,) in named:
                    continue
                counts = Counter(filter(_is_sayable, items_of(values)))
                if len(counts) > MAX_VALUES:
                    warnings.append(
                        f"{owner}.{name} has {len(counts):,} different values; questions can "
                        f"mention the {MAX_VALUES:,} commonest."
                    )
                for text in sorted(counts, key=lambda text: (-counts[text], text))[:MAX_VALUES]:
                    if folded := fold(text):
                        rows.append([text, folded, owner, name, on_edge, counts[text]])
    return rows


def _is_sayable(value: object) -> bool:
    return (
        type(value) is str
        and len(value) <= MAX_VALUE_LENGTH
        and not is_iso_date(value)
        and not is_opaque(value)
    )
