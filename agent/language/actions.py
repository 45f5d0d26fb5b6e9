"""The actions from which a plan is built, numbered as the parser's decoder numbers them.

An action is a keyword, or points at an item of the input: a word, a mention or a schema element.
Each item has three numbers, since a pattern can be followed out, in, or both ways.
"""

from collections.abc import Sequence
from functools import cache

from clew.agent.language.mentions import Mention, Question
from clew.agent.language.schema import Hop, Schema

KEYWORDS = (
    *("none", "list", "ask", "get", "each", "by", "most", "fewest", "path", "flow"),
    *("count", "sum", "avg", "min", "max", "times"),
    *("end", "not", "or", "other", "top", "bottom"),
    *("=", "<", "<=", ">", ">=", "contains", "starts", "ends", "present", "true", "zero", "mean"),
)
KEYWORD = {keyword: action for action, keyword in enumerate(KEYWORDS)}
WAYS = ("out", "in", "both")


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
        self.title = cache(self._title)
        self.labels = {self.element(index): index for index in schema.hops}
        self.hops = {
            label: {self.hop(hop): hop for hop in hops} for label, hops in schema.hops.items()
        }
        self.properties = {
            owner: {self.element(index): index for index in indexes}
            for owner, indexes in schema.properties.items()
        }

    def element(self, index: int) -> int:
        return pointer(self.first_element + index)

    def hop(self, hop: Hop) -> int:
        return pointer(self.first_element + hop.pattern, WAYS.index(hop.direction))

    def _title(self, action: int) -> str:
        """The action in words that hold for any question: which mention it was is left out."""
        if action < len(KEYWORDS):
            return KEYWORDS[action]
        if action in self.words:
            return "@word"
        if mention := self.mentions.get(action):
            return f"@{mention.kind} {mention.label or ''}".strip()
        item, way = divmod(action - len(KEYWORDS), len(WAYS))
        element = self.schema.elements[item - self.first_element]
        return f"{WAYS[way]} {element.title}" if element.second >= 0 else f":{element.title}"
