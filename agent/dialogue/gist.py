"""What is kept of a turn for those that follow it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import TypeAdapter

from clew.agent.dialogue.paraphrases import Group, Paraphrase, Pin
from clew.agent.english.referents import DECAY, WINDOW, Referent

MOST_REFERENTS = 200
"""A follow-up can point to an answer of this many nodes. A larger one is asked for again."""


@dataclass(frozen=True)
class Gist:
    kind: Literal["question", "statement", "aside"] = "aside"
    text: str = ""
    """The message in words that stand alone."""
    referents: tuple[Referent, ...] = ()
    pins: tuple[Pin, ...] = ()
    among: Group = ()
    without: Group = ()
    """These three are its paraphrase's."""
    told: tuple[str, ...] = ()
    """The ids of the told facts and the turns on which the reply rests."""
    partial: bool = False
    """Whether there were more answers than are listed."""
    of_a_set: bool = False
    """Whether it listed, counted or tested for a set of nodes, which can be asked for again."""
    recount: Literal["count", "list"] | None = None
    shape: tuple[str, ...] = ()
    """Of the plan that answered it."""
    plan: str = ""
    earlier: str = ""
    """The plan by which it was read, and the one that it changed, as `following` stores them."""
    unsettled: bool = False
    """Whether Clew asked what the message meant."""

    @property
    def paraphrase(self) -> Paraphrase:
        return Paraphrase(
            self.text,
            pins=self.pins,
            among=self.among,
            without=self.without,
            recount=self.recount,
            earlier=self.earlier,
        )

    def to_json(self) -> str:
        return _GIST.dump_json(self, exclude_defaults=True).decode()

    @property
    def answers(self) -> tuple[Referent, ...]:
        return tuple(each for each in self.referents if each.role == "answer")

    @property
    def named(self) -> tuple[Referent, ...]:
        return tuple(each for each in self.referents if each.role == "named")


_GIST = TypeAdapter(Gist)


@dataclass(frozen=True)
class Before:
    """A turn of the recency window."""

    turn: str
    gist: Gist
    weight: float


def read_gist(stored: str | None, question: str) -> Gist:
    """A turn stored in format 1 has no gist."""
    return _GIST.validate_json(stored) if stored else Gist("question", question)


def window_of(turns: Sequence[tuple[str, Gist]]) -> tuple[Before, ...]:
    """From turns, newest first. Asides neither count nor age the others."""
    kept = [(turn, gist) for turn, gist in turns if gist.kind != "aside"][:WINDOW]
    return tuple(Before(turn, gist, DECAY**age) for age, (turn, gist) in enumerate(kept))
