"""The actions from which a plan is built, numbered as the parser's decoder numbers them.

An action is a keyword, or points at an item of the input: a word, a mention or a schema element.
Each item has three numbers, since a pattern can be followed out, in, or both ways.
"""

from collections.abc import Sequence
from typing import NamedTuple

from clew.agent.parser.mentions import Mention, Question
from clew.agent.parser.schema import Hop, Schema

KEYWORDS = (
    *("none", "show", "group", "ask", "path", "flow", "labels", "types", "schema", "keys"),
    *("from", "where", "end", "also", "here", "all", "optional", "repeat", "or itself", "up to"),
    *("count", "sum", "avg", "min", "max", "median", "share", "only", "at", "of", "today"),
    *("+", "-", "*", "/", "percent", "length", "distance", "minutes", "hours", "days", "years"),
    *("year", "quarter", "month", "week", "day", "weekday", "hour"),
    *("not", "isnt", "or", "and", "is", "same", "other", "top", "bottom", "up", "down", "per"),
    *("=", "<>", "<", "<=", ">", ">=", "between", "contains", "starts", "ends"),
    *("present", "missing", "true", "false", "zero", "one", "two", "several", "mean", "nested"),
    "any",
)
KEYWORD = {keyword: action for action, keyword in enumerate(KEYWORDS)}
WAYS = ("out", "in", "both")


class Pointed(NamedTuple):
    """A schema element by its title. For a hop, `way` is its direction."""

    title: str
    way: str = "out"


Token = str | Pointed | Mention
"""An action, apart from any numbering. A mention that is no item stands for its first word."""


def pointer(item: int, way: int = 0) -> int:
    return len(KEYWORDS) + len(WAYS) * item + way


class Actions:
    """The actions that one question and one schema allow."""

    def __init__(self, question: Question, schema: Schema, kept: Sequence[int]) -> None:
        self.question, self.schema = question, schema
        self.first_element = len(kept) + len(question.mentions)
        self.size = pointer(self.first_element + len(schema.elements))
        self.words = {pointer(item): index for item, index in enumerate(kept)}
        self.mentions: dict[int, Mention] = {
            pointer(item): mention for item, mention in enumerate(question.mentions, len(kept))
        }
        self.elements = {self.element(index): index for index in range(len(schema.elements))}
        self.hops = {
            label: {self.hop(hop): hop for hop in hops} for label, hops in schema.hops.items()
        }

    def element(self, index: int) -> int:
        return pointer(self.first_element + index)

    def hop(self, hop: Hop) -> int:
        return pointer(self.first_element + hop.pattern, WAYS.index(hop.direction))

    def number(self, token: Token) -> int | None:
        """None where this question and schema have no such action."""
        if isinstance(token, str):
            return KEYWORD[token]
        if isinstance(token, Pointed):
            index = self.schema.titled.get(token.title)
            return None if index is None else self.element(index) + WAYS.index(token.way)
        own = (action for action, mention in self.mentions.items() if mention == token)
        word = (action for action, index in self.words.items() if index == token.start)
        return next(own, None) or (next(word, None) if token.kind == "quoted" else None)
