"""What a load would make of some files, worked out with no server."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from clew.agent.readers.documents import read_document
from clew.agent.readers.nodelink import NetworkGraph
from clew.agent.readers.sorting import lone_export, sort_paths
from clew.cypher.catalog import Catalog
from clew.graph_store.backup.file import Backup
from clew.graph_store.backup.restoring import examine
from clew.graph_store.errors import UserError
from clew.graph_store.graph import FileReading, ForeignKey, Graph, GraphData
from clew.graph_store.loading.exports import add_exports
from clew.graph_store.loading.triples import add_triples, inferred_labels
from clew.graph_store.sources import Skipped
from clew.graph_store.survey.cataloguing import describe
from clew.graph_store.survey.profiling import choose_rules
from clew.graph_store.survey.wiring import Wiring


@dataclass(frozen=True)
class Preview:
    files: tuple[FileReading, ...]
    catalog: Catalog
    """Of the graph that they would give in an empty space."""
    foreign_keys: tuple[ForeignKey, ...]
    passages: int
    skipped: tuple[Skipped, ...]
    warnings: tuple[str, ...]
    export: Backup | None = None
    """What the file holds, if it is an export of a space. `catalog` is then empty."""


def preview(sources: Sequence[str | Path | NetworkGraph]) -> Preview:
    if path := lone_export(sources):
        backup = examine(path)
        file = FileReading(str(path), "export of a space", sum(backup.counts.values()))
        passages = backup.counts.get("ClewPassage", 0)
        return Preview((file,), Catalog(), (), passages, (), backup.warnings, backup)
    found = sort_paths(sources)
    data = found.read_graphs() or GraphData()
    passages = 0
    for path, name in found.documents:
        try:
            document = read_document(path, name, data.warnings)
        except UserError as error:
            found.skipped.append(Skipped(str(path), str(error)))
        else:
            passages += len(document.parts)
            data.files.append(
                FileReading(name, f"passages of {document.kind}", len(document.parts))
            )
    if not data.files:
        raise found.nothing_to_load()
    catalog = _catalog(data)
    return Preview(
        tuple(data.files),
        catalog,
        tuple(data.foreign_keys),
        passages,
        tuple(found.skipped),
        tuple(data.warnings),
    )


def _catalog(data: GraphData) -> Catalog:
    graph = Graph()
    add_exports(graph, data.exports, data.warnings)
    add_triples(graph, data.triples, data.warnings, data.triple_properties)
    rules = choose_rules(graph.nodes.values())
    names = {key: rules.name(*node) for key, node in graph.nodes.items()}
    return describe(graph, Wiring.of(graph), rules, names, inferred_labels(graph))
