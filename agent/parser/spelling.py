"""How closely a stretch of a question spells a stored name, or a part of one."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from clew.agent.english.words import FUNCTION_WORDS, stem
from clew.agent.parser.lexicon import lexicon


@dataclass(frozen=True)
class Alignment:
    """Words `start` to `end` of the question stand for some of the name's words."""

    start: int
    end: int
    quality: float
    short_before: bool
    short_after: bool
    """Whether the name has words that come before, or after, those that were said."""


def similarity(said: str, stored: str) -> float:
    """1 for the same word, a little less for a slip or another form of it, else 0."""
    if said == stored:
        return 1.0
    if not (said.isalpha() and stored.isalpha()) or min(len(said), len(stored)) < 3:
        return 0.0
    if stem(said) == stem(stored):
        return 0.9
    slips = OSA.distance(said, stored, score_cutoff=2)
    longest = max(len(said), len(stored))
    allowed = 1 if longest < 6 or (longest < 8 and lexicon().is_word(said)) else 2
    return 1 - slips / (longest + 2) if slips <= allowed and longest > 3 else 0.0


def alignments(said: Sequence[str], name: Sequence[str]) -> list[Alignment]:
    """Each longest run of the question's words that all occur in the name."""
    found: list[Alignment] = []
    start = 0
    while start < len(said):
        run = _run(said[start:], name)
        if run:
            found.append(_scored(start, run, name))
        start += max(len(run), 1)
    return found


def _run(said: Sequence[str], name: Sequence[str]) -> dict[int, float]:
    """The name's words, by position, in the order said. Function words must keep their place."""
    run: dict[int, float] = {}
    last = -1
    for word in said:
        places = (
            [last + 1] if word in FUNCTION_WORDS else [*range(last + 1, len(name)), *range(last)]
        )
        scores = {
            at: similarity(word, name[at]) for at in places if at < len(name) and at not in run
        }
        if not any(scores.values()):
            break
        last = max(scores, key=scores.__getitem__)
        run[last] = scores[last]
    while run and name[last := next(reversed(run))] in FUNCTION_WORDS and last < len(name) - 1:
        del run[last]
    return run


def _scored(start: int, run: dict[int, float], name: Sequence[str]) -> Alignment:
    weights = [0.2 if word in FUNCTION_WORDS or len(word) == 1 else 1 for word in name]
    said = sum(weights[at] for at in run)
    spelling = sum(weights[at] * score for at, score in run.items()) / said
    # Words that are both out of order and spelt otherwise are more likely another name.
    order = 0.97 if list(run) == sorted(run) else 0.94 if min(run.values()) == 1 else 0.7
    quality = order * spelling * (0.75 + 0.25 * said / sum(weights))
    return Alignment(start, start + len(run), quality, min(run) > 0, max(run) < len(name) - 1)
