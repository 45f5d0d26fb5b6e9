"""A space's documents: the one way in to them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from clew.agent.documents.findings import DocumentReport, Findings, Flow, Hit, Mode, Overview, Theme
from clew.agent.models.embedding import Embedder
from clew.graph_store.progress import Progress, silent
from clew.graph_store.sources import Document
from clew.graph_store.space import Space


class Library:
    """Cheap to make and thread-safe. It reads the space as of its last `refresh`."""

    def __init__(self, space: Space, embedder: Embedder) -> None:
        self.space, self.embedder = space, embedder

    def load(
        self,
        documents: Iterable[Document],
        roots: Iterable[str | Path] = (),
        *,
        replace: bool = False,
        progress: Progress = silent,
        keep: Iterable[str | Path] = (),
    ) -> DocumentReport:
        """Store what changed. A stored document that was not given goes if it lies under one of
        `roots`, or with `replace` wherever it lies, unless it is in or under `keep`.

        `keep` is read after `documents` is exhausted, so a reader may fill it as it goes.
        """
        from clew.agent.documents.loading import load

        return load(self.space, self.embedder, documents, roots, replace, keep, progress)

    def embed_again(self, progress: Progress = silent) -> int:
        """Give every passage and remembered statement this embedder's vector; how many."""
        from clew.agent.documents.vectors import embed_again

        return embed_again(self.space, self.embedder, progress)

    def add_facts(self, passage: str, facts: Iterable[tuple[str, str, str, str]]) -> None:
        """Set the subject, relation, object and quote of each fact in the passage of this key."""
        from clew.agent.documents.loading import add_facts

        add_facts(self.space, passage, facts)

    def passages(self, keys: Sequence[str]) -> tuple[Hit, ...]:
        from clew.agent.documents.hits import fetch

        return tuple(fetch(self.space, keys).values())

    def section(self, hit: Hit, words: str) -> tuple[Hit, ...]:
        """The passages under the same heading of the same document that hold these words."""
        from clew.graph_store.documents.finder import Finder

        return self.passages(Finder(self.space).section(hit.key, words))

    def size(self) -> tuple[int, int]:
        """How many documents, and how many passages."""
        return self.space.documents, self.space.passages

    def search(self, text: str, limit: int = 10, *, mode: Mode = "graph") -> Findings:
        """The modes `text` and `vector` use one index alone."""
        from clew.agent.documents.searching import search

        return search(self.space, self.embedder, text, limit, mode)

    def flow(self, text: str) -> Flow | None:
        """The way through the code, if the question asks for one and there is one."""
        from clew.agent.documents.flows import flow

        return flow(self.space, self.embedder, text) if self.space.passages else None

    def overview(self, text: str) -> Overview | None:
        """The themes, if the question is about the space as a whole."""
        from clew.agent.documents.overviews import overview

        return overview(self.space, self.embedder, text)

    def set_summary(self, theme: Theme, summary: str) -> None:
        """Keep a written summary of a community, until the community changes."""
        from clew.graph_store.documents.themes import Themes

        Themes(self.space).set_summary(theme.source, theme.id, summary)
