"""A question's parses: the plans that the shipped model finds for it."""

import hashlib
import math
import threading
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from cachetools import LRUCache, cached

from clew.agent.language.actions import Actions
from clew.agent.language.drafts import Draft
from clew.agent.language.features import NEAREST_WORD, SchemaFeatures, encode
from clew.agent.language.lexicon import Floats
from clew.agent.language.mentions import Mention, Question
from clew.agent.language.searching import Encoding, Found, Shape
from clew.agent.language.tags import Tag
from clew.agent.language.thesaurus import stand_ins
from clew.agent.language.widening import widened
from clew.cypher.plan import Plan

NONE: Shape = ("none",)
_SAID = 0.5
_searches: LRUCache[Hashable, tuple[Floats, list[Found]]] = LRUCache(2_000)
"""The model does not see a name that is surely one, so the same wording about another node is the
same input, and its search need not be run again."""
_encodings: LRUCache[bytes, Encoding] = LRUCache(96 * 2**20, lambda encoding: encoding.size)
"""For the shapes that one user has taught, which are searched for apart from the rest."""
_lock = threading.Lock()


@dataclass(frozen=True)
class Parse:
    plan: Plan | None
    """None says that the graph has no place for what is asked."""
    shape: Shape
    log_probability: float
    used: tuple[Mention, ...]
    hops: int
    quoted: tuple[int, ...] = ()
    """The words that it takes as text to look for."""


class Parser:
    """One question, to be searched as often as needed."""

    def __init__(self, question: Question, known: SchemaFeatures, max_hops: int) -> None:
        self.question, self.schema, self.max_hops = question, known.schema, max_hops
        self.stand_ins = stand_ins(question, known)
        """The words that the model is shown in place of the question's own."""
        words = list(question.words)
        for index, stand_in in self.stand_ins.items():
            words[index] = replace(words[index], folded=stand_in.word)
        self._input = encode(replace(question, words=tuple(words)), known)
        self._actions = Actions(question, known.schema, self._input.kept)
        self.tags: Floats = np.zeros((len(question.words), len(Tag)), np.float32)
        """For each word, the probability of each `Tag`. A search fills it in."""

    def search(self, width: int, margin: float, shapes: Iterable[Shape] = ()) -> list[Parse]:
        """The likeliest parses, and those of the given shapes, best first."""
        tags, found = self._searched(width, margin, (NONE,))
        if missing := self._missing(set(shapes), found):
            both = dict(self._searched(0, 0.0, missing)[1]) | dict(found)
            found = sorted(both.items(), key=lambda each: -each[1])
        words = range(len(self.question.words))
        self.tags = tags[np.searchsorted(self._input.kept, words, side="right") - 1]
        ends = [self._end_of_phrase(index) for index in words]
        phrases = [self.question.span(index, end) for index, end in enumerate(ends)]
        return [self._parse(each, phrases, ends) for each in found]

    @cached(_searches, lambda self, *search: (self._fingerprint, *search), _lock)
    def _searched(
        self, width: int, margin: float, shapes: tuple[Shape, ...], /
    ) -> tuple[Floats, list[Found]]:
        draft, encoding = self._draft([""] * len(self.question.words)), self._encoding()
        found = encoding.search(self._actions, draft, width, margin, shapes)
        return encoding.tags[: len(self._input.kept)], found

    def _missing(self, shapes: set[Shape], found: list[Found]) -> tuple[Shape, ...]:
        """Those that the question's words can fill in a way that may not have been found."""
        actions = self._actions
        fillers = Counter(map(actions.title, (*actions.mentions, *actions.words)))
        met = {tuple(map(actions.title, history)) for history, _ in found}
        ways = {
            shape: math.prod(fillers[title] for title in shape if title.startswith("@"))
            for shape in shapes
        }
        return tuple(shape for shape in sorted(shapes) if ways[shape] > (shape in met))

    @cached(_encodings, lambda self: self._fingerprint, _lock)
    def _encoding(self) -> Encoding:
        return Encoding(self._input.arrays)

    @cached_property
    def _labels_said(self) -> set[str]:
        likeness = self._input.arrays["traits"][self._actions.first_element :, NEAREST_WORD]
        return {label for label, index in self.schema.labels.items() if likeness[index] > _SAID}

    @cached_property
    def _fingerprint(self) -> bytes:
        """Of all that a search depends on."""
        numbers = [
            (type(m.number), isinstance(m.number, int) and m.number > 0)
            for m in self.question.mentions
        ]
        titles = [(e.title, e.prop and e.prop.kind) for e in self.schema.elements]
        digest = hashlib.sha256(ascii((numbers, titles, self.max_hops)).encode())
        for array in self._input.arrays.values():
            digest.update(array.tobytes())
        return digest.digest()

    def _draft(self, phrases: list[str]) -> Draft:
        # One hop too many is allowed, so that a longer question is seen for what it is.
        return Draft(self._actions, self.max_hops + 1, phrases)

    def _parse(self, found: Found, phrases: list[str], ends: list[int]) -> Parse:
        (history, score), draft, words = found, self._draft(phrases), self._actions.words
        for action in history:
            draft.take(action)
        starts = [words[action] for action in history if action in words]
        return Parse(
            draft.plan and widened(draft.plan, self.schema, self._labels_said),
            tuple(map(self._actions.title, history)),
            score,
            tuple(draft.builder.used),
            draft.builder.hops,
            tuple(index for start in starts for index in range(start, ends[start])),
        )

    def _end_of_phrase(self, start: int) -> int:
        end = start + 1
        while end < len(self.tags) and self.tags[end, Tag.NAME] > 0.5:
            end += 1
        return end
