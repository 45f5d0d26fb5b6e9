"""Runs the shipped tagger over a message."""

import threading
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from clew.agent.english.analysis import Analysis, Segment, Token
from clew.agent.english.cutting import Span, cut, straight
from clew.agent.english.decoding import act_runs, forest, sentences
from clew.agent.english.encoding import encode, windows
from clew.agent.english.labels import ACTS, ENTITIES, RELATIONS, TAGS
from clew.agent.english.lemmas import lemma
from clew.agent.models.sessions import open_session
from clew.graph_store.folding import fold

MODEL = Path(__file__).parent / "model" / "tagger.onnx"
INPUTS = ("pieces", "shapes", "firsts")
_loading = threading.Lock()


@cache
def _session() -> Any:
    return open_session(MODEL, 1)  # a message is too short to share out


@lru_cache(maxsize=1_024)
def analyse(text: str) -> Analysis:
    """Each segment is one tree: a sentence, or a part of one that has an act of its own."""
    spans, plain = cut(text), straight(text)
    words = [plain[start:end] for start, end in spans]
    tokens: list[Token] = []
    segments: list[Segment] = []
    for start, end in windows(words):
        for segment, own in _read(text, spans[start:end], words[start:end], start):
            segments.append(segment)
            tokens += own
    return Analysis(text, tuple(tokens), tuple(segments))


def _read(
    text: str, spans: Sequence[Span], words: Sequence[str], offset: int
) -> Iterator[tuple[Segment, list[Token]]]:
    with _loading:
        session = _session()
    arrays = (np.array(each, np.int64) for each in encode(words))
    tags, entities, acts, arcs, relations = session.run(
        None, dict(zip(INPUTS, arrays, strict=True))
    )
    is_word = [any(map(str.isalnum, word)) for word in words]

    def token(at: int, head: int) -> Token:
        (start, end), tag = spans[at], TAGS[tags[at]]
        relation = "ROOT" if head == at else RELATIONS[relations[at, head]]
        grammar = lemma(words[at], tag), tag, offset + head, relation, ENTITIES[entities[at]]
        return Token(text[start:end], start, end, fold(words[at]), offset + at, *grammar)

    for act, first, last in act_runs(acts, is_word):
        heads = forest(arcs[first:last, first:last], is_word[first:last])
        for start, end in sentences(heads):
            own = range(first + start, first + end)
            probability = float(np.exp(acts[own, act]).mean())
            segment = Segment(ACTS[act], offset + own.start, offset + own.stop, probability)
            yield segment, [token(at, first + heads[at - first]) for at in own]
