"""A space as one user sees it at one moment, and the caches from which such views are made."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from cachetools import LRUCache

from clew.agent.documents.library import Library
from clew.agent.learning.policy import Policy
from clew.agent.llm.client import Chat, embedder_for
from clew.agent.lookups import has_loose_names, link_live, said_in
from clew.agent.memory.memory import Memory
from clew.agent.models.embedding import Embedder
from clew.agent.neural.models import ActiveModel
from clew.agent.parser.focus import Focus
from clew.agent.parser.linking import link
from clew.agent.parser.mentions import Question
from clew.agent.settings import Settings
from clew.cypher.compiler import Without
from clew.cypher.plan import Plan
from clew.graph_store.beliefs import EVERYONE, PRIORS, Belief
from clew.graph_store.doubts import run_with_doubts
from clew.graph_store.learning import Learning, Snapshot
from clew.graph_store.ledger import owner_of
from clew.graph_store.live.keeper import Keeper
from clew.graph_store.running import Outcome, run
from clew.graph_store.space import Revisions, Space
from clew.graph_store.together import together

if TYPE_CHECKING:
    from clew.agent.neural.rescoring import Rescorer

T = TypeVar("T")
_USERS_CACHED = 64


@dataclass
class View:
    """Everything that is scoped to a user is read through this."""

    settings: Settings
    space: Space
    learning: Learning
    user: str
    snapshot: Snapshot
    focus: Focus | None
    """None in an empty space."""
    policy: Policy
    refuted: tuple[tuple[str, str, str], ...]
    """The facts that the user called wrong, as start key, type and end key."""
    embedder: Embedder
    chat: Chat | None
    has_memories: bool
    rescorer: Rescorer | None = None
    """The space's trained model, if one is on."""
    notice: str | None = None
    """Why one that is on is not used."""
    changes: int = 0
    """For `Space.check_unchanged`."""
    keeper: Keeper | None = None
    """For an attached graph."""
    _outcomes: dict[Plan, Outcome] = field(default_factory=dict)
    _questions: dict[str, Question] = field(default_factory=dict)

    @cached_property
    def memory(self) -> Memory:
        return Memory(self.space, self.user, self.embedder)

    @cached_property
    def library(self) -> Library:
        return Library(self.space, self.embedder)

    def together(self, work: Callable[[View], T]) -> T:
        """All that `work` writes through the view that it is given takes effect, or none of it."""
        return together(self.space, lambda s: work(replace(self, space=s, learning=Learning(s))))

    def link(self, text: str) -> Question | None:
        """The text with what it names in the graph. None where there is no graph."""
        if self.focus is not None and text not in self._questions:
            linking = partial(link_live, keeper=self.keeper) if self.keeper else link
            self._questions[text] = linking(text, self.space, self.focus.stems)
        return self._questions.get(text)

    def look_again(self, is_denial: bool) -> str | None:
        """Before Clew denies something, or takes a near match for it, it searches a graph that is
        too large to search for every question. Returns a warning, or raises `Outdated`."""
        stems, questions = self.focus.stems if self.focus else frozenset(), self._questions
        if self.keeper and (
            is_denial or any(has_loose_names(x, stems) for x in questions.values())
        ):
            return self.keeper.search(said_in(questions, stems))
        return None

    def own_policy(self) -> Policy:
        """A copy that may be changed."""
        return Policy(self.snapshot.lessons_for(self.user))

    @cached_property
    def without(self) -> Without:
        keys = {key for start, _, end in self.refuted for key in (start, end)}
        nodes = {node.key: node for node in self.space.nodes.resolve(keys)}
        return tuple(
            (nodes[start], type, nodes[end])
            for start, type, end in self.refuted
            if start in nodes and end in nodes
        )

    def run(self, plan: Plan) -> Outcome:
        """Readings that share a sub-question share its query."""
        if plan not in self._outcomes:
            limit, seconds = self.settings.max_answers, self.settings.query_seconds
            running = partial(run, plan=plan, without=self.without, limit=limit, timeout=seconds)
            self._outcomes[plan] = run_with_doubts(self.space, plan, running)
        return self._outcomes[plan]


class _Derived(NamedTuple):
    """What is made of the space's lessons and one user's, with the lessons it was made of."""

    shared: object
    own: object
    policy: Policy
    refuted: tuple[tuple[str, str, str], ...]


class Knowledge:
    """Thread-safe."""

    def __init__(self, settings: Settings, space: Space, chat: Chat | None = None) -> None:
        self.settings, self.space, self.learning = settings, space, Learning(space)
        self.chat, self.embedder = chat, embedder_for(settings)
        self._lock, self._model = threading.Lock(), ActiveModel(space)
        self.keeper = Keeper(space, settings.community_size, settings.query_seconds)
        self._focus: tuple[int, Focus | None] = 0, None
        self._users: LRUCache[str, _Derived] = LRUCache(_USERS_CACHED)

    def refresh(self, owner: str = "") -> Revisions:
        revisions = self.space.refresh(owner=owner)
        if self.space.is_outdated:
            from clew.graph_store.resurveying import upgrade

            upgrade(self.space, self.settings.community_size, self.space.progress)
            return self.space.refresh(owner=owner)
        return revisions

    def keep_up(self, *, lazily: bool = False) -> Space:
        """The space, with the catalog of an attached graph as fresh as is quick to make it.
        `lazily`, one that was not attached when last seen costs no query."""
        if not lazily or self.space.source == "attached":
            self.refresh()
            self.keeper.keep_up()
        return self.space

    def view(self, user: str) -> View:
        revisions = self.refresh(owner_of(self.space.name, user))
        snapshot, catalog = self.learning.snapshot(revisions), self.space.catalog
        with self._lock:
            if self._focus[0] != revisions.graph:
                self._focus = revisions.graph, Focus(catalog) if catalog.labels else None
            focus, derived = self._focus[1], self._derived(snapshot, user)
        view = View(
            self.settings,
            self.space,
            self.learning,
            user,
            snapshot,
            focus,
            derived.policy,
            derived.refuted,
            self.embedder,
            self.chat,
            revisions.told,
            changes=revisions.changes,
            keeper=self.keeper if self.space.source == "attached" else None,
        )
        view.rescorer, view.notice = self._model.for_turn(view)
        return view

    def _derived(self, snapshot: Snapshot, user: str) -> _Derived:
        shared, own = snapshot.lessons.get(EVERYONE), snapshot.lessons.get(user)
        derived = self._users.get(user)
        if derived is None or derived.shared is not shared or derived.own is not own:
            beliefs = snapshot.lessons_for(user)
            derived = self._users[user] = _Derived(shared, own, Policy(beliefs), _refuted(beliefs))
        return derived


def _refuted(beliefs: list[Belief]) -> tuple[tuple[str, str, str], ...]:
    wrong = (b for b in beliefs if b.kind == "fact" and PRIORS["fact"] + b.weight < 0)
    return tuple(sorted(tuple(json.loads(belief.object)) for belief in wrong))
