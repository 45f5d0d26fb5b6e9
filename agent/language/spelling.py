"""How closely a stretch of a question spells a stored name, or a part of one."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from clew.agent.language.lexicon import lexicon
from clew.agent.language.words import FUNCTION_WORDS, stem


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
    allowed = 1 if longest < 7 or lexicon().is_common(said) else 2
    return 1 - slips / (longest + 2) if slips <= allowed and longest > 3 else 0.0


def alignments(said: Sequence[str], name: Sequence[str]) -> list[Alignment]:
    """Each longest run of the question's words that occurs, in order, in the name."""
    found: list[Alignment] = []
    start = 0
    while start < len(said):
        run: list[tuple[int, float]] = []
        for word in said[start:]:
            after = run[-1][0] + 1 if run else 0
            options = [(at, similarity(word, name[at])) for at in range(after, len(name))]
            best = max(options, key=lambda option: option[1], default=(0, 0.0))
            if not best[1]:
                break
            run.append(best)
        if run:
            found.append(_scored(start, run, name))
        start += max(len(run), 1)
    return found


def _scored(start: int, run: list[tuple[int, float]], name: Sequence[str]) -> Alignment:
    weights = [1 if word in FUNCTION_WORDS else len(word) + 2 for word in name]
    said = sum(weights[at] for at, _ in run)
    spelling = sum(weights[at] * score for at, score in run) / said
    quality = 0.97 * spelling * (0.75 + 0.25 * said / sum(weights))
    return Alignment(start, start + len(run), quality, run[0][0] > 0, run[-1][0] < len(name) - 1)
