"""What a load would make of some files, worked out with no server."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from clew.agent.readers.assembly import assemble
from clew.agent.readers.nodelink import NetworkGraph
from clew.agent.readers.sorting import lone_export, sort_paths
from clew.cypher.catalog import Catalog
from clew.graph_store.backup.file import Backup
from clew.graph_store.backup.restoring import examine
from clew.graph_store.graph import FileReading, ForeignKey, Graph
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
    warnings = found.warnings
    assembly = assemble(found.take_graphs(warnings), [], Graph(), None)
    found.skipped.extend(assembly.skipped)
    files, passages = assembly.readings, 0
    for document in found.read_documents(warnings):
        passages += len(document.parts)
        files.append(
            FileReading(document.name, f"passages of {document.kind}", len(document.parts))
        )
    if not files:
        raise found.nothing_to_load()
    graph = assembly.target.graph
    rules = choose_rules(graph.nodes.values())
    names = {key: rules.name(*node) for key, node in graph.nodes.items()}
    return Preview(
        tuple(files),
        describe(graph, Wiring.of(graph), rules, names, assembly.target.inferred),
        tuple(assembly.foreign_keys),
        passages,
        tuple(found.skipped),
        (*warnings, *assembly.warnings),
    )
