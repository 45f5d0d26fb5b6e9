"""Adopting the graph that a database already holds, and letting go of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from sys import intern

from clew.cypher.catalog import Catalog
from clew.cypher.statements import statement
from clew.graph_store.census import take_census
from clew.graph_store.collector import collector_paused
from clew.graph_store.communities import DEFAULT_COMMUNITY_SIZE
from clew.graph_store.connection import Connection, Row
from clew.graph_store.errors import UserError
from clew.graph_store.graph import Edge, Graph, Vertex, label_set
from clew.graph_store.profile import Options, Profile
from clew.graph_store.progress import Progress, silent
from clew.graph_store.space import Space
from clew.graph_store.survey.edition import check_community_size, publish, survey, write_edition
from clew.graph_store.survey.naming import by_label, is_key
from clew.graph_store.survey.profiling import choose_rules, with_clashes, with_shared_fingerprints
from clew.graph_store.survey.wiring import Wiring
from clew.graph_store.triples import repeated

_REPORT_EVERY = 10_000


@dataclass(frozen=True)
class AttachReport:
    catalog: Catalog
    communities: int
    options: Options
    """Those in force: the ones given now and the ones remembered."""
    suggested_indexes: tuple[str, ...]
    """Cypher that the database's owner may run. Clew never does."""
    warnings: tuple[str, ...]


def attach(
    space: Space,
    *,
    names: Mapping[str, Sequence[str]] | None = None,
    keys: Mapping[str, str] | None = None,
    exclude_labels: Iterable[str] = (),
    exclude_properties: Iterable[str] = (),
    reset: bool = False,
    community_size: int = DEFAULT_COMMUNITY_SIZE,
    progress: Progress = silent,
) -> AttachReport:
    """Survey the database's graph, only reading it, and make it this space's.

    The options add to those of earlier attaches, unless `reset` forgets those.
    """
    check_community_size(community_size)
    given = Options({x: tuple(each) for x, each in (names or {}).items()}, dict(keys or {}))
    with space.changing() as journal, collector_paused():
        space.refresh()
        if space.source == "loaded":
            raise UserError(
                f"The space {space.name!r} holds a loaded graph. Attach in another with --space."
            )
        for label, told in space.dictionary.names.items():
            if given.names.get(label, told) != told:
                raise UserError(
                    f"The dictionary names {label} nodes. Change it with `clew schema`."
                )
        earlier = Options() if reset else space.profile.options
        options = Options(
            earlier.names | given.names,
            earlier.keys | given.keys,
            tuple(sorted({*earlier.exclude_labels, *exclude_labels})),
            tuple(sorted({*earlier.exclude_properties, *exclude_properties})),
        )
        if "" in options.exclude_labels:
            raise UserError("--exclude-label needs the name of a label.")
        census = take_census(space.domain, options.exclude_labels)
        found, warnings = _read(space.domain, options, progress)
        nodes = found.nodes
        warnings += _check(options, given, nodes.values())
        indexes = space.domain.read(statement("attach.indexes"))
        profile = choose_rules(
            nodes.values(),
            told=space.dictionary.names,
            options=options,
            earlier=None if reset else space.profile,
            known=() if reset else space.catalog.schema_names("labels"),
            constrained=_constrained(indexes),
        )
        profile = with_shared_fingerprints(profile, nodes.values())
        key_of = {id: profile.key(*node, id) for id, node in nodes.items()}
        graph = _keyed(found, key_of)
        del found
        profile = replace(with_clashes(profile, graph), parallel_types=_parallel_types(graph))
        progress("survey", 0, 1)
        element_ids = {key: id for id, key in key_of.items()}
        edition = survey(space, graph, profile, community_size, element_ids=element_ids)
        progress("survey", 1, 1)
        write_edition(space, edition, progress)
        publish(journal, edition, "attached", census)
    suggested = _missing_indexes(profile, indexes)
    warnings += edition.warnings
    return AttachReport(edition.catalog, len(edition.communities), options, suggested, (*warnings,))


def detach(space: Space) -> None:
    """Remove all that Clew keeps for an attached space. The graph itself is not touched."""
    space.refresh(even_half_restored=True)
    if space.source == "loaded":
        raise UserError(
            f"The space {space.name!r} holds a loaded graph, not an attached one. "
            "To delete it, use `clew spaces --drop`."
        )
    space.drop()


def _read(domain: Connection, options: Options, progress: Progress) -> tuple[Graph, list[str]]:
    """The visible graph, with element ids for keys, and the exclusions that hit nothing."""
    params = {"hidden": list(Profile(options=options).hidden_labels)}
    graph = Graph()
    nodes, edges = graph.nodes, graph.edges
    shapes: set[tuple[tuple[str, ...], tuple[str, ...]]] = set()
    for id, labels, properties in domain.stream(statement("attach.read_nodes"), params):
        if len(nodes) % _REPORT_EVERY == 0:
            progress("nodes", len(nodes), None)
        nodes[id] = Vertex(label_set(labels), options.visible(labels, properties))
        shapes.add((tuple(labels), tuple(properties)))
    progress("nodes", len(nodes), len(nodes))
    if not nodes:
        raise UserError(
            f"The database at {domain.credentials.uri} holds no graph to attach. "
            "Check NEO4J_URI and NEO4J_DATABASE, or use `clew load`."
        )
    for start, outgoing in domain.stream(statement("attach.read_relationships"), params):
        for type, end, found in outgoing:
            if start in nodes and end in nodes:
                if graph.relationships % _REPORT_EVERY == 0:
                    progress("relationships", graph.relationships, None)
                if visible := found and options.visible((type,), found):
                    edges[str(len(edges))] = Edge(start, intern(type), intern(end), visible)
                else:
                    graph.bare.append((start, type, end))
                shapes.add(((type,), tuple(found)))
    progress("relationships", graph.relationships, graph.relationships)
    present = {name for _, names in shapes for name in names}
    present |= {f"{x}.{name}" for owners, names in shapes for x in owners for name in names}
    labels = domain.read(statement("attach.labels"))[0]["labels"]
    unused = [f"label {label!r}" for label in options.exclude_labels if label not in labels]
    unused += [f"property {name!r}" for name in options.exclude_properties if name not in present]
    return graph, [f"The graph has no {what} to exclude." for what in unused]


def _keyed(graph: Graph, keys: dict[str, str]) -> Graph:
    return Graph(
        {keys[id]: node for id, node in graph.nodes.items()},
        {id: e._replace(start=keys[e.start], end=keys[e.end]) for id, e in graph.edges.items()},
        graph.bare.renamed(keys),
    )


def _parallel_types(graph: Graph) -> frozenset[str]:
    wiring = Wiring.of(graph)
    return frozenset(map(wiring.types.__getitem__, wiring.table[repeated(wiring.table), 1]))


def _check(options: Options, given: Options, nodes: Iterable[Vertex]) -> list[str]:
    """A choice given now must fit the graph; a remembered one that no longer does is reported."""
    groups = by_label(nodes)
    problems = []
    for label, names in options.names.items():
        for name in names:
            if not any(name in row for row in groups.get(label, ())):
                problem = f"No visible {label} node has the property {name!r} to name it."
                problems.append((problem, label in given.names))
    for label, name in options.keys.items():
        if label not in groups or not is_key(name, groups[label]):
            problem = (
                f"{label}.{name} cannot be the key: every visible {label} node must have it, as a "
                "short text or a whole number that no other has."
            )
            problems.append((problem, label in given.keys))
    for problem, is_new in problems:
        if is_new:
            raise UserError(problem)
    return [problem for problem, _ in problems]


def _constrained(indexes: Iterable[Row]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for index in indexes:
        if index["unique"] and len(index["properties"]) == 1:
            found.setdefault(index["label"], []).extend(index["properties"])
    return found


def _missing_indexes(profile: Profile, indexes: Iterable[Row]) -> tuple[str, ...]:
    present = {(index["label"], *index["properties"]) for index in indexes}
    wanted = {(label, names[-1]) for label, names in profile.names.items()}
    return tuple(
        statement("attach.suggest_index", label=label, property=name)
        for label, name in sorted(wanted.union(profile.keys.items()) - present)
        if label
    )
