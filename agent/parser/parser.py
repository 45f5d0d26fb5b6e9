"""A question's parses: the plans that the shipped model finds for it, and its scores for others."""

import hashlib
import math
import threading
import zlib
from bisect import bisect
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from cachetools import LRUCache, cached

from clew.agent.parser.actions import KEYWORD
from clew.agent.parser.building import built
from clew.agent.parser.drafts import Draft
from clew.agent.parser.features import NEAREST_WORD
from clew.agent.parser.focus import Focus
from clew.agent.parser.lexicon import Floats
from clew.agent.parser.mentions import Mention, Question
from clew.agent.parser.searching import Encoding, Found, History
from clew.agent.parser.setting import Setting, earlier_tokens, titles_in
from clew.agent.parser.shapes import NONE, Shape, filled, shape_of
from clew.agent.parser.slots import slot_of
from clew.agent.parser.sources import Said, Unspellable
from clew.agent.parser.tags import Tag
from clew.agent.parser.thesaurus import stand_ins
from clew.agent.parser.transcription import transcribed
from clew.agent.parser.widening import widened
from clew.cypher.compiler import to_cypher
from clew.cypher.plan import Plan, PlanError

UNPARSED = -20.0
"""The log probability of a plan that the grammar cannot make of the question's words."""
_SAID = 0.5
_REFUSAL = (KEYWORD["none"],)
_searches: LRUCache[Hashable, tuple[Floats, Found]] = LRUCache(2_000)
"""The model does not see a name that is surely one, so the same wording about another node is the
same input, and its search need not be run again."""
_encodings: LRUCache[bytes, Encoding] = LRUCache(48 * 2**20, lambda encoding: encoding.size)
"""For the shapes that one user has taught, which are scored apart from the rest."""
_lock = threading.Lock()


@dataclass(frozen=True)
class Parse:
    plan: Plan | None
    """None says that the graph has no place for what is asked."""
    shape: Shape
    log_probability: float
    used: tuple[Mention, ...] = ()
    hops: int = 0
    history: History = ()
    verdict: float = 0.0
    """The checker's log odds for it."""


class Parser:
    """One question, to be searched as often as needed. It may change the `earlier` plan."""

    def __init__(
        self, question: Question, focus: Focus, max_hops: int, earlier: Plan | None = None
    ) -> None:
        self.question, self.whole, self.max_hops = question, focus.whole.schema, max_hops
        self.earlier_plan, self._earlier = earlier, earlier_tokens(earlier, self.whole)
        known = focus.on(question, titles_in(self._earlier))
        self.schema = known.schema
        """What the model is shown of the whole."""
        self.stand_ins = stand_ins(question, known)
        """The words that the model is shown in place of the question's own."""
        words = list(question.words)
        for index, stand_in in self.stand_ins.items():
            words[index] = replace(words[index], folded=stand_in.word)
        self.setting = Setting(replace(question, words=tuple(words)), known, self._earlier)

    def search(self, width: int, margin: float) -> list[Parse]:
        """The likeliest parses, best first, and the refusal."""
        parses: dict[Plan | None, Parse] = {}
        found = self._searched(width, margin, (_REFUSAL,))[1]
        best = sorted(found, key=lambda history: -found[history])[: 2 * width]
        for history in dict.fromkeys((*best, _REFUSAL)):
            with suppress(PlanError):
                parse = self._parse(history, found[history])
                if same := parses.get(parse.plan):
                    both = float(np.logaddexp(same.log_probability, parse.log_probability))
                    parse = replace(same, log_probability=both)
                parses[parse.plan] = parse
        return list(parses.values())

    def of_shapes(self, shapes: Iterable[Shape]) -> list[Parse]:
        """Every way to fill them in, with the model's own score for each."""
        options = (
            (shape, *each) for shape in shapes for each in filled(shape, self.question, self.whole)
        )
        parses = [
            Parse(self.widened(plan), shape, UNPARSED, used, history=self._history(plan))
            for shape, plan, used in options
        ]
        wanted = tuple(sorted({each.history for each in parses} - {()}))
        found = self._searched(0, 0.0, wanted)[1] if wanted else {}
        return [
            replace(each, log_probability=max(found.get(each.history, -math.inf), UNPARSED))
            for each in parses
        ]

    @cached_property
    def context(self) -> str:
        """A word that stands for the earlier plan, so that a lesson holds only after its like."""
        titles = [slot_of(x) if isinstance(x, Mention) else x for x in self._earlier]
        return f" after{zlib.crc32(ascii(titles).encode())}" * bool(titles)

    @cached_property
    def item_tags(self) -> Floats:
        """For each item of the model's input, the probability of each `Tag`."""
        return self._searched(0, 0.0, (_REFUSAL,))[0]

    @cached_property
    def tags(self) -> Floats:
        """The same for each word."""
        return self.item_tags[self._items]

    @cached_property
    def nearness(self) -> Floats:
        """For each word, its cosine to the nearest of the schema's."""
        found: Floats = self.setting.input.arrays["traits"][self._items, NEAREST_WORD]
        return found

    @cached_property
    def _items(self) -> list[int]:
        return [bisect(self.setting.input.kept, at) - 1 for at in range(len(self.question.words))]

    @cached(_searches, lambda self, *search: (self._fingerprint, *search), _lock)
    def _searched(
        self, width: int, margin: float, wanted: tuple[History, ...], /
    ) -> tuple[Floats, Found]:
        encoding = self._encoding()
        draft = self.setting.draft(self.max_hops + 1)
        return encoding.tags.astype(np.float16), encoding.search(draft, width, margin, wanted)

    @cached(_encodings, lambda self: self._fingerprint, _lock)
    def _encoding(self) -> Encoding:
        return Encoding(self.setting.input.arrays)

    @cached_property
    def _fingerprint(self) -> bytes:
        """Of all that a search depends on."""
        numbers = [
            (type(m.number), isinstance(m.number, int) and m.number > 0, m.period is None)
            for m in self.setting.question.mentions
        ]
        titles = [(e.title, e.prop and e.prop.kind) for e in self.schema.elements]
        told = numbers, titles, self.max_hops, self.setting.earlier
        digest = hashlib.sha256(ascii(told).encode())
        for array in self.setting.input.arrays.values():
            digest.update(array.tobytes())
        return digest.digest()

    def _parse(self, history: History, score: float) -> Parse:
        # One hop too many is allowed, so that a longer question is seen for what it is.
        draft: Draft = self.setting.draft(self.max_hops + 1, self._quotation)
        for action in history:
            draft.take(action)
        if draft.plan is None:
            return Parse(None, NONE, score, history=history)
        plan = built(draft.plan, self.whole.catalog)
        to_cypher(plan, self.whole.catalog)  # It refuses what has no meaning.
        used = tuple(draft.builder.used)
        shape = shape_of(plan, used, self.whole)[0]
        return Parse(self.widened(plan), shape, score, used, draft.builder.hops, history)

    def _history(self, plan: Plan) -> History:
        """Empty where the grammar cannot build it."""
        try:
            tokens = transcribed(plan, self.schema, Said(self.setting.question))
        except (Unspellable, PlanError):
            return ()
        actions = [x for token in tokens if (x := self.setting.actions.number(token)) is not None]
        return tuple(actions) * (len(actions) == len(tokens))

    def widened(self, plan: Plan) -> Plan:
        first = self.setting.actions.first_element
        likeness = self.setting.input.arrays["traits"][first:, NEAREST_WORD]
        said = {label for label, index in self.schema.labels.items() if likeness[index] > _SAID}
        return widened(plan, self.schema, said)

    def _quotation(self, start: int) -> Mention:
        end = start + 1
        while end < len(self.tags) and self.tags[end, Tag.NAME] > 0.5:
            end += 1
        return self.question.quoting(start, end)
