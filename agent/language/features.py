"""A question and a schema as the arrays that the parser's encoder reads.

The encoder reads the word pieces of the question and of every schema element together. They are
then pooled into items, in this order: the question's words, its mentions, the schema's elements.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clew.agent.english.words import FUNCTION_WORDS, stem
from clew.agent.language.lexicon import Floats, lexicon
from clew.agent.language.mentions import Mention, Question
from clew.agent.language.schema import Schema, Sort

MAX_WORDS = 120
SCHEMA_POSITION = 300
"""Every element's pieces start at this position, so that their order means nothing."""
LIKENESSES = 4
NEAREST_WORD = 2
"""Which of the likenesses is the cosine between the nearest words."""
TRAITS = 9
_REACH = 6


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
    OFFSET = 24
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
        for index, element in enumerate(elements):
            own = _pieces(element.words)
            before: list[int] = []
            after: list[int] = []
            if element.second >= 0:
                before = _pieces(elements[element.first].words)
                after = _pieces(elements[element.second].words)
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
        named = [[w for w in e.words if w not in FUNCTION_WORDS] or [*e.words] for e in elements]
        flat = [word for words in named for word in words]
        singles = [(stem(w[0]), e) for w, e in zip(named, elements, strict=True) if len(w) == 1]
        self.single_stems = frozenset(each for each, _ in singles)
        """Of the elements that one word names."""
        self.general_stems = frozenset(each for each, element in singles if not element.prop)
        """Of those that are labels or types, which have narrower kinds."""
        self._starts = np.cumsum([0, *map(len, named[:-1])])
        self._sizes = np.array([len(words) for words in named], np.float32)
        self._stems = np.array([stem(word) for word in flat])
        self._prefixes = np.array([word[:4] for word in flat])
        self._vectors = lexicon().vectors(flat)
        sums = np.add.reduceat(self._vectors, self._starts)
        self._phrases = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-6)

    def likeness(self, words: Sequence[str]) -> Floats:
        """For each word and element: the share of the element's words that the question has (if
        this word is one), a shared beginning, and the cosine to its nearest word and to all."""
        content = [word if word not in FUNCTION_WORDS else "" for word in words]
        vectors = lexicon().vectors(content)
        same = np.array([stem(word) for word in content])[:, None] == self._stems
        begins = np.array([word[:4] for word in content])[:, None] == self._prefixes
        share = np.add.reduceat(same.any(axis=0).astype(np.float32), self._starts) / self._sizes
        columns = (
            np.maximum.reduceat(same, self._starts, axis=1) * share,
            np.maximum.reduceat(begins, self._starts, axis=1),
            np.maximum.reduceat(np.maximum(vectors @ self._vectors.T, same), self._starts, axis=1),
            vectors @ self._phrases.T,
        )
        return np.stack(columns, axis=-1).astype(np.float32)


def encode(question: Question, known: SchemaFeatures) -> Encoded:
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
    pooled += [(pooled[start][0], pooled[end - 1][1]) for start, end in spans]
    pooled += [(start + len(pieces), end + len(pieces)) for start, end in known.pooled]
    pooling = np.zeros((size, len(pieces) + len(known.pieces)), np.float32)
    for item, (start, end) in enumerate(pooled):
        pooling[item, start:end] = 1 / (end - start)

    likeness = known.likeness(["" if i in masked else question.words[i].folded for i in kept])
    pairs = np.zeros((size, size, LIKENESSES), np.float32)
    pairs[: len(words), first_element:] = likeness
    pairs[first_element:, : len(words)] = likeness.transpose(1, 0, 2)

    traits = np.zeros((size, TRAITS), np.float32)
    traits[: len(words), :LIKENESSES] = likeness.max(axis=1)
    traits[first_element:, :LIKENESSES] = likeness.max(axis=0)
    traits[: len(words), 4] = [w.text[0].isupper() and w.start > 0 for w in words]
    for item, (mention, (start, end)) in enumerate(zip(mentions, spans, strict=True), len(words)):
        column = {"node": 5, "value": 6}.get(mention.kind, 7)
        traits[start:end, column] = np.maximum(traits[start:end, column], mention.quality)
        traits[item, 8] = 4 * (1 - mention.quality)

    owners = np.full((size, 2), -1, np.int64)
    owners[first_element:] = [(element.first, element.second) for element in schema.elements]
    for item, mention in enumerate(mentions, len(words)):
        owners[item, 0] = -1 if mention.label is None else schema.labels.get(mention.label, -1)
    sorts = [Sort.WORD] * len(words) + [*map(_sort, mentions)] + [e.sort for e in schema.elements]
    arrays: dict[str, NDArray[Any]] = {
        "pieces": np.array(pieces + known.pieces, np.int64),
        "positions": np.array([*range(len(pieces)), *known.positions], np.int64),
        "segments": np.array([0] * len(pieces) + known.segments, np.int64),
        "pooling": pooling,
        "sorts": np.array(sorts, np.int64),
        "traits": traits,
        "owners": np.where(owners < 0, -1, owners + first_element),
        "ties": _ties(len(words), mentions, spans, known),
        "pairs": pairs,
    }
    return Encoded(arrays, kept)


def _spelling(folded: str, text: str) -> str:
    return folded.replace(" ", "") or {"\u2019": "'", "\u201c": '"', "\u201d": '"'}.get(text, text)


def _pieces(words: Sequence[str]) -> list[int]:
    return [piece for word in words for piece in lexicon().pieces(word)]


def _span(kept: list[int], mention: Mention) -> tuple[int, int]:
    first = sum(index <= mention.start for index in kept) - 1
    return first, sum(index < mention.end for index in kept)


def _sort(mention: Mention) -> Sort:
    if mention.kind == "number":
        return Sort.YEAR_MENTION if mention.period else Sort.NUMBER_MENTION
    sorts = {"node": Sort.NODE, "value": Sort.VALUE, "date": Sort.DATE_MENTION}
    return sorts.get(mention.kind, Sort.QUOTED)


def _tie(ties: NDArray[np.int64], one: int, other: int, tie: Tie) -> None:
    ties[one, other], ties[other, one] = tie, tie + 1


def _ties(
    words: int, mentions: Sequence[Mention], spans: list[tuple[int, int]], known: SchemaFeatures
) -> NDArray[np.int64]:
    schema, base = known.schema, words + len(mentions)
    ties = np.zeros((base + len(schema.elements),) * 2, np.int64)
    ties[base:, base:] = known.ties
    first = np.array([*range(words), *(start for start, _ in spans)])
    last = np.array([*range(words), *(end - 1 for _, end in spans)])
    ahead = np.maximum(first[None] - last[:, None], 0)
    ties[:base, :base] = Tie.OFFSET + _REACH + np.clip(ahead - ahead.T, -_REACH, _REACH)
    may = {"out": Tie.MAY_START, "in": Tie.MAY_END, "both": Tie.MAY_LOOP}
    for item, mention in enumerate(mentions, words):
        if mention.label in schema.labels:
            label = schema.labels[mention.label]
            _tie(ties, item, base + label, Tie.LABEL_OF)
            for hop in schema.hops[label]:
                _tie(ties, item, base + hop.pattern, may[hop.direction])
            for index in schema.properties[label]:
                _tie(ties, item, base + index, Tie.MAY_HAVE)
        held = {(holder.owner, holder.property) for holder in mention.holders}
        for index, element in enumerate(schema.elements if held else ()):
            if element.prop and (schema.elements[element.first].name, element.name) in held:
                _tie(ties, item, base + index, Tie.HOLDER)
    return ties
