"""A question and a schema as the arrays that the parser's encoder reads.

The encoder reads the word pieces of the question and of every schema element together. They are
then pooled into items, in this order: the question's words, its mentions, the schema's elements.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clew.agent.english.words import name_words, stem
from clew.agent.parser.actions import Pointed, Token
from clew.agent.parser.lexicon import Floats, lexicon
from clew.agent.parser.likeness import LIKENESSES, Phrases
from clew.agent.parser.mentions import Holder, Mention, Question
from clew.agent.parser.schema import FEW_VALUES, Element, Schema, Sort
from clew.cypher.units import UNITS, converted
from clew.graph_store.folding import fold

MAX_WORDS = 120
SCHEMA_POSITION = 300
"""Every element's pieces start at this position, so that their order means nothing."""
NEAREST_WORD = 2
"""Which of the likenesses is the cosine between the nearest words."""
TRAITS = LIKENESSES + 7
_REACH = 6
_LONGEST = 20
_HINTED = 24
"""The most values that are offered though no word spells them."""


class Tie(IntEnum):
    """How one item stands to another. Each tie's reverse is the next number."""

    NONE = 0
    SAME = 1
    OWNER = 2
    START = 4
    END = 6
    LOOP = 8
    NEIGHBOUR = 10
    LABEL_OF = 12
    HOLDER = 14
    MAY_START = 16
    MAY_END = 18
    MAY_LOOP = 20
    MAY_HAVE = 22
    FITS = 24
    """A number that lies in a property's range, or is in its unit."""
    SIBLING = 26
    OFFSET = 28
    """From here on: how many words lie between two stretches of the question."""


TIES = Tie.OFFSET + 2 * _REACH + 1


@dataclass(frozen=True)
class Encoded:
    arrays: dict[str, NDArray[Any]]
    kept: list[int]
    """For each word item, its index among the question's words."""


class SchemaFeatures:
    """The part of the encoder's input that depends on the schema alone."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        elements = schema.elements
        self.pieces: list[int] = []
        self.segments: list[int] = []
        self.positions: list[int] = []
        self.pooled: list[tuple[int, int]] = []
        self.ties = np.zeros((len(elements), len(elements)), np.int64)
        for own in schema.properties.values():
            self.ties[np.ix_(own, own)] = Tie.SIBLING
        for index, element in enumerate(elements):
            own = _pieces(element.words + element.describing)[:_LONGEST]
            before: list[int] = []
            after: list[int] = []
            if element.second >= 0:
                before, after = (
                    _pieces(elements[x].words)[:3] for x in (element.first, element.second)
                )
                loop = element.first == element.second
                _tie(self.ties, index, element.first, Tie.START)
                _tie(self.ties, index, element.second, Tie.LOOP if loop else Tie.END)
                _tie(self.ties, element.first, element.second, Tie.NEIGHBOUR)
            elif element.first >= 0:
                _tie(self.ties, index, element.first, Tie.OWNER)
            first = len(self.pieces) + len(before)
            self.pooled.append((first, first + len(own)))
            whole = before + own + after
            self.pieces += whole
            self.segments += [index + 1] * len(whole)
            self.positions += range(SCHEMA_POSITION, SCHEMA_POSITION + len(whole))
        np.fill_diagonal(self.ties, Tie.SAME)
        self._names = Phrases([each.words for each in elements])
        self._described = (
            Phrases([each.describing or each.words for each in elements])
            if any(each.describing for each in elements)
            else None
        )
        singles = [
            (stem(w[0]), e) for w, e in zip(self._names.words, elements, strict=True) if len(w) == 1
        ]
        self.single_stems = frozenset(each for each, _ in singles)
        """Of the elements that one word names."""
        self.general_stems = frozenset(each for each, element in singles if not element.prop)
        """Of those that are labels or types, which have narrower kinds."""
        samples = [_sample(each) for each in elements]
        self.samples = Phrases([fold(" ".join(each)).split()[:12] for each in samples]).vectors

    def likeness(self, words: Sequence[str]) -> Floats:
        """Of each word to each element, by its name or by its owner's words for it."""
        found = self._names.likeness(words)
        return np.maximum(found, self._described.likeness(words)) if self._described else found


def with_hinted(question: Question, schema: Schema) -> Question:
    """With the categories that the words may mean without spelling them: `F` for women."""
    linked = {(m.holder, m.stored) for m in question.mentions}
    options = [
        (Holder(schema.elements[each.first].name, each.name), value, each.words)
        for each in schema.elements
        if each.sort in (Sort.CATEGORY, Sort.LIST)
        and each.info
        and each.info.distinct <= FEW_VALUES
        for value in each.info.examples
        if len(value) < 40 and fold(value)
    ]
    options = [each for each in dict.fromkeys(options) if each[:2] not in linked]
    if len(options) > _HINTED:
        words = [word.folded for i, word in enumerate(question.words) if i not in question.named]
        values, names = (
            Phrases(each).likeness(words or [""]).max(axis=(0, 2))
            for each in ([name_words(x[1]) for x in options], [x[2] for x in options])
        )
        options = [
            options[index]
            for index in sorted(np.argsort(-values - names / 3, kind="stable")[:_HINTED])
        ]
    hinted = (
        Mention("value", 0, 0, value, holder=holder, stored=value) for holder, value, _ in options
    )
    return replace(question, mentions=(*question.mentions, *hinted))


def encode(question: Question, known: SchemaFeatures, earlier: Sequence[Token] = ()) -> Encoded:
    """`earlier` is the plan that the question may change."""
    schema, mentions, ids = known.schema, question.mentions, lexicon().ids
    masked = {m.start for m in mentions if m.sure}
    hidden = {i for m in mentions if m.sure for i in range(m.start + 1, m.end)} - masked
    kept = [i for i in range(len(question.words)) if i not in hidden]
    words = [question.words[i] for i in kept]
    spans = [_span(kept, mention) for mention in mentions]
    first_element = len(words) + len(mentions)
    size = first_element + len(schema.elements)

    pieces, pooled = [ids["[CLS]"]], []
    for index, word in zip(kept, words, strict=True):
        own = (
            (ids["[MASK]"],)
            if index in masked
            else lexicon().pieces(_spelling(word.folded, word.text))
        )
        pooled.append((len(pieces), len(pieces) + len(own)))
        pieces += own
    pieces.append(ids["[SEP]"])
    pooled += [
        (pooled[start][0], pooled[end - 1][1]) if start < end else (0, 1) for start, end in spans
    ]
    pooled += [(start + len(pieces), end + len(pieces)) for start, end in known.pooled]
    pooling = np.zeros((size, len(pieces) + len(known.pieces)), np.float32)
    for item, (start, end) in enumerate(pooled):
        pooling[item, start:end] = 1 / (end - start)

    spoken = ["" if i in masked else question.words[i].folded for i in kept]
    values = Phrases([name_words(m.stored) if m.holder and not m.is_said else () for m in mentions])
    likeness = np.concatenate([values.likeness(spoken), known.likeness(spoken)], axis=1)
    pairs = np.zeros((size, size, LIKENESSES), np.float32)
    pairs[: len(words), len(words) :] = likeness
    pairs[len(words) :, : len(words)] = likeness.transpose(1, 0, 2)

    traits = np.zeros((size, TRAITS), np.float32)
    traits[: len(words), :LIKENESSES] = likeness[:, len(mentions) :].max(axis=1)
    traits[len(words) :, :LIKENESSES] = likeness.max(axis=0)
    marks = traits[:, LIKENESSES:]
    marks[: len(words), 0] = [w.text[0].isupper() and w.start > 0 for w in words]
    for item, (mention, (start, end)) in enumerate(zip(mentions, spans, strict=True), len(words)):
        column = {"node": 1, "value": 2}.get(mention.kind, 3)
        marks[start:end, column] = np.maximum(marks[start:end, column], mention.quality)
        marks[item, 4], marks[item, 5] = 4 * (1 - mention.quality), mention.earlier
    columns = earlier.index("where") if "where" in earlier else 0
    for at, token in enumerate(earlier):
        if isinstance(token, Pointed) and token.title in schema.titled:
            marks[first_element + schema.titled[token.title], 5 + (at < columns)] = 1

    owners = np.full((size, 2), -1, np.int64)
    owners[first_element:] = [(element.first, element.second) for element in schema.elements]
    for item, mention in enumerate(mentions, len(words)):
        owners[item, 0] = -1 if mention.label is None else schema.labels.get(mention.label, -1)
        if mention.holder and (held := schema.held(mention.holder.owner, mention.holder.property)):
            owners[item] = schema.elements[held[0]].first, held[0]
    sorts = [Sort.WORD] * len(words) + [*map(_sort, mentions)] + [e.sort for e in schema.elements]
    arrays: dict[str, NDArray[Any]] = {
        "pieces": np.array(pieces + known.pieces, np.int64),
        "positions": np.array([*range(len(pieces)), *known.positions], np.int64),
        "segments": np.array([0] * len(pieces) + known.segments, np.int64),
        "pooling": pooling,
        "sorts": np.array(sorts, np.int64),
        "traits": traits,
        "vectors": np.concatenate([lexicon().vectors(spoken), values.vectors, known.samples]),
        "owners": np.where(owners < 0, -1, owners + first_element),
        "ties": _ties(len(words), mentions, spans, known),
        "pairs": pairs,
    }
    return Encoded(arrays, kept)


def _sample(element: Element) -> tuple[str, ...]:
    """A few of a text's values."""
    return element.info.examples[:4] if element.info and element.info.kind == "text" else ()


def _spelling(folded: str, text: str) -> str:
    return folded.replace(" ", "") or {"\u2019": "'", "\u201c": '"', "\u201d": '"'}.get(text, text)


def _pieces(words: Sequence[str]) -> list[int]:
    return [piece for word in words for piece in lexicon().pieces(word)] or [lexicon().ids["[UNK]"]]


def _span(kept: list[int], mention: Mention) -> tuple[int, int]:
    if not mention.is_said:
        return 0, 0
    first = sum(index <= mention.start for index in kept) - 1
    return first, sum(index < mention.end for index in kept)


def _sort(mention: Mention) -> Sort:
    if mention.kind == "number":
        return Sort.YEAR_MENTION if mention.period else Sort.NUMBER_MENTION
    if mention.holder:
        return Sort.VALUE if mention.is_said or mention.earlier else Sort.HINTED
    sorts = {"node": Sort.NODE, "ordinal": Sort.ORDINAL, "date": Sort.DATE_MENTION}
    return sorts.get(mention.kind, Sort.QUOTED)


def _tie(ties: NDArray[np.int64], one: int, other: int, tie: Tie) -> None:
    ties[one, other], ties[other, one] = tie, tie + 1


def _fits(mention: Mention, element: Element) -> bool:
    info, number = element.info, mention.number
    if info is None or info.kind != "number" or not isinstance(number, int | float):
        return bool(info and info.kind == "date" and mention.period)
    if mention.unit and (unit := UNITS.get(info.unit.lower())):
        return unit.dimension == mention.unit.dimension
    return (
        (info.low or 0) <= converted(number, None, UNITS.get(info.unit.lower())) <= (info.high or 0)
    )


def _ties(
    words: int, mentions: Sequence[Mention], spans: list[tuple[int, int]], known: SchemaFeatures
) -> NDArray[np.int64]:
    schema, base = known.schema, words + len(mentions)
    ties = np.zeros((base + len(schema.elements),) * 2, np.int64)
    ties[base:, base:] = known.ties
    first = np.array([*range(words), *(start for start, _ in spans)])
    last = np.array([*range(words), *(end - 1 for _, end in spans)])
    ahead = np.maximum(first[None] - last[:, None], 0)
    offsets = Tie.OFFSET + _REACH + np.clip(ahead - ahead.T, -_REACH, _REACH)
    ties[:base, :base] = offsets * np.outer(last >= first, last >= first)
    may = {"out": Tie.MAY_START, "in": Tie.MAY_END, "both": Tie.MAY_LOOP}
    for item, mention in enumerate(mentions, words):
        if mention.label in schema.labels:
            label = schema.labels[mention.label]
            _tie(ties, item, base + label, Tie.LABEL_OF)
            for hop in schema.hops[label]:
                _tie(ties, item, base + hop.pattern, may[hop.direction])
            for index in schema.properties[label]:
                _tie(ties, item, base + index, Tie.MAY_HAVE)
        elif mention.holder:
            for index in schema.held(mention.holder.owner, mention.holder.property):
                _tie(ties, item, base + index, Tie.HOLDER)
                _tie(ties, item, base + schema.elements[index].first, Tie.OWNER)
        else:
            for index, element in enumerate(schema.elements):
                if _fits(mention, element):
                    _tie(ties, item, base + index, Tie.FITS)
        for index, other in enumerate(mentions, words):
            alike = (mention.kind, mention.label, mention.holder) == (
                other.kind,
                other.label,
                other.holder,
            )
            if other.earlier and mention.is_said and alike:
                _tie(ties, item, index, Tie.SIBLING)
    return ties
