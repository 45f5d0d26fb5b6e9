"""Small graphs for running plans on."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from clew.graph_store.graph import Edge, Export, ExportedEdge, GraphData, Vertex
from clew.graph_store.loading import load
from clew.graph_store.space import Space
from clew.graph_store.store import Store


def loaded(
    store: Store,
    name: str,
    nodes: Mapping[str, tuple[Sequence[str], Mapping[str, Any]]],
    edges: Iterable[tuple[str, str, str, dict[str, Any]]],
) -> Space:
    """A space with these nodes. Each one's key is also its name."""
    export = Export(
        name,
        {
            key: Vertex(tuple(sorted(labels)), {"name": key, **properties})
            for key, (labels, properties) in nodes.items()
        },
        [ExportedEdge(str(number), Edge(*edge), number) for number, edge in enumerate(edges)],
    )
    space = store.space(name)
    load(space, GraphData(exports=[export]), allow_shared=True)
    return space
