"""Making a space hold the graph of some files, as one change."""

import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, replace

from clew.cypher import labels
from clew.cypher.catalog import Catalog
from clew.cypher.statements import statement
from clew.graph_store.collector import collector_paused
from clew.graph_store.communities import DEFAULT_COMMUNITY_SIZE
from clew.graph_store.errors import UserError
from clew.graph_store.graph import Graph, GraphData
from clew.graph_store.journal import Journal
from clew.graph_store.loading.composition import Draft, compose
from clew.graph_store.loading.earlier import claim
from clew.graph_store.loading.keys import lasting_keys
from clew.graph_store.loading.stored import Changes, Difference, StoredGraph
from clew.graph_store.loading.triples import inferred_labels
from clew.graph_store.progress import Progress, silent
from clew.graph_store.removal import key_index, sweep
from clew.graph_store.space import Space
from clew.graph_store.survey.edition import (
    Edition,
    check_community_size,
    publish,
    survey_loaded,
    write_edition,
)
from clew.graph_store.triples import Triples

ONE_TRANSACTION = 200 * 2**20
"""The bytes that a change may take of the server's memory. A larger one is built beside."""


@dataclass(frozen=True)
class LoadReport:
    catalog: Catalog
    """Of the whole space, afterwards."""
    nodes: Changes
    relationships: Changes
    communities: int
    changed: bool
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Target:
    """The graph that a space is to hold."""

    graph: Graph
    inferred: set[str]
    draft: Draft
    earlier: Graph
    """The part that is in no file."""
    units: dict[str, dict[str, str]]


def load(
    space: Space,
    data: GraphData,
    *,
    allow_shared: bool = False,
    community_size: int = DEFAULT_COMMUNITY_SIZE,
    progress: Progress = silent,
) -> LoadReport:
    """Make a space that has no files hold this graph and no other."""
    with space.changing(), collector_paused():
        stored = stored_graph(space, allow_shared, progress)
        report = become(space, stored, target_of(data, stored.graph), community_size, progress)
    return replace(report, warnings=(*data.warnings, *report.warnings))


def stored_graph(space: Space, allow_shared: bool, progress: Progress) -> StoredGraph:
    """Raises unless a graph may be loaded into the space."""
    space.refresh()
    if space.source == "attached":
        raise UserError(
            f"The space {space.name!r} is attached to a graph that Clew only reads. "
            "Load into another space with --space."
        )
    stored = StoredGraph(labels.marker(space.name))
    if space.source == "loaded":
        stored.read(space.domain, progress)
    else:
        check_room(space, allow_shared)
    return stored


def check_room(space: Space, allow_shared: bool) -> None:
    """For a space's first graph."""
    domain, own = space.domain, statement("load.own_node", marker=labels.marker(space.name))
    if domain.read(own):
        sweep(space.name, domain, space.records)
        if domain.read(own):
            raise UserError(
                f"This database holds the graph of a space {space.name!r} whose records are "
                "elsewhere. Check CLEW_RECORDS, or use another space."
            )
    if not allow_shared and domain.read(statement("load.foreign_node"), {"own": [*labels.OWN]}):
        raise UserError(
            "This database holds nodes that Clew did not write. To ask about them, run "
            "`clew attach`; to load beside them, add --allow-shared."
        )


def target_of(data: GraphData, stored: Graph, earlier: Graph | None = None) -> Target:
    if earlier is None:
        draft = compose(data)
        graph = draft.under(lasting_keys(draft.graph.nodes, stored.nodes))
        return Target(graph, inferred_labels(draft.graph), draft, Graph(), data.units)
    left, joined = vars(claim(earlier, stored, data)).values()
    draft = compose(data, _within(left, left), joined)
    graph = draft.under(lasting_keys(draft.graph.nodes, stored.nodes))
    left = _within(left, graph)
    graph.edges |= left.edges
    graph.bare = Triples(dict.fromkeys((*graph.bare, *left.bare)))
    return Target(graph, inferred_labels(draft.graph), draft, left, data.units)


def become(
    space: Space, stored: StoredGraph, target: Target, community_size: int, progress: Progress
) -> LoadReport:
    check_community_size(community_size)
    graph, stop = target.graph, threading.Event()
    with space.changing() as journal, ThreadPoolExecutor(1) as pool:
        difference = Difference(stored, graph)
        changes = difference.nodes, difference.relationships
        # Python surveys the graph while the server is busy storing it.
        surveying = pool.submit(copy_context().run, _survey, space, target, community_size, stop)
        try:
            if any(changes):
                _write(space, journal, stored, graph, difference, progress)
            progress("names and communities", 0, 1)
            edition = surveying.result()
            progress("names and communities", 1, 1)
        finally:
            stop.set()
        if changed := any(changes) or edition.id != space.edition:
            publish(journal, edition, "loaded")
    communities, warnings = len(edition.communities), tuple(edition.warnings)
    return LoadReport(edition.catalog, *changes, communities, changed, warnings)


def stage(space: Space) -> str:
    """The label under which a graph can be written unseen, until `swap_in`."""
    space.records.write(statement("store.stage"), {"space": space.name})
    marker = labels.marker(space.name)
    return marker if space.source != "loaded" else labels.staged(marker)


def swap_in(space: Space, journal: Journal, staged: str) -> None:
    marker = labels.marker(space.name)
    constrain(space, marker)
    if staged != marker:
        for old, new in ((marker, labels.retired(marker)), (staged, marker)):
            journal.add(statement("load.relabel", old=old, new=new), kind="domain")


def constrain(space: Space, marker: str) -> None:
    query = statement("load.create_key_constraint", name=key_index(marker), marker=marker)
    space.domain.change_schema(query)


def _write(
    space: Space,
    journal: Journal,
    stored: StoredGraph,
    graph: Graph,
    difference: Difference,
    progress: Progress,
) -> None:
    """No transaction spans two servers, so a graph that is apart from the records is swapped."""
    # A first graph is unseen until it is published anyway, and batches are quicker.
    memory = ONE_TRANSACTION if stored.ids else ONE_TRANSACTION // 10
    if space.domain is space.records and difference.fits(memory):
        if space.source == "empty":
            constrain(space, stage(space))
        difference.write(journal.transaction.run, progress)
    else:
        staged = stage(space)
        whole = Difference(StoredGraph(staged), graph) if stored.ids else difference
        whole.write(space.domain.write, progress)
        swap_in(space, journal, staged)


def _within(part: Graph, graph: Graph) -> Graph:
    """Without the relationships that lack an end in the graph."""
    keys = graph.nodes.keys()
    edges = {key: edge for key, edge in part.edges.items() if keys >= {*edge[:3:2]}}
    return Graph(part.nodes, edges, Triples(each for each in part.bare if keys >= {*each[::2]}))


def _survey(space: Space, target: Target, community_size: int, stop: threading.Event) -> Edition:
    def unless_stopped(stage: str, done: int, total: int | None) -> None:
        if stop.is_set():
            raise CancelledError

    graph = target.graph
    if not graph.nodes:
        return Edition()
    edition = survey_loaded(space, graph, community_size, target.inferred, target.units)
    write_edition(space, edition, unless_stopped)
    return edition
