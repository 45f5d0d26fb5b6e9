"""A question with its plan, from any source."""

from dataclasses import dataclass

from clew.agent.parser.mentions import Question
from clew.agent.parser.tags import Tag
from clew.cypher.plan import Plan


class Unusable(Exception):
    """This drawing of the case does not fit the grammar or the size limits."""


@dataclass(frozen=True)
class Case:
    question: Question
    plan: Plan | None
    """None where the graph cannot answer."""
    earlier: Plan | None = None
    """That of the turn before, for a follow-up."""
    tags: tuple[Tag, ...] = ()
    """One for each word, where the source gives them."""
