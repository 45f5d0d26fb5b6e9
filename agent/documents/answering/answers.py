"""An answer from text, and the candidates that it is chosen from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from clew.agent.documents.findings import Findings, Hit
from clew.agent.results import Step

Search = Callable[[str], Findings]
STAGE = "read"
SURE = 6.0
"""The score of a lead that leaves no need to look further."""


@dataclass(frozen=True)
class TextAnswer:
    names: tuple[str, ...]
    """Words of a passage, one of the question's own options, `yes` or `no`; or a list's items."""
    text: str
    """The reply: the answer, and the words around it with their citations."""
    confidence: float
    hits: tuple[Hit, ...]
    """The passages that it rests on. A later hop may cite one that the first search missed."""
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Lead:
    """A candidate answer to a question or a sub-question."""

    text: str
    score: float
    """On the reader's scale: about 10 where the text plainly says so, below 0 where in doubt."""
    hits: tuple[Hit, ...] = ()
    steps: tuple[Step, ...] = ()


def concluded(text: str, score: float, grounds: Sequence[Lead], thought: str) -> Lead:
    """What follows from other leads, with their passages and steps."""
    hits = tuple(hit for lead in grounds for hit in lead.hits)
    steps = [step for lead in grounds for step in lead.steps]
    return Lead(text, score, hits, (*steps, Step(stage=STAGE, thought=thought, observation=text)))
