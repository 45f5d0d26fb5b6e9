"""A space as one user sees it at one moment, and the caches from which such views are made."""

import json
import threading
from dataclasses import dataclass, field
from functools import cached_property

from clew.agent.language.focus import Focus
from clew.agent.learning.policy import Policy
from clew.agent.settings import Settings
from clew.cypher.compiler import Without
from clew.cypher.plan import Plan
from clew.graph_store.beliefs import EVERYONE, PRIORS, Belief
from clew.graph_store.learning import Learning, Snapshot
from clew.graph_store.running import Outcome, run
from clew.graph_store.space import Space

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
    _outcomes: dict[Plan, Outcome] = field(default_factory=dict)

    def own_policy(self) -> Policy:
        """A copy that may be changed."""
        return Policy(_visible(self.snapshot, self.user))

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
            self._outcomes[plan] = run(
                self.space,
                plan,
                without=self.without,
                limit=self.settings.max_answers,
                timeout=self.settings.query_seconds,
            )
        return self._outcomes[plan]


class Knowledge:
    """Thread-safe."""

    def __init__(self, settings: Settings, space: Space) -> None:
        self.settings, self.space, self.learning = settings, space, Learning(space)
        self._lock = threading.Lock()
        self._focus: tuple[int, Focus | None] = 0, None
        self._lessons: object = None
        self._users: dict[str, tuple[Policy, tuple[tuple[str, str, str], ...]]] = {}

    def view(self, user: str) -> View:
        revisions = self.space.refresh()
        snapshot, catalog = self.learning.snapshot(revisions), self.space.catalog
        with self._lock:
            if self._focus[0] != revisions.graph:
                self._focus = revisions.graph, Focus(catalog) if catalog.labels else None
            if self._lessons is not snapshot.lessons or len(self._users) > _USERS_CACHED:
                self._lessons, self._users = snapshot.lessons, {}
            if user not in self._users:
                beliefs = _visible(snapshot, user)
                self._users[user] = Policy(beliefs), _refuted(beliefs)
            focus, own = self._focus[1], self._users[user]
        return View(self.settings, self.space, self.learning, user, snapshot, focus, *own)


def _visible(snapshot: Snapshot, user: str) -> list[Belief]:
    return [belief for belief in snapshot.beliefs.values() if belief.user in (user, EVERYONE)]


def _refuted(beliefs: list[Belief]) -> tuple[tuple[str, str, str], ...]:
    wrong = (b for b in beliefs if b.kind == "fact" and PRIORS["fact"] + b.weight < 0)
    return tuple(sorted(tuple(json.loads(belief.object)) for belief in wrong))
