"""Beliefs: the facts, wordings and names to which Clew has attached a confidence."""

import hashlib
import json
import math
from dataclasses import dataclass
from typing import Literal

Kind = Literal["fact", "wording", "name"]
Key = tuple[Kind, str, str, str]

EVERYONE = ""
"""The user of a belief that holds for the whole space."""
LABELS: dict[Kind, str] = {"fact": "ClewFact", "wording": "ClewWording", "name": "ClewAlias"}
PRIORS: dict[Kind, float] = {"fact": math.log(9), "wording": 0.0, "name": 0.0}
"""Log odds where nothing was learned: a fact in the graph is trusted at 0.9."""
WIN = 0.03
MOST_WINS = 10
"""Winning a turn adds `WIN` to the log odds, this many times at most."""


@dataclass(frozen=True)
class Belief:
    """That `subject` means `object`: a phrase a plan, or a mention a node. For a fact, `subject`
    is its key and `object` its ends and type. Also a change to one: the amounts are then added."""

    kind: Kind
    user: str
    subject: str
    object: str
    text: str
    """The same in English."""
    weight: float = 0.0
    """Log odds, from what users said."""
    wins: int = 0

    @property
    def key(self) -> Key:
        return self.kind, self.user, self.subject, self.object

    @property
    def habit(self) -> float:
        return WIN * min(self.wins, MOST_WINS)

    @property
    def confidence(self) -> float:
        return 0.5 + 0.5 * math.tanh((PRIORS[self.kind] + self.weight + self.habit) / 2)

    @property
    def short_id(self) -> str:
        """Tells a fact from the others of a turn, and is easy to type."""
        return hashlib.sha256(self.subject.encode()).hexdigest()[:8]

    def id(self, space: str) -> str:
        return hashlib.sha256(json.dumps([space, *self.key]).encode()).hexdigest()[:24]
