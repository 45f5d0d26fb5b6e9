"""A load: graph files into the domain graph and documents into the library, as one change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from clew.agent.annotating import annotate
from clew.agent.documents.findings import DocumentReport
from clew.agent.documents.loading import Shelving
from clew.agent.knowledge import Knowledge
from clew.agent.readers.assembly import Assembly, assemble
from clew.agent.readers.nodelink import NetworkGraph
from clew.agent.readers.sorting import Sorted, lone_export, sort_paths
from clew.agent.traces import Traces
from clew.graph_store.backup.file import Backup
from clew.graph_store.backup.restoring import restore
from clew.graph_store.collector import collector_paused
from clew.graph_store.errors import UserError
from clew.graph_store.failures import Interrupted
from clew.graph_store.graph import ForeignKey
from clew.graph_store.journal import Journal
from clew.graph_store.loading.earlier import as_file, earlier_part
from clew.graph_store.loading.files import store_files, stored_files, with_content
from clew.graph_store.loading.load import LoadReport, become, stored_graph
from clew.graph_store.loading.stored import Changes, StoredGraph
from clew.graph_store.progress import Progress
from clew.graph_store.sources import EARLIER, Document, GraphFile, Skipped, has_left, uploaded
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
    replacing: bool,
    allow_shared: bool,
    uploader: str | None,
    progress: Progress,
) -> Loaded:
    if export := lone_export(paths):
        return _restore(knowledge.space, export, replacing, allow_shared, progress)
    found = sort_paths(paths)
    warnings = found.warnings
    with collector_paused():
        given = found.take_graphs(warnings)
    if replacing and (unread := found.unread_graph()):
        raise UserError(unread.reason)
    if not (given or found.documents or found.roots):
        raise found.nothing_to_load()
    if uploader is not None:
        given = [replace(f, path=uploaded(uploader, PurePath(f.path).name)) for f in given]

    def attempt() -> Loaded:
        own = replace(found, skipped=list(found.skipped))
        with knowledge.space.locked():
            with knowledge.space.changing() as journal:
                change = Change(knowledge, journal, allow_shared, progress)
                change.load(own, given, replacing, uploader)
            return change.report(own.skipped)

    try:
        report = attempt()
    except Interrupted:  # It took effect whole or not at all, so it is safe to do again.
        report = attempt()
    warnings += report.warnings
    if report.documents:
        if knowledge.space.passages:
            _fetch_models(progress)
        view = knowledge.view(knowledge.settings.user)
        warnings += annotate(view, report.documents.fresh, progress)
    return replace(report, warnings=tuple(warnings))


class Change:
    """What a load or a removal does to a space's sources, and so to its graph and passages."""

    def __init__(
        self, knowledge: Knowledge, journal: Journal, allow_shared: bool, progress: Progress
    ) -> None:
        self._knowledge, self._space, self._journal = knowledge, knowledge.space, journal
        self._allow_shared, self._progress = allow_shared, progress
        self._space.refresh()
        self._held = stored_files(self._space)
        self._shelving: Shelving | None = None
        self._assembled: tuple[StoredGraph, Assembly] | None = None
        self._graph: LoadReport | None = None
        self._warnings: list[str] = []

    def load(
        self, found: Sorted, given: Sequence[GraphFile], replacing: bool, uploader: str | None
    ) -> None:
        held, paths = _after_moves(self._held, given), {file.path for file in given}
        identity = str if uploader is None else lambda path: uploaded(uploader, path.name)
        documents = {identity(path) for path, _ in found.documents}
        gone = {f.path for f in held if f.path in documents or _left_a_folder(f.path, found)}
        if given or gone:
            keeps_others = not (replacing and given)
            kept = [f for f in held if f.path in paths or (keeps_others and f.path not in gone)]
            assembly = self._assemble(given, kept, keeps_earlier=keeps_others)
            found.skipped.extend(assembly.skipped)
            if replacing and assembly.skipped:
                raise UserError(assembly.skipped[0].reason)
            if replacing and given and not assembly.target.graph.nodes:
                raise UserError(f"{given[0].path} holds nothing to replace the graph with.")
            paths -= {each.path for each in assembly.skipped}

        def read() -> Iterator[Document]:
            for each in found.read_documents(self._warnings):
                yield replace(each, path=identity(Path(each.path)))

        if found.documents or self._space.passages:
            shelving = Shelving(self._space, self._journal)
            if found.documents:
                shelving.add(self._knowledge.embedder, read(), self._progress)
            shelving.remove(paths)
            if found.documents or found.roots:
                unread = [each.path for each in found.skipped]
                shelving.remove_missing(None if replacing else found.roots, unread)
            self._shelving = shelving if shelving.documents else None
        if not (paths or gone or self._shelving):
            raise found.nothing_to_load()
        self._write(has_lost_files=bool(gone) and not replacing)

    def remove(self, paths: Sequence[str]) -> None:
        kept = [file for file in self._held if file.path not in paths]
        if is_of_graph := len(kept) < len(self._held) or EARLIER in paths:
            self._assemble([], kept, keeps_earlier=EARLIER not in paths)
        shelving = Shelving(self._space, self._journal)
        shelving.remove(paths)
        self._shelving = shelving if shelving.documents else None
        self._write(has_lost_files=is_of_graph)

    def report(self, skipped: Sequence[Skipped] = ()) -> Loaded:
        """Once the change has been made."""
        documents, graph = self._shelving.report() if self._shelving else None, self._graph
        assembly = self._assembled and self._assembled[1]
        return Loaded(
            self._space.catalog,
            graph.nodes if graph else Changes(),
            graph.relationships if graph else Changes(),
            self._space.stats().communities,
            bool(graph and graph.changed) or bool(documents and documents.changed),
            tuple(self._warnings),
            documents,
            tuple(skipped),
            tuple(assembly.foreign_keys) if assembly else (),
        )

    def _assemble(
        self, given: Sequence[GraphFile], kept: Sequence[GraphFile], keeps_earlier: bool
    ) -> Assembly:
        with collector_paused():
            stored, earlier = stored_graph(self._space, self._allow_shared, self._progress), None
            at_hand = {file.digest: file.packed for file in given}
            kept = [replace(file, packed=at_hand.get(file.digest, b"")) for file in kept]
            files = {file.path: file for file in with_content(self._space, kept)}
            record = files.pop(EARLIER, None)
            if keeps_earlier and (record or (stored.ids and not self._held)):
                earlier = earlier_part(stored.graph, record)
            assembly = assemble(given, list(files.values()), stored.graph, earlier)
        self._assembled = stored, assembly
        self._warnings += assembly.warnings
        return assembly

    def _write(self, has_lost_files: bool) -> None:
        space, graphs = self._space, None
        if self._assembled:
            stored, assembly = self._assembled
            rest = as_file(assembly.target.earlier)
            files = [*([rest] if rest else ()), *assembly.files]
            if files != self._held:
                store_files(space, self._journal, files, {file.digest for file in self._held})
            size = self._knowledge.settings.community_size
            with collector_paused():
                self._graph = become(space, stored, assembly.target, size, self._progress)
            self._warnings += self._graph.warnings
            graphs = (stored.graph, assembly.target.graph) if has_lost_files else None
        documents = self._shelving.gone if self._shelving else []
        if graphs or documents:
            self._journal.at_commit(Traces(space, documents, graphs).remove)


def _after_moves(held: Sequence[GraphFile], given: Sequence[GraphFile]) -> list[GraphFile]:
    """A file that is no longer where it was has moved if a new one has its content, or has its name
    in the folder that its neighbours moved to."""
    known = {file.path for file in held}
    new = {file.path: file.digest for file in given if file.path not in known}
    left = [file for file in held if has_left(file.path)]
    moves: dict[str, str] = {}
    for file in left:
        alike = [path for path, digest in new.items() if digest == file.digest]
        if alike:
            moves[file.path] = max(
                alike, key=lambda x: PurePath(x).name == PurePath(file.path).name
            )
            del new[moves[file.path]]
    folders = {PurePath(old).parent: PurePath(path).parent for old, path in moves.items()}
    for old in (PurePath(file.path) for file in left if file.path not in moves):
        if new.pop(path := str(folders.get(old.parent, old.parent) / old.name), None):
            moves[str(old)] = path
    return [
        replace(
            f, path=moves.get(f.path, f.path), partners=(*(moves.get(x, x) for x in f.partners),)
        )
        for f in held
    ]


def _left_a_folder(path: str, found: Sorted) -> bool:
    is_under = PurePath(path).is_relative_to
    is_unread = any(is_under(each.path) for each in found.skipped)
    return any(map(is_under, found.roots)) and not is_unread and has_left(path)


def _restore(
    space: Space, path: Path, replacing: bool, allow_shared: bool, progress: Progress
) -> Loaded:
    restored = restore(space, path, replacing, allow_shared, progress)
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


def _fetch_models(progress: Progress) -> None:
    """Now, with progress shown, and not in the middle of the first question."""
    from clew.agent.models.reading import reader
    from clew.agent.models.reranking import reranker

    for model in (reranker(), reader()):
        model.checkpoint.open(progress)
