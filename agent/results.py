"""What a turn returns."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, JsonValue

Status = Literal["answered", "clarify", "unknown", "noted"]
Fate = Literal["chosen", "agrees", "offered", "outscored", "empty", "pruned"]
Ambiguity = Literal["referential", "semantic", "pragmatic"]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Answer(_Frozen):
    name: str
    key: str | None = None
    labels: tuple[str, ...] = ()


class Fact(_Frozen):
    id: str
    """For feedback on this fact."""
    start: Answer
    type: str
    end: Answer
    properties: dict[str, JsonValue] = {}
    confidence: float
    source: str


class Value(_Frozen):
    """A property that was read, or a figure that was worked out, for a node."""

    node: Answer
    property: str
    value: JsonValue


class Evidence(_Frozen):
    """What stands behind one answer. Facts run from the named nodes towards it."""

    answer: str
    facts: tuple[Fact, ...] = ()
    values: tuple[Value, ...] = ()


class Interpretation(_Frozen):
    number: int
    """For feedback on this reading."""
    text: str
    probability: float
    fate: Fate
    answers: tuple[str, ...] = ()
    """The first few, if the reading was run."""
    reason: str = ""
    """What it takes from earlier turns, or why it is likely."""
    ambiguity: Ambiguity | None = None
    """How it differs from its rivals: in what is meant, in a word's sense, or in the intent."""


class SelectedCommunity(_Frozen):
    id: int
    score: float
    description: str
    why: str


class Step(_Frozen):
    """One entry of the trace. A step of `explore` is a sub-question, its query and the result."""

    stage: str
    thought: str
    action: str = ""
    observation: str = ""
    reading: int | None = None
    results: int | None = None
    duplicates: int | None = None
    ms: float | None = None


class Passage(_Frozen):
    """A piece of a document, or a remembered turn."""

    id: str
    text: str = ""
    title: str = ""
    source: str = ""
    """Its file, or its conversation."""
    page: int | None = None
    lines: tuple[int, int] | None = None
    speaker: str | None = None
    at: datetime | None = None
    score: float = 0.0
    cited: bool = False
    """Whether the answer rests on it."""


class Usage(_Frozen):
    ms: float = 0.0
    db_queries: int = 0
    llm_calls: int = 0
    tokens: int = 0


class Result(_Frozen):
    turn: str
    question: str
    conversation: str
    at: datetime
    status: Status
    text: str
    answers: tuple[Answer, ...] = ()
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[JsonValue, ...], ...] = ()
    truncated: bool = False
    inferred: bool = False
    """The graph does not hold the answer: it was predicted."""
    warnings: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    confidence: float = 0.0
    evidence: tuple[Evidence, ...] = ()
    passages: tuple[Passage, ...] = ()
    cypher: str | None = None
    interpretations: tuple[Interpretation, ...] = ()
    communities: tuple[SelectedCommunity, ...] = ()
    steps: tuple[Step, ...] = ()
    usage: Usage = Usage()


class TurnEvent(_Frozen):
    """Something that happens while a turn is taken. It has the field that its kind names."""

    kind: Literal["step", "interpretations", "text", "result"]
    step: Step | None = None
    interpretations: tuple[Interpretation, ...] = ()
    text: str = ""
    """A piece of the reply that a chat model is writing."""
    result: Result | None = None
