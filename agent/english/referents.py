"""What a conversation has lately spoken of, for later words to point back to."""

from dataclasses import dataclass
from typing import Literal

WINDOW = 10
DECAY = 0.9
"""A turn weighs this much of the one after it."""


@dataclass(frozen=True)
class Referent:
    text: str
    """Words that would stand for it in a sentence of the user's: "my bike", "Oslo"."""
    role: Literal["named", "answer"] = "named"
    person: bool | None = None
    plural: bool = False
    key: str | None = None
    label: str | None = None
    """`key` and `label` are those of a node of the graph."""
    thing: str | None = None
    """The id of a thing that the user told of."""
