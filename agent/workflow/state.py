"""What the nodes of the workflow hand each other."""

import operator
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, ConfigDict, InstanceOf

from clew.agent.interpreting import Candidate
from clew.agent.knowledge import View
from clew.agent.language.mentions import Question
from clew.agent.language.parser import Parser
from clew.agent.results import Result, SelectedCommunity, Step
from clew.agent.workflow.decomposition import SubQuestion
from clew.agent.workflow.scheduling import Solution
from clew.graph_store.beliefs import Belief
from clew.graph_store.connection import Tally
from clew.graph_store.running import Outcome


@dataclass(frozen=True)
class Context:
    """What a turn works with. It travels beside the state."""

    view: View
    tally: Tally
    began: float


@dataclass(frozen=True)
class Task:
    """What one branch is sent: a reading, by its index among the candidates, cut into steps."""

    index: int
    questions: tuple[SubQuestion, ...]


@dataclass(frozen=True)
class Branch:
    index: int
    solution: Solution

    @property
    def outcome(self) -> Outcome:
        return self.solution.outcome or Outcome()


@dataclass(frozen=True)
class Standing:
    """Where the readings stand after the branches that have run."""

    probabilities: tuple[float, ...]
    """For each candidate."""
    leaders: tuple[int, ...]
    """The readings that agree on the likeliest result, best first."""

    @property
    def share(self) -> float:
        return sum(self.probabilities[index] for index in self.leaders)


class State(BaseModel):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    turn: str
    text: str
    conversation: str
    learn: bool
    multi_hop: bool | None

    question: InstanceOf[Question] | None = None
    parser: Parser | None = None
    candidates: tuple[InstanceOf[Candidate], ...] = ()
    """In the order in which they are numbered, from 1."""
    leanings: tuple[float, ...] = ()
    """What routing adds to each candidate's score."""
    communities: tuple[SelectedCommunity, ...] = ()
    chosen: tuple[int, ...] = ()
    """The candidates to explore next."""
    tasks: tuple[InstanceOf[Task], ...] = ()
    branches: Annotated[list[InstanceOf[Branch]], operator.add] = []
    standing: InstanceOf[Standing] | None = None
    facts: tuple[InstanceOf[Belief], ...] = ()
    """The user's record of each fact in the evidence."""
    steps: Annotated[list[Step], operator.add] = []
    warnings: Annotated[list[str], operator.add] = []
    result: Result | None = None


Update = dict[str, object]
