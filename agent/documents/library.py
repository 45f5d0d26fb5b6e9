"""A space's documents and one user's remembered turns: the one way in to both."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from clew.agent.documents.findings import DocumentReport, Findings, Flow, Hit, Mode, Overview, Theme
from clew.agent.models.embedding import Embedder
from clew.graph_store.progress import Progress, silent
from clew.graph_store.sources import Document
from clew.graph_store.space import Space


class Library:
    """Cheap to make and thread-safe. It reads the space as of its last `refresh`."""

    def __init__(self, space: Space, user: str, embedder: Embedder) -> None:
        self.space, self.user, self.embedder = space, user, embedder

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

    def size(self) -> tuple[int, int]:
        """How many documents, and how many passages."""
        return self.space.documents, self.space.passages

    def search(self, text: str, limit: int = 10, *, mode: Mode = "graph") -> Findings:
        """Passages and this user's turns. The modes `text` and `vector` use one index alone."""
        from clew.agent.documents.searching import search

        return search(self.space, self.user, self.embedder, text, limit, mode)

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

    def turn_record(self, turn: str, conversation: str, text: str, at: datetime) -> dict[str, Any]:
        """The properties of the `ClewSaid` node that `remember` writes without `embed`."""
        from clew.agent.documents.remembering import record

        return record(self.space, self.user, turn, conversation, text, at)

    def remember(self, turn: str, conversation: str, text: str, at: datetime, embed: bool) -> None:
        """Make one of this user's messages searchable, by its meaning too with `embed`."""
        from clew.agent.documents.remembering import remember

        record = self.turn_record(turn, conversation, text, at)
        remember(self.space, record, self.embedder if embed else None)

    def forget_turns(self, ids: Collection[str]) -> int:
        from clew.graph_store.documents.said import Said

        return Said(self.space, self.user).forget(ids)

    def forget_user(self) -> int:
        from clew.graph_store.documents.said import Said

        return Said(self.space, self.user).forget(None)
