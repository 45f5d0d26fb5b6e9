"""What the model hears in a message: what it is for, and the facts that it gives as true.

A fact is anchored on its value. From there the model points to its other parts, in the message or
in the two before it, so each part is the user's own words.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate

import numpy as np

from clew.agent.english.sentences import sentences
from clew.agent.memory.network import Floats, Network, Pair, network, softmax

ACTS = ("tell", "request", "recall", "chat", "help", "forget")
RELATIONS = (
    *("name", "age", "birthday", "home", "origin", "employer", "job", "school", "car", "place"),
    *("time", "value", "is", "owns", "likes", "dislikes", "allergy", "speaks", "partner", "one"),
    *("many", "does", "retrieved", "understood", "received"),
)
STATES = ("holds", "new", "also", "fix", "past", "over", "not")
"""The first four say that it is true now."""
POINTERS = ("subject", "words", "meant", "when")
_WINDOW = 110
_LONGEST = 16
"""Both in word pieces."""
_PLAIN = 0.7
"""Where a subject is less sure, the sentences are heard again one by one."""

Choices = dict[str, float]
"""With their probabilities, likeliest first. The empty text is no words; as a subject, the user."""


@dataclass(frozen=True)
class Heard:
    value: str
    at: int
    """The character at which the value stands in the message."""
    sureness: float
    """That these words are the value of some fact."""
    relations: Choices
    states: Choices
    subject: Choices
    words: Choices
    meant: Choices
    """What the value stands for, if it is a pronoun."""
    when: Choices


@dataclass(frozen=True)
class Hearing:
    acts: Choices
    facts: tuple[Heard, ...]


def preamble(before: Sequence[str]) -> str:
    return "Earlier: " + "\n".join(before[-2:])


@lru_cache(maxsize=256)
def listen(text: str, before: tuple[str, ...] = (), model: Network | None = None) -> Hearing:
    model = model or network()
    facts, acts = list[Heard](), []

    def hear(start: int, words: str) -> tuple[Floats, list[Heard]]:
        pair, states = model.read(preamble([*before, text[:start]] if start else before), words)
        return states[0], [*_facts(model, pair, states, start - pair.second)]

    for start, end in _windows(text, model):
        whole, heard = hear(start, text[start:end])
        acts.append(softmax(model.head("act", whole)))
        parts = sentences(text[start:end])
        if parts[1:] and any(max(each.subject.values()) < _PLAIN for each in heard):
            starts = accumulate(map(len, parts), initial=start)
            heard = [f for at, part in zip(starts, parts, strict=False) for f in hear(at, part)[1]]
        facts += heard
    if before and any(each.states["fix"] > _PLAIN or best(each.meant) for each in facts):
        earlier = listen(before[-1], before[:-1], model).facts
        facts = [_following(each, earlier) for each in facts]
    return Hearing(_choices(ACTS, np.mean(acts, axis=0)), tuple(facts))


def best(choices: Choices) -> str:
    return next(iter(choices))


def _following(heard: Heard, earlier: Sequence[Heard]) -> Heard:
    """A correction is as sure of its relation as the fact that it corrects. "It" is any one of
    the things that were told alike."""
    relation, meant = best(heard.relations), best(heard.meant)
    for old in earlier:
        if heard.states["fix"] > _PLAIN and best(old.relations) == relation:
            return replace(heard, relations=old.relations)
        if meant and old.value in meant and heard.value.lower() == "it":
            alike = [each.value for each in earlier if best(each.relations) == best(old.relations)]
            return (
                replace(heard, meant=dict.fromkeys(alike, 1 / len(alike))) if alike[1:] else heard
            )
    return heard


def _windows(text: str, model: Network) -> Iterator[tuple[int, int]]:
    start = end = size = 0
    for sentence in sentences(text):
        if (size := size + model.size(sentence)) > _WINDOW and start < end:
            yield start, end
            start, size = end, model.size(sentence)
        end += len(sentence)
    yield start, end


def _facts(model: Network, pair: Pair, states: Floats, shift: int) -> Iterator[Heard]:
    opens, closes = pair.edges(end=False), pair.edges(end=True)
    chances = 1 / (1 + np.exp(-model.head("value", states)[:, 0]))
    keys = model.head("key", states).reshape(len(states), 1 + 2 * len(POINTERS), -1)
    for at in np.flatnonzero(opens & (chances > 0.3)).tolist():
        if pair.places[at][0] < pair.second:
            continue
        asked = model.head("query", states[at]).reshape(keys.shape[1:])
        points = softmax(np.einsum("pd,tpd->pt", asked, keys))
        ends = (points[0] * closes)[at : at + _LONGEST]
        start, end = pair.span(at, at + int(ends.argmax()))
        parts = (
            _stretches(pair, a * opens, b * closes, a[0])
            for a, b in points[1:].reshape(-1, 2, len(states))
        )
        yield Heard(
            pair.text[start:end],
            start + shift,
            float(chances[at]),
            _choices(RELATIONS, softmax(model.head("relation", states[at]))),
            _choices(STATES, softmax(model.head("state", states[at]))),
            *parts,
        )


def _stretches(pair: Pair, starts: Floats, ends: Floats, none: float) -> Choices:
    """Those that end in the same word are one choice: "my sister Ana" is "Ana"."""
    found = {"": ("", float(none))}
    for first in np.argsort(-starts)[:5]:
        last = first + int(ends[first : first + _LONGEST].argmax())
        if starts[first] > 0.01 and (text := pair.text[slice(*pair.span(first, last))]).strip():
            spelled, share = found.get(key := text.casefold().split()[-1], (text, 0.0))
            found[key] = spelled, share + float(starts[first])
    return dict(sorted(found.values(), key=lambda each: -each[1]))


def _choices(names: Sequence[str], shares: Floats) -> Choices:
    return {names[at]: float(shares[at]) for at in np.argsort(-shares)}
