"""A load: graph files into the domain graph, documents into the library, and the links between."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from clew.agent.annotating import annotate
from clew.agent.documents.findings import DocumentReport
from clew.agent.knowledge import Knowledge
from clew.agent.readers.nodelink import NetworkGraph
from clew.agent.readers.sorting import Sorted, lone_export, sort_paths
from clew.graph_store import loading
from clew.graph_store.backup.file import Backup
from clew.graph_store.backup.restoring import restore
from clew.graph_store.errors import UserError
from clew.graph_store.graph import ForeignKey
from clew.graph_store.loading.load import LoadReport
from clew.graph_store.loading.stored import Changes
from clew.graph_store.progress import Progress
from clew.graph_store.removal import sweep
from clew.graph_store.sources import Document, Skipped
from clew.graph_store.space import Space


@dataclass(frozen=True)
class Loaded(LoadReport):
    documents: DocumentReport | None = None
    """None where no documents were given."""
    skipped: tuple[Skipped, ...] = ()
    """The files that could not be read. The rest were loaded."""
    foreign_keys: tuple[ForeignKey, ...] = ()
    """Those that were found between the tables."""
    restored: Backup | None = None
    """What the file held, if it was an export of a space."""


def load(
    knowledge: Knowledge,
    paths: Sequence[str | Path | NetworkGraph],
    replace: bool,
    allow_shared: bool,
    progress: Progress,
) -> Loaded:
    if export := lone_export(paths):
        return _restore(knowledge.space, export, replace, allow_shared, progress)
    found, space, settings = sort_paths(paths), knowledge.space, knowledge.settings
    report, documents, warnings = None, None, list[str]()
    if data := found.read_graphs(replace=replace):
        sweep(space)
        report = loading.load(
            space,
            data,
            replace=replace,
            allow_shared=allow_shared,
            community_size=settings.community_size,
            progress=progress,
        )
    view = knowledge.view(settings.user)
    if found.documents or (found.roots and space.passages):
        unread = [each.path for each in found.skipped]
        read = _read(found, unread, warnings, may_be_none=report is not None)
        documents = view.library.load(
            read, found.roots, replace=replace, progress=progress, keep=unread
        )
        if space.passages:
            _fetch_models(progress)
        warnings += annotate(view, documents.fresh, progress)
    elif report is None:
        raise found.nothing_to_load()
    if report:  # Even an unchanged graph: the load that changed it may have been cut short here.
        view.library.relink()
    stats = space.stats()
    graph = report or LoadReport(space.catalog, Changes(), Changes(), 0, False, ())
    merged: dict[str, Any] = {field.name: getattr(graph, field.name) for field in fields(graph)}
    merged |= {
        "communities": stats.communities,
        "changed": graph.changed or bool(documents and documents.changed),
        "warnings": (*graph.warnings, *warnings),
    }
    keys = tuple(data.foreign_keys) if data else ()
    return Loaded(**merged, documents=documents, skipped=tuple(found.skipped), foreign_keys=keys)


def _restore(
    space: Space, path: Path, replace: bool, allow_shared: bool, progress: Progress
) -> Loaded:
    restored = restore(space, path, replace, allow_shared, progress)
    backup, warnings = restored.backup, restored.backup.warnings
    if restored.new_ids:
        warnings += (
            f"{restored.new_ids:,} of the turns, events and told facts got new ids, since another "
            "space in this database has theirs.",
        )
    if space.passages:
        _fetch_models(progress)
    nodes, edges = (Changes(backup.counts.get(kind, 0)) for kind in ("nodes", "relationships"))
    communities = space.stats().communities
    return Loaded(space.catalog, nodes, edges, communities, True, warnings, restored=backup)


def _read(
    found: Sorted, unread: list[str], warnings: list[str], may_be_none: bool
) -> Iterator[Document]:
    from clew.agent.readers.documents import read_document

    is_barren = bool(found.documents) and not may_be_none
    for path, name in found.documents:
        try:
            yield read_document(path, name, warnings)
            is_barren = False
        except UserError as error:
            found.skipped.append(Skipped(str(path), str(error)))
            unread.append(str(path))
    if is_barren:
        raise found.nothing_to_load()


def _fetch_models(progress: Progress) -> None:
    """Now, with progress shown, and not in the middle of the first question."""
    from clew.agent.models.reading import reader
    from clew.agent.models.reranking import reranker

    for model in (reranker(), reader()):
        model.checkpoint.open(progress)
