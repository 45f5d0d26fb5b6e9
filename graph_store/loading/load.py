"""The steps of a load, in order."""

import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass

from clew.cypher import labels
from clew.cypher.catalog import Catalog
from clew.cypher.statements import statement
from clew.graph_store.collector import collector_paused
from clew.graph_store.communities import DEFAULT_COMMUNITY_SIZE
from clew.graph_store.errors import UserError
from clew.graph_store.graph import Graph, GraphData
from clew.graph_store.loading.exports import add_exports
from clew.graph_store.loading.stored import Changes, StoredGraph
from clew.graph_store.loading.triples import add_triples, inferred_labels
from clew.graph_store.progress import Progress, silent
from clew.graph_store.space import Space
from clew.graph_store.survey.edition import (
    Edition,
    check_community_size,
    publish,
    survey,
    write_edition,
)
from clew.graph_store.survey.profiling import choose_rules, with_clashes


@dataclass(frozen=True)
class LoadReport:
    catalog: Catalog
    """Of the whole space, afterwards."""
    nodes: Changes
    relationships: Changes
    communities: int
    changed: bool
    warnings: tuple[str, ...]


def load(
    space: Space,
    data: GraphData,
    *,
    replace: bool = False,
    allow_shared: bool = False,
    community_size: int = DEFAULT_COMMUNITY_SIZE,
    progress: Progress = silent,
) -> LoadReport:
    """Add the data to a space, or with `replace` make the space hold nothing else.

    Only the difference is written, so a load that was cut short is finished by running it again.
    """
    check_community_size(community_size)
    marker, warnings = labels.marker(space.name), list(data.warnings)
    with space.locked(), collector_paused():
        space.refresh()
        _check_target(space, allow_shared)
        stored = StoredGraph(space.domain, marker, progress)
        stored.read()
        graph = Graph() if replace else stored.graph.copy()
        add_exports(graph, data.exports, warnings)
        add_triples(graph, data.triples, warnings, data.triple_properties)
        stored.align(graph)
        space.records.write(
            statement("store.set_source"), {"space": space.name, "source": "loaded"}
        )
        # Python surveys the graph while the server is busy storing it.
        stop = threading.Event()
        with ThreadPoolExecutor(1) as pool:
            surveying = pool.submit(
                copy_context().run, _survey, space, graph, marker, community_size, stop
            )
            try:
                nodes, relationships = stored.become(graph)
                progress("names and communities", 0, 1)
                edition = surveying.result()
                progress("names and communities", 1, 1)
            finally:
                stop.set()
        changed = bool(nodes or relationships) or edition.id != space.edition
        if changed:
            publish(space, edition, "loaded")
    warnings += edition.warnings
    communities = len(edition.communities)
    return LoadReport(edition.catalog, nodes, relationships, communities, changed, tuple(warnings))


def _check_target(space: Space, allow_shared: bool) -> None:
    source = space.stored_source()
    if source == "attached":
        raise UserError(
            f"The space {space.name!r} is attached to a graph that Clew only reads. "
            "Load into another space with --space."
        )
    if allow_shared or source == "loaded":
        return
    if space.domain.read(statement("load.foreign_node"), {"own": list(labels.OWN)}):
        raise UserError(
            "This database holds nodes that Clew did not write. To ask about them, run "
            "`clew attach`; to load beside them, add --allow-shared."
        )


def _survey(
    space: Space, graph: Graph, marker: str, community_size: int, stop: threading.Event
) -> Edition:
    def unless_stopped(stage: str, done: int, total: int | None) -> None:
        if stop.is_set():
            raise CancelledError

    profile = with_clashes(choose_rules(graph.nodes.values(), marker=marker), graph)
    edition = survey(space, graph, profile, community_size, inferred=inferred_labels(graph))
    write_edition(space, edition, unless_stopped)
    return edition
