"""A clarifying question's options, and which of them a reply picks."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self

from rapidfuzz import fuzz

from clew.agent.english.words import split, stem
from clew.agent.parser.lexicon import lexicon

_ORDINALS = (
    ("1", "one", "first", "1st", "former"),
    ("2", "two", "second", "2nd"),
    ("3", "three", "third", "3rd"),
    ("4", "four", "fourth", "4th"),
    ("5", "five", "fifth", "5th"),
)
_LAST = ("last", "latter")
_IDLE = ("number", "option", "mean", "meant", "sorry", "oh", "one", "thanks", "ok", "yes", "pls")
_ASKS = ("who", "what", "which", "where", "when", "how", "why", "list", "show")
_SYNONYM = 0.55


@dataclass(frozen=True)
class Option:
    text: str
    number: int
    """Of its reading, in the turn that asked."""
    signature: str
    """That by which it is found again when the message is read once more."""
    lasting: bool = False
    """Whether the choice says what the words mean, and not just what they pointed to."""


@dataclass(frozen=True)
class Pending:
    """A question that Clew has asked about a message."""

    turn: str
    message: str
    options: tuple[Option, ...]

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    @classmethod
    def from_json(cls, stored: str) -> Self:
        fields = json.loads(stored)
        return cls(**fields | {"options": tuple(Option(**each) for each in fields["options"])})


def picked(reply: str, options: Sequence[Option]) -> list[Option]:
    """The options that the reply fits best: none for a new topic, several if it does not settle."""
    words = [word for word in split(reply) if word.folded]
    spoken = [word.folded for word in words]
    content = [w.folded for w in words if w.is_content and w.folded not in _IDLE]
    if exact := [each for each in options if each.text.casefold() == reply.casefold()]:
        return exact
    if len(options) == 1 and not content and {*spoken} & {"yes", "ok"} and "not" not in spoken:
        return [*options]
    if len(content) <= 1:
        word = content[0] if content else "one" if spoken == ["one"] else ""
        for option, names in zip(options, _ORDINALS, strict=False):
            if word in names:
                return [option]
        if word in _LAST:
            return [options[-1]]
    if "not" in spoken and len(options) == 2 and spoken.index("not") <= 1:
        refused = picked(" ".join(content), options)
        return [each for each in options if each not in refused] if len(refused) == 1 else []
    if "not" in spoken:
        content = [word for word in content if spoken.index(word) < spoken.index("not")]
    fits = [[_fit(word, option.text) for word in content] for option in options]
    strange = sum(not any(column) for column in zip(*fits, strict=True))
    asks = any(word in _ASKS for word in spoken[:2]) or reply.rstrip().endswith("?")
    if not content or strange >= (1 if asks else max(len(content), 1)) or strange > 3:
        return list(options) if reply.strip(" .").isdigit() else []
    scores = [sum(row) for row in fits]
    return [
        option for option, score in zip(options, scores, strict=True) if score > max(scores) - 0.2
    ]


def _fit(word: str, text: str) -> float:
    others = [other.folded for other in split(text) if other.is_content]
    if any(stem(word) == stem(other) for other in others):
        return 1.0
    if len(word) > 3 and any(fuzz.ratio(word, other) >= 80 for other in others):
        return 0.7
    if not lexicon().is_common(word) or not others:
        return 0.0
    likeness = float((lexicon().vectors(others) @ lexicon().vector(word)).max())
    return 0.7 * likeness if likeness > _SYNONYM else 0.0
