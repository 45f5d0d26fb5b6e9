"""`Agent`: Clew's one way in from Python. The command line calls nothing else."""

from __future__ import annotations

import threading
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from clew.agent.connecting import note_attached, note_dropped, open_store
from clew.agent.english import analyse
from clew.agent.forgetting import Forgetting, Forgotten
from clew.agent.interpreting import checked, tidied
from clew.agent.judging import judge
from clew.agent.knowledge import Knowledge, View
from clew.agent.learning.teaching import Example, Taught, teach
from clew.agent.learning.verdicts import Feedback
from clew.agent.llm.client import chat_for
from clew.agent.neural.models import TrainedModel, models_of
from clew.agent.results import Fact, Result, TurnEvent
from clew.agent.settings import read_settings
from clew.cypher.catalog import Catalog
from clew.graph_store.beliefs import EVERYONE, LABELS, Belief, Kind
from clew.graph_store.communities import Community
from clew.graph_store.errors import UserError
from clew.graph_store.evidence import properties_of
from clew.graph_store.excluded import read_visible
from clew.graph_store.folding import fold
from clew.graph_store.learning import Event, new_id
from clew.graph_store.progress import Progress, silent
from clew.graph_store.space import Stats
from clew.graph_store.store import SpaceInfo, Store
from clew.graph_store.told import Told
from clew.graph_store.trained import use_model
from clew.graph_store.turns import find_turn, latest_turns

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from clew.agent.loading import Loaded
    from clew.agent.readers.nodelink import NetworkGraph
    from clew.agent.readers.preview import Preview
    from clew.agent.sources import Source
    from clew.graph_store.attaching import AttachReport
    from clew.graph_store.backup.file import Backup
    from clew.graph_store.connection import Driver

MAX_LABEL = 200
"""The longest user name, id, glossary phrase or meaning."""
_MOST_LISTED = 10**9


class Agent:
    """Answers questions about one space's graph. Thread-safe.

    Keyword arguments are settings, such as `space`, `user` or `neo4j_uri`; those not given come
    from the environment and the settings file. Nothing connects or starts before it is needed.
    `progress` is told how downloads, loads and teaching are getting on. A Neo4j `driver` or a
    LangChain `chat_model` of your own takes the place of the one in the settings.
    """

    def __init__(
        self,
        *,
        progress: Progress = silent,
        driver: Driver | None = None,
        chat_model: BaseChatModel | None = None,
        **settings: Any,
    ) -> None:
        self._driver, self._chat_model = driver, chat_model
        self.settings = read_settings(**settings)
        self._progress = progress
        self._lock = threading.RLock()
        self._opened: Store | None = None
        self._known: Knowledge | None = None

    def ask(
        self,
        text: str,
        *,
        conversation: str | None = None,
        user: str | None = None,
        learn: bool = True,
        erase: bool = True,
        multi_hop: bool | None = None,
        on_event: Callable[[TurnEvent], None] | None = None,
    ) -> Result:
        """One turn: a question, a statement, a verdict, or the reply to a clarifying question.

        `multi_hop=False` runs each reading as a single query, never in steps. With `erase=False`
        the turn can add to the memory but not take from it. `on_event` is told of each step.
        """
        from clew.agent.workflow.state import State
        from clew.agent.workflow.turn import take_turn

        turn = new_id()
        conversation = _short("A conversation's id", conversation or turn)
        state = State(
            turn=turn,
            text=tidied(text),
            conversation=conversation,
            learn=learn,
            erase=erase,
            multi_hop=multi_hop,
        )
        self._knowledge.keep_up(lazily=True)
        return take_turn(self._knowledge, self._user(user), state, on_event)

    def stream(self, text: str, **options: Any) -> Iterator[TurnEvent]:
        """The events of `ask`, which takes the options, as they happen. The last has the result."""
        from clew.agent.streaming import stream

        return stream(partial(self.ask, text, **options))

    async def aask(self, text: str, **options: Any) -> Result:
        """`ask`, on another thread."""
        from asyncio import to_thread

        return await to_thread(self.ask, text, **options)

    def astream(self, text: str, **options: Any) -> AsyncIterator[TurnEvent]:
        """`stream`, for `async for`."""
        from clew.agent.streaming import astream

        return astream(partial(self.ask, text, **options))

    def feedback(
        self,
        turn: str,
        *,
        right: bool | None = None,
        answers: Sequence[str] | None = None,
        reading: int | None = None,
        fact: str | None = None,
        user: str | None = None,
    ) -> Feedback:
        """One verdict on a turn: right or wrong, the right answers (or some of them), the number of
        the right reading, or the id of a wrong fact in its evidence. It teaches this user alone."""
        if sum(each is not None for each in (right, answers, reading, fact)) != 1:
            raise UserError("Give one verdict: right, wrong, the answers, a reading or a fact.")
        turn, names = _short("A turn's id", turn), None if answers is None else _names(answers)
        verdict = partial(judge, id=turn, right=right, answers=names, reading=reading, fact=fact)
        # Or a verdict sent twice at once would count twice.
        with self._knowledge.space.locked_for(self._user(user)):
            return self._knowledge.view(self._user(user)).together(verdict)

    def memories(self, *, limit: int = 50, user: str | None = None) -> list[Told]:
        """The facts that the user has told, newest first, with those that no longer hold."""
        return self._knowledge.view(self._user(user)).memory.facts(_limit(limit))

    def forget(
        self,
        about: str | None = None,
        *,
        fact: str | None = None,
        turn: str | None = None,
        conversation: str | None = None,
        everything: bool = False,
        user: str | None = None,
    ) -> Forgotten:
        """Remove for good the facts and messages that some words describe ("where I live"), one
        fact, one turn, one conversation, or all that this space holds of the user."""
        if sum(each is not None for each in (about, fact, turn, conversation)) + everything != 1:
            raise UserError(
                "Say one thing to forget: some words, a fact, a turn, a conversation or everything."
            )

        def forget(view: View) -> Forgotten:
            forgetting = Forgetting(view)
            if about is not None:
                analysis = analyse(tidied(about))
                return forgetting.about(analysis, 0, len(analysis.tokens))
            if fact is not None:
                return forgetting.fact(_short("A fact's id", fact))
            if turn is not None:
                return forgetting.retract(_short("A turn's id", turn))
            if conversation is not None:
                return forgetting.conversation(_short("A conversation's id", conversation))
            return forgetting.user()

        return self._knowledge.view(self._user(user)).together(forget)

    def teach(self, examples: Iterable[Example]) -> Taught:
        """Learn, for everyone in the space, from questions with their Cypher or answers."""
        tidy = [
            Example(checked(x.question), None if x.answers is None else _names(x.answers), x.cypher)
            for x in examples
        ]
        view = self._knowledge.view(EVERYONE)
        if view.focus is None:
            raise UserError("This space holds no graph to teach about. Load or attach one first.")
        return teach(tidy, view, self._progress)

    def train(
        self, *, engines: Sequence[str] | None = None, epochs: int | None = None, seed: int = 0
    ) -> TrainedModel:
        """Train the neural layer, for everyone in the space, on what was taught, on this user's
        feedback and on generated questions. It is switched on if it beats the current model."""
        from clew.agent.neural.training import train

        names = None if engines is None else _names(engines)
        return train(self._knowledge.view(self.settings.user), names, epochs, seed, self._progress)

    def models(self) -> list[TrainedModel]:
        return models_of(self._knowledge.space)

    def use_model(self, version: int | None) -> None:
        """Switch to one of `models`, or to none."""
        use_model(self._knowledge.space, version)

    def history(
        self, *, conversation: str | None = None, limit: int = 20, user: str | None = None
    ) -> list[Result]:
        """The user's latest turns, oldest first."""
        if conversation is not None:
            _short("A conversation's id", conversation)
        turns = latest_turns(self._knowledge.space, self._user(user), conversation, _limit(limit))
        return [Result.model_validate_json(turn.result) for turn in reversed(turns)]

    def turn(self, id: str, *, user: str | None = None) -> Result:
        return Result.model_validate_json(
            find_turn(self._knowledge.space, self._user(user), _short("A turn's id", id)).result
        )

    def events(
        self, *, limit: int = 20, wins: bool = False, user: str | None = None
    ) -> list[Event]:
        """What changed a confidence, newest first. `wins` adds the turns that were merely won."""
        return self._knowledge.learning.events(self._user(user), _limit(limit), wins=wins)

    def beliefs(self, kind: Kind, *, limit: int = 20, user: str | None = None) -> list[Belief]:
        """The learned confidences of facts, wordings or names, strongest first."""
        if kind not in LABELS:
            raise UserError(f"There is no kind of belief {kind!r}. Kinds: {', '.join(LABELS)}.")
        return self._knowledge.learning.beliefs(kind, self._user(user), _limit(limit))

    def undo(self, event: str, *, user: str | None = None) -> None:
        """Take back what one event changed: one of this user's, or a `teach`."""
        self._knowledge.learning.undo(_short("An event's id", event), self._user(user))

    def schema(self) -> str:
        """The dictionary, with what Clew believes of the graph, as a file to edit."""
        from clew.agent.dictionary.writing import written

        return written(self._knowledge.keep_up(), self.glossary())

    def apply_schema(self, path: str | Path) -> bool:
        """Make such a file the dictionary; whether that changed it. A mistake changes nothing."""
        from clew.agent.dictionary.applying import apply

        return apply(self._knowledge, Path(path), self._progress)

    def draft_schema(self) -> tuple[int, list[str]]:
        """Have the chat model write the missing descriptions; how many, and any warnings."""
        from clew.agent.dictionary.drafting import draft

        return draft(self._knowledge, self._progress)

    def glossary(self) -> dict[str, str]:
        return dict(self._knowledge.view(EVERYONE).snapshot.terms)

    def define(self, phrase: str, meaning: str | None) -> None:
        """Read a phrase as a label, type, property, name or other words. None removes the term."""
        for what, text in (("A glossary phrase", phrase), ("A meaning", meaning)):
            if text is not None and not fold(_short(what, text)):
                raise UserError(f"{what} needs a letter or a digit.")
        self._knowledge.learning.define(phrase.strip(), meaning and meaning.strip())

    def suggest(self, count: int = 6) -> list[str]:
        """Questions that Clew reads rightly and can answer on this graph."""
        from clew.agent.suggesting import suggestions

        view = self._knowledge.view(self.settings.user)
        of_documents = ["What are the main themes?"] if view.space.passages else []
        return [*of_documents, *suggestions(view, count)][:count]

    def warm_up(self) -> None:
        """Have Neo4j plan the commonest queries on a small graph now, not at their first use."""
        from clew.graph_store.rehearsing import rehearse

        rehearse(self._knowledge.space, self._progress)

    def load(
        self,
        *paths: str | Path | NetworkGraph,
        replace: bool = False,
        allow_shared: bool = False,
        uploaded_by: str | None = None,
    ) -> Loaded:
        """Add graph files, documents, folders of either, and NetworkX graphs to the space.

        With `replace`, graph files replace its graph, and documents its documents. A file that
        `export` wrote is restored; with `replace`, in the place of all that the space holds.
        Files that are `uploaded_by` a user are known by that user and their names, not their paths.
        """
        from clew.agent.loading import load

        if not paths:
            raise UserError("Give at least one file to load.")
        uploader = uploaded_by and self._user(uploaded_by)
        report = load(self._knowledge, paths, replace, allow_shared, uploader, self._progress)
        if report.restored and report.restored.source == "attached":
            note_attached(self.settings, self._store)
        return report

    def sources(self) -> list[Source]:
        """The files that the space holds."""
        from clew.agent.sources import sources_of

        return sources_of(self._knowledge.space)

    def remove_source(self, name: str, *, uploaded_by: str | None = None) -> Loaded:
        """Take out a file, or a folder's files, with all that it gave and the turns that show it.
        With `uploaded_by`, only one that this user uploaded."""
        from clew.agent.sources import remove_source

        return remove_source(self._knowledge, name, uploaded_by, self._progress)

    def preview(self, *paths: str | Path | NetworkGraph) -> Preview:
        """How `load` would read these. It writes nothing and needs no server."""
        from clew.agent.readers.preview import preview

        if not paths:
            raise UserError("Give at least one file to preview.")
        return preview(paths)

    def export(self, path: str | Path, *, overwrite: bool = False) -> Backup:
        """Write the whole space, with every user's memory and learning, for `load` to restore."""
        from clew.graph_store.backup.exporting import export

        return export(self._knowledge.space, Path(path), overwrite, self._progress)

    def embed(self) -> int:
        """Give the passages and remembered turns vectors from the embedder now set; how many."""
        return self._knowledge.view(self.settings.user).library.embed_again(self._progress)

    def attach(
        self,
        *,
        names: Mapping[str, Sequence[str]] | None = None,
        keys: Mapping[str, str] | None = None,
        exclude_labels: Iterable[str] = (),
        exclude_properties: Iterable[str] = (),
        reset: bool = False,
    ) -> AttachReport:
        """Adopt the graph that the database holds. Options add to earlier ones unless `reset`."""
        from clew.agent.excluding import scrub
        from clew.graph_store.attaching import attach

        note_attached(self.settings, self._store)
        report = attach(
            self._knowledge.space,
            names=names,
            keys=keys,
            exclude_labels=exclude_labels,
            exclude_properties=exclude_properties,
            reset=reset,
            community_size=self.settings.community_size,
            progress=self._progress,
        )
        scrub(self._knowledge.space)
        return report

    def detach(self) -> None:
        """Remove all that Clew added for this attached space, with what it learned."""
        from clew.graph_store.attaching import detach

        self._pause()
        detach(self._knowledge.space)
        note_dropped(self.settings, self._store, self.settings.space)
        self._known = None

    def spaces(self) -> list[SpaceInfo]:
        return self._store.spaces()

    def drop_space(self, name: str) -> None:
        """Remove a space with what was loaded into it and learned on it."""
        self._pause()
        self._store.drop(name)
        note_dropped(self.settings, self._store, name)
        self._known = None

    def stats(self) -> Stats:
        return self._knowledge.keep_up().stats()

    def catalog(self) -> Catalog:
        """The graph's labels, relationship patterns and properties."""
        return self._knowledge.keep_up().catalog

    def neighbours(self, key: str, *, limit: int = 25, user: str | None = None) -> list[Fact]:
        """Up to that many of the facts at a node, with their confidences."""
        from clew.agent.workflow.grounding import facts_around

        return facts_around(self._knowledge.view(self._user(user)), key, _limit(limit))

    def properties(self, *keys: str) -> list[dict[str, Any]]:
        """Of the nodes with these keys, as answers give them."""
        space = self._knowledge.space
        return properties_of(space, space.nodes.resolve(keys))

    def communities(self, *, level: int | None = None, limit: int | None = None) -> list[Community]:
        self._knowledge.space.refresh()
        return self._knowledge.space.communities.list(level, limit and _limit(limit))

    def community(self, id: int) -> Community:
        self._knowledge.space.refresh()
        return self._knowledge.space.communities.show(id)

    def cypher(
        self, query: str, *, records: bool = False, exclusions: bool = False
    ) -> list[dict[str, Any]]:
        """Run a read-only query. It sees the whole database, whatever the space or user; with
        `exclusions`, all but the labels and properties that this space excludes."""
        if exclusions and not records:
            return read_visible(self._knowledge.space, query, self.settings.query_seconds)
        connection = self._store.records if records else self._store.domain
        return connection.read_guarded(query, timeout=self.settings.query_seconds)

    def close(self) -> None:
        """Close the connections. A managed server runs on until it has been idle for a while."""
        with self._lock:
            self._pause()
            if self._opened:
                self._opened.domain.close()
                self._opened.records.close()
            self._opened = self._known = None

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self.close()

    @property
    def _store(self) -> Store:
        with self._lock:
            self._opened = self._opened or open_store(self.settings, self._progress, self._driver)
            return self._opened

    @property
    def _knowledge(self) -> Knowledge:
        with self._lock:
            self._known = self._known or Knowledge(
                self.settings,
                self._store.space(self.settings.space, self._progress),
                chat_for(self.settings, self._chat_model),
            )
            return self._known

    def _pause(self) -> None:
        if self._known:
            self._known.keeper.stop()

    def _user(self, user: str | None) -> str:
        return _short("A user's name", self.settings.user if user is None else user)


def _names(answers: Sequence[str]) -> tuple[str, ...]:
    """A lone string is one answer, not its letters."""
    return (answers,) if isinstance(answers, str) else tuple(map(str, answers))


def _limit(limit: int) -> int:
    if limit < 0:
        raise UserError(f"A limit is 0 or more, not {limit}.")
    return min(limit, _MOST_LISTED)


def _short(what: str, text: str) -> str:
    if not 0 < len(text) <= MAX_LABEL or not text.isprintable():
        raise UserError(f"{what} is 1 to {MAX_LABEL} printable characters.")
    return text
