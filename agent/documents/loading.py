"""Loading documents: only what changed is analysed, embedded and written, all three at once."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath

from clew.agent.documents.findings import Counts, DocumentReport
from clew.agent.documents.names import Usage, entity_key
from clew.agent.documents.passages import new_passage, placed, readable
from clew.agent.documents.theming import follow
from clew.agent.documents.vectors import check_embedder, dimensions_of
from clew.agent.models.embedding import Embedder
from clew.graph_store.documents.linking import relink
from clew.graph_store.documents.shelf import Batch, Shelf, Stored, Vector
from clew.graph_store.journal import Journal
from clew.graph_store.profile import digest
from clew.graph_store.progress import Progress
from clew.graph_store.sources import Document, has_left
from clew.graph_store.space import Space

_BATCH = 128
_EMBEDDERS = 2
_IN_FLIGHT = 4
_OWNERLESS_UPLOAD = re.compile(r".+[/\\]uploads[/\\][0-9a-f]{16}[/\\][^/\\]+")
"""The path that an upload had in stores of format 5 and before."""

Paths = Iterable[str | Path]


def load(
    space: Space,
    embedder: Embedder,
    documents: Iterable[Document],
    roots: Paths,
    replace: bool,
    keep: Paths,
    progress: Progress,
) -> DocumentReport:
    with space.locked():
        with space.changing() as journal:
            changes = Shelving(space, journal)
            changes.add(embedder, documents, progress)
            changes.remove_missing(None if replace else roots, keep)
        return changes.report()


def finish(space: Space) -> None:
    """Bring the passages' indexes, themes and links up to date with a change of the space."""
    shelf = Shelf(space)
    if has_passages := bool(shelf.count_passages()):
        shelf.create_indexes(space.shelved.dimensions)
    shelf.publish(indexed=has_passages)
    space.refresh()
    follow(space)
    relink(space)
    shelf.publish(indexed=False)
    space.refresh()


def add_facts(space: Space, passage: str, facts: Iterable[tuple[str, str, str, str]]) -> None:
    """A fact whose subject or object could name nothing, such as "it", is left out."""
    named = [f for f in dict.fromkeys(facts) if entity_key(f[0]) and entity_key(f[2])]
    folded = {name: entity_key(name) for fact in named for name in (fact[0], fact[2])}
    Shelf(space).set_facts(passage, named, folded)


class Shelving:
    """The difference between the documents given and those stored, as part of a change."""

    def __init__(self, space: Space, journal: Journal) -> None:
        space.refresh()
        self._space, self._journal, self._shelf = space, journal, Shelf(space)
        self._unseen, self._entities = self._shelf.documents(), self._shelf.entities()
        self._batch, self._seen = Batch(), set[str]()
        self.documents: Counter[str] = Counter()
        self.passages: Counter[str] = Counter()
        self.fresh: list[str] = []
        self.gone: list[Stored] = []
        """The documents that go, and are not just somewhere else."""

    def add(self, embedder: Embedder, documents: Iterable[Document], progress: Progress) -> None:
        space, shelf, dimensions = self._space, self._shelf, dimensions_of(embedder)
        if is_in_use := bool(shelf.count_passages()):
            check_embedder(space, embedder, dimensions)
        total = sum(len(each.parts) for each in documents) if isinstance(documents, Sized) else None
        write = partial(shelf.write, self._journal)
        _write(write, embedder, self._batches(documents), progress, total)
        if self.fresh and not is_in_use:
            shelf.start_anew(self._journal, embedder.name, dimensions)

    def remove_missing(self, roots: Paths | None, keep: Paths) -> None:
        """Those that were not given and lie under `roots`, or anywhere, but not under `keep`."""
        within, kept = None if roots is None else _absolute(roots), _absolute(keep)
        self.remove(
            path
            for path in list(self._unseen)
            if (within is None or _under(path, within)) and not _under(path, kept)
        )

    def remove(self, paths: Iterable[str], *, has_moved: bool = False) -> None:
        for path in paths:
            if stored := self._unseen.pop(path, None):
                self._shelf.remove(self._journal, stored.key)
                self.documents["removed"] += 1
                self.passages["removed"] += stored.passages
                self.gone += [] if has_moved else [stored]

    def report(self) -> DocumentReport:
        """Once the change has been made."""
        before, now = self._entities, self._shelf.entities()
        return DocumentReport(
            Counts(**self.documents),
            Counts(**self.passages),
            Counts(added=len(now - before), removed=len(before - now), unchanged=len(now & before)),
            self._space.shelved.communities,
            tuple(self.fresh),
        )

    def _batches(self, documents: Iterable[Document]) -> Iterator[tuple[Batch, int]]:
        """Each with how many passages have been dealt with once it is written."""
        namesakes = defaultdict(list)
        for path in self._unseen:
            namesakes[PurePath(path).name].append(path)
        for document in documents:
            if document.path not in self._seen:
                self._seen.add(document.path)
                if document.path not in self._unseen:
                    others = namesakes[PurePath(document.path).name]
                    self.remove((x for x in others if self._was(document, x)), has_moved=True)
                yield from self._compare(document)
        yield self._taken()

    def _was(self, document: Document, path: str) -> bool:
        """Whether the document is the stored one of this path, which has the same file name."""
        if _OWNERLESS_UPLOAD.fullmatch(path):
            return not PurePath(document.path).is_absolute()
        stored = self._unseen.get(path)
        moved = stored and has_left(path) and replace(document, path=path, name=stored.name)
        return bool(stored and moved and stored.digest == digest(repr(moved)))

    def _compare(self, document: Document) -> Iterator[tuple[Batch, int]]:
        key, content = self._shelf.prefix + digest(document.path), digest(repr(document))
        stored = self._unseen.pop(document.path, None)
        if stored and stored.digest == content:
            self.documents["unchanged"] += 1
            self.passages["unchanged"] += stored.passages
            return
        self.documents["changed" if stored else "added"] += 1
        old = set(self._shelf.passage_keys(key)) if stored else set()
        described = {"name": document.name, "kind": document.kind, "title": document.title}
        self._batch.begun.append(
            {"key": key, "path": document.path, "digest": content, **described}
        )
        usage, added = Usage(part.text for part in document.parts), 0
        for each in placed(document, key):
            if each.place["key"] in old:
                old.remove(each.place["key"])
                self._batch.moved.append(each.place)
                self.passages["unchanged"] += 1
            else:
                self._batch.added.append(new_passage(document, key, each, usage))
                self.fresh.append(each.place["key"])
                added += 1
            if len(self._batch.added) + len(self._batch.moved) // 10 >= _BATCH:
                yield self._taken()
        changed = min(added, len(old))
        self.passages.update(added=added - changed, changed=changed, removed=len(old) - changed)
        self._batch.removed += old

    def _taken(self) -> tuple[Batch, int]:
        batch, self._batch = self._batch, Batch()
        return batch, len(self.fresh) + self.passages["unchanged"]


def _write(
    write: Callable[[Batch, list[Vector]], None],
    embedder: Embedder,
    batches: Iterable[tuple[Batch, int]],
    progress: Progress,
    total: int | None,
) -> None:
    """Batches are written in order, and none after one that failed."""

    def embed(batch: Batch) -> list[Vector]:
        texts = [readable(p.properties["context"], p.properties["text"]) for p in batch.added]
        return list(embedder.embed(texts).tolist()) if texts else []

    waiting: deque[tuple[Batch, Future[list[Vector]], int]] = deque()

    def write_down_to(left: int) -> None:
        while len(waiting) > left:
            batch, vectors, done = waiting.popleft()
            write(batch, vectors.result())
            progress("passages", done, total)

    pool = ThreadPoolExecutor(_EMBEDDERS)
    try:
        progress("passages", 0, total)
        for batch, done in batches:
            waiting.append((batch, pool.submit(embed, batch), done))
            write_down_to(_IN_FLIGHT)
        write_down_to(0)
    finally:
        pool.shutdown(cancel_futures=True)


def _absolute(paths: Paths) -> list[Path]:
    """With and without their links followed, since a stored path may be either."""
    given = [Path(path).expanduser() for path in paths]
    return [*{form for path in given for form in (path, path.absolute(), path.resolve())}]


def _under(path: str, folders: list[Path]) -> bool:
    return any(map(Path(path).is_relative_to, folders))
