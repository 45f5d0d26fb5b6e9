"""What the nodes of the workflow hand each other."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, ConfigDict, InstanceOf

from clew.agent.dialogue.choices import Pending
from clew.agent.dialogue.gist import Before, Gist
from clew.agent.dialogue.message import Message
from clew.agent.dialogue.paraphrases import Paraphrase
from clew.agent.documents.findings import Hit
from clew.agent.interpreting import Candidate
from clew.agent.knowledge import View
from clew.agent.llm.client import Session
from clew.agent.llm.queries import Query
from clew.agent.memory.listening import Hearing
from clew.agent.memory.results import Reading, Recollection
from clew.agent.results import Result, SelectedCommunity, Step, TurnEvent
from clew.agent.workflow.scheduling import Solution
from clew.graph_store.beliefs import Belief
from clew.graph_store.connection import Tally
from clew.graph_store.running import Outcome
from clew.graph_store.turns import Conversation

Update = dict[str, object]
Listener = Callable[[TurnEvent], None]


@dataclass(frozen=True)
class Context:
    """What a turn works with. It travels beside the state."""

    view: View
    conversation: Conversation
    session: Session | None
    """The chat model, with this turn's budget."""
    listener: Listener | None
    tally: Tally
    began: float
    now: datetime


@dataclass(frozen=True)
class Branch:
    """A reading, by its index among the candidates, and how far it has been run."""

    index: int
    solution: Solution

    @property
    def outcome(self) -> Outcome:
        return self.solution.outcome or Outcome()

    @property
    def finished(self) -> bool:
        return self.solution.finished


@dataclass(frozen=True)
class Task:
    """What `explore` is sent: a branch to take one step further, or to its end."""

    branch: Branch
    to_the_end: bool


@dataclass(frozen=True)
class Standing:
    """Where the readings stand after the branches that have run."""

    probabilities: tuple[float, ...]
    """For each candidate."""
    groups: tuple[tuple[int, ...], ...]
    """The readings whose result is known, by result; the likeliest of each come first."""
    is_hollow: bool = False
    """Whether the leading result is a count of 0, or a "no"."""
    certainty: float | None = None
    """The probability that it is right, where a chat model's reading leads."""

    @property
    def leaders(self) -> tuple[int, ...]:
        return self.groups[0]

    @property
    def share(self) -> float:
        return self.share_of(self.leaders)

    def share_of(self, group: tuple[int, ...]) -> float:
        return sum(self.probabilities[index] for index in group)


@dataclass(frozen=True)
class Perusal:
    """What the documents had to say."""

    hits: tuple[Hit, ...] = ()
    answers: tuple[str, ...] = ()
    text: str = ""
    confidence: float = 0.0
    cited: tuple[str, ...] = ()
    """The keys of the hits that the answers rest on."""
    communities: tuple[SelectedCommunity, ...] = ()
    is_overview: bool = False


def _advanced(branches: list[Branch], newer: list[Branch]) -> list[Branch]:
    return list({branch.index: branch for branch in branches + newer}.values())


class State(BaseModel):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    turn: str
    text: str
    conversation: str
    learn: bool
    erase: bool = True
    multi_hop: bool | None
    asking: str | None = None
    """A `Pending`, as JSON, where the turn ends by asking. Only the fields up to here are ever
    checkpointed."""

    choice: InstanceOf[Pending] | None = None
    """Where the text answers a clarifying question: its message, and the options picked."""
    message: InstanceOf[Message] | None = None
    window: tuple[InstanceOf[Before], ...] = ()
    has_memories: bool = False
    paraphrases: tuple[InstanceOf[Paraphrase], ...] = ()
    following: InstanceOf[Paraphrase] | None = None
    """The message as a change to the last turn's plan."""
    dangling: str = ""
    """Words of a question that point to nothing that was spoken of."""
    hearing: InstanceOf[Hearing] | None = None
    """What the memory's model made of the message, if it might concern the memory."""
    readings: tuple[InstanceOf[Reading], ...] = ()
    """Of what the message states, likeliest first."""
    stated: InstanceOf[Reading] | None = None
    """The one that is sure enough to keep."""
    recollection: InstanceOf[Recollection] | None = None
    candidates: tuple[InstanceOf[Candidate], ...] = ()
    """In the order in which they are numbered, from 1."""
    leanings: tuple[float, ...] = ()
    """What routing adds to each candidate's score."""
    communities: tuple[SelectedCommunity, ...] = ()
    chosen: tuple[int, ...] = ()
    """The candidates to explore next."""
    tasks: tuple[InstanceOf[Task], ...] = ()
    branches: Annotated[list[InstanceOf[Branch]], _advanced] = []
    standing: InstanceOf[Standing] | None = None
    perusal: InstanceOf[Perusal] | None = None
    queried: InstanceOf[Query] | None = None
    """A query of the chat model's that no plan can say, if it gives the answer."""
    facts: tuple[InstanceOf[Belief], ...] = ()
    """The user's record of each fact in the evidence."""
    steps: Annotated[list[Step], operator.add] = []
    warnings: Annotated[list[str], operator.add] = []
    changes: Annotated[list[Callable[..., Update]], operator.add] = []
    """No node writes. Each of these is given a view and the last state once the workflow ends, and
    all that they write is one transaction."""
    gist: InstanceOf[Gist] = Gist()
    result: Result | None = None

    @property
    def leading(self) -> Branch | None:
        """The likeliest reading's branch, if it found something in the graph."""
        first = self.standing.leaders[0] if self.standing else None
        return next((b for b in self.branches if b.index == first and not b.outcome.empty), None)


CHECKPOINTED = ("turn", "text", "conversation", "learn", "erase", "multi_hop", "asking")
