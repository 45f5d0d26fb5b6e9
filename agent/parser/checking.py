"""The checker: a second model, which reads a question beside a plan's English and judges whether
the plan says all that was asked and nothing else."""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from clew.agent.english.words import name_words, split
from clew.agent.parser.features import NEAREST_WORD
from clew.agent.parser.lexicon import lexicon
from clew.agent.parser.likeness import Phrases
from clew.agent.parser.parser import Parse, Parser
from clew.agent.parser.searching import session
from clew.agent.parser.shapes import titles_of
from clew.cypher.describe import describe
from clew.graph_store.folding import fold

MARKS = 5
_CHECKED, _CLOSE = 4, 5.0
_LONGEST = 90
"""In words, for each side."""
Arrays = dict[str, NDArray[Any]]


def with_verdicts(parser: Parser, parses: Sequence[Parse]) -> list[Parse]:
    """Only the likeliest few plans are checked; the rest get the worst verdict among those. The
    refusal's is that none of them is right."""
    plans = sorted((x for x in parses if x.plan), key=lambda each: -each.log_probability)
    close = (x for x in plans if x.log_probability > plans[0].log_probability - _CLOSE)
    chosen = list({each.plan: each for each in close}.values())[:_CHECKED]
    odds = {each.plan: _verdict(pair_of(parser, each)) for each in chosen}
    worst = min([0.0, *odds.values()])
    odds[None] = -max(odds.values(), default=0.0)
    return [replace(each, verdict=odds.get(each.plan, worst)) for each in parses]


def _key(pair: Arrays) -> bytes:
    return hashlib.sha256(b"".join(each.tobytes() for each in pair.values())).digest()


@cached(LRUCache(4_000), _key, threading.Lock())
def _verdict(pair: Arrays) -> float:
    return float(session("checker").run(None, lexicon().embedded(pair))[0])


def pair_of(parser: Parser, parse: Parse) -> Arrays:
    """Each word is marked with how near the other side, and the schema, have a word to it."""
    assert parse.plan is not None
    question, catalog = parser.question, parser.whole.catalog
    before = _words(describe(parser.earlier_plan, catalog) + " ;") if parser.earlier_plan else []
    own = [word.folded.replace(" ", "") or word.text for word in question.words]
    for mention in (each for each in parse.used if each.spelling != "right"):
        meant = fold(mention.stored).split()  # A slip in a name is no fault of the plan's.
        if len(meant) == mention.end - mention.start:
            own[mention.start : mention.end] = meant
    titles = titles_of(parse.plan)
    notes = (x.describing for x in parser.whole.elements if x.description and x.title in titles)
    said = _words(describe(parse.plan, catalog)) + [word for each in notes for word in (";", *each)]
    asked, said = (before[-_LONGEST // 2 :] + own)[:_LONGEST], said[:_LONGEST]
    first = len(before[-_LONGEST // 2 :])
    marks = np.zeros((len(asked) + len(said), MARKS), np.float32)
    likeness = Phrases([(word,) for word in said]).likeness(asked)
    near = np.maximum(likeness[..., NEAREST_WORD], 0.8 * likeness[..., 4])
    marks[: len(asked), 0], marks[len(asked) :, 0] = near.max(axis=1), near.max(axis=0)
    marks[:first, 1] = 1
    marks[first : len(asked), 2] = parser.nearness[: len(asked) - first]
    for column, mentions in ((3, question.mentions), (4, parse.used)):
        for mention in mentions:
            marks[first + mention.start : min(first + mention.end, len(asked)), column] = 1
    ids = lexicon().ids
    cut = [lexicon().pieces(word) for word in (*asked, *said)]
    cut[0], cut[-1] = (ids["[CLS]"], *cut[0]), (*cut[-1], ids["[SEP]"])
    cut[len(asked) - 1] += (ids["[SEP]"],)
    sizes = [len(each) for each in cut]
    return {
        "pieces": np.array([piece for each in cut for piece in each], np.int64),
        "sides": np.repeat(np.arange(len(cut)) >= len(asked), sizes).astype(np.int64),
        "marks": np.repeat(marks, sizes, axis=0),
    }


def _words(text: str) -> list[str]:
    marks = {"“": '"', "”": '"'}
    return [
        x
        for word in split(text)
        for x in name_words(word.text) or [marks.get(word.text, word.text)]
    ]
