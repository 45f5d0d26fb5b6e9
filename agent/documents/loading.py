"""Loading documents: only what changed is analysed, embedded and written, all three at once."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from clew.agent.documents.findings import Counts, DocumentReport
from clew.agent.documents.names import Usage, entity_key
from clew.agent.documents.passages import new_passage, placed, readable
from clew.agent.documents.theming import follow
from clew.agent.documents.vectors import check_embedder, dimensions_of
from clew.agent.models.embedding import Embedder
from clew.graph_store.documents.linking import relink
from clew.graph_store.documents.shelf import Batch, Shelf, Vector
from clew.graph_store.profile import digest
from clew.graph_store.progress import Progress
from clew.graph_store.sources import Document
from clew.graph_store.space import Space

_BATCH = 128
_EMBEDDERS = 2
_IN_FLIGHT = 4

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
        space.refresh()
        shelf = Shelf(space)
        dimensions = dimensions_of(embedder)
        if shelf.count_passages():
            check_embedder(space, embedder, dimensions)
        else:
            shelf.drop_vector_index()
            shelf.set_embedder(embedder.name, dimensions)
            shelf.publish(indexed=False)
        entities = shelf.count_entities()
        changes = _Changes(shelf)
        total = sum(len(each.parts) for each in documents) if isinstance(documents, Sized) else None
        gone = _write(shelf, embedder, changes.batches(documents), progress, total)
        gone += changes.remove_missing(None if replace else _absolute(roots), _absolute(keep))
        shelf.create_indexes(dimensions)
        shelf.publish(indexed=True)
        space.refresh()
        progress("communities", 0, 1)
        communities = follow(space)
        progress("communities", 1, 1)
        relink(space)
        shelf.publish(indexed=False)
        space.refresh()
        kept = entities - gone
        return DocumentReport(
            Counts(**changes.documents),
            Counts(**changes.passages),
            Counts(added=shelf.count_entities() - kept, removed=gone, unchanged=kept),
            communities,
            tuple(changes.fresh),
        )


def add_facts(space: Space, passage: str, facts: Iterable[tuple[str, str, str, str]]) -> None:
    """A fact whose subject or object could name nothing, such as "it", is left out."""
    named = [f for f in dict.fromkeys(facts) if entity_key(f[0]) and entity_key(f[2])]
    folded = {name: entity_key(name) for fact in named for name in (fact[0], fact[2])}
    Shelf(space).set_facts(passage, named, folded)


class _Changes:
    """The difference between the documents given and those stored."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._unseen = shelf.documents()
        self._batch = Batch()
        self.documents: Counter[str] = Counter()
        self.passages: Counter[str] = Counter()
        self.fresh: list[str] = []

    def batches(self, documents: Iterable[Document]) -> Iterator[tuple[Batch, int]]:
        """Each with how many passages have been dealt with once it is written."""
        seen: set[str] = set()
        for document in documents:
            if document.path not in seen:
                seen.add(document.path)
                yield from self._compare(document)
        yield self._taken()

    def remove_missing(self, roots: list[Path] | None, keep: list[Path]) -> int:
        """Returns how many entities went too."""
        entities = 0
        for path, stored in self._unseen.items():
            if (roots is None or _under(path, roots)) and not _under(path, keep):
                entities += self._shelf.remove(stored.key, path)
                self.documents["removed"] += 1
                self.passages["removed"] += stored.passages
        return entities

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
        self._batch.begun.append({"key": key, "path": document.path, **described})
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
        self._batch.finished.append((key, content))

    def _taken(self) -> tuple[Batch, int]:
        batch, self._batch = self._batch, Batch()
        return batch, len(self.fresh) + self.passages["unchanged"]


def _write(
    shelf: Shelf,
    embedder: Embedder,
    batches: Iterable[tuple[Batch, int]],
    progress: Progress,
    total: int | None,
) -> int:
    """Batches are written in order, and none after one that failed. Returns the entities gone."""

    def embed(batch: Batch) -> list[Vector]:
        texts = [readable(p.properties["context"], p.properties["text"]) for p in batch.added]
        return list(embedder.embed(texts).tolist()) if texts else []

    waiting: deque[tuple[Batch, Future[list[Vector]], int]] = deque()
    gone = 0

    def write_down_to(left: int) -> None:
        nonlocal gone
        while len(waiting) > left:
            batch, vectors, done = waiting.popleft()
            gone += shelf.write(batch, vectors.result())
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
    return gone


def _absolute(paths: Paths) -> list[Path]:
    """With and without their links followed, since a stored path may be either."""
    given = [Path(path).expanduser() for path in paths]
    return [*{form for path in given for form in (path.absolute(), path.resolve())}]


def _under(path: str, folders: list[Path]) -> bool:
    return any(map(Path(path).is_relative_to, folders))
