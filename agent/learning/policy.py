"""How what was learned scores a reading, and the least change that puts one above another.

A wording belief says that a phrase means a plan. It counts in full for that phrase and that plan,
and in part for phrases that share words with it and plans that share steps.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from clew.agent.english.words import FUNCTION_WORDS, stem
from clew.agent.parser.shapes import NONE, Shape
from clew.graph_store.beliefs import Belief

Vector = dict[str, float]
EXACT_SHARE = 0.35
"""The part of a wording's weight that counts for its own phrase and no other."""
_LEAST_LIKENESS = 0.02
_SHAPES_TRIED = 12
_LEAST_DRAW = 0.25
"""In nats. Less cannot lift a plan that the parser's own search has left behind."""


@dataclass(frozen=True)
class Meaning:
    """What learning needs to know of a reading. It is stored with the turn."""

    phrase: str
    shape: Shape
    names: tuple[tuple[str, str, str], ...]
    """Each mention, with the key and the name of its node."""
    prior: float
    text: str = ""

    def beliefs(self, user: str, weight: float = 0.0, wins: int = 0) -> list[Belief]:
        """Its wording and then its names, as changes by these amounts."""
        said = f'"{self.phrase}" means {self.text}'
        wording = Belief("wording", user, self.phrase, _stored(self.shape), said, weight, wins)
        names = [
            Belief("name", user, mention, key, f'"{mention}" means {name}', weight, wins)
            for mention, key, name in self.names
        ]
        return [wording, *names]


class Policy:
    """The weights that one user sees: their own and the whole space's, added together."""

    def __init__(self, beliefs: Iterable[Belief] = ()) -> None:
        self._wordings: dict[str, dict[Shape, float]] = {}
        self._names: dict[str, dict[str, float]] = {}
        self._postings: dict[str, list[tuple[str, float]]] = defaultdict(list)
        self._pulls: dict[str, Vector] = {}
        self.add(beliefs)

    def add(self, changes: Iterable[Belief]) -> None:
        for change in changes:
            if change.kind == "name":
                self._names.setdefault(change.subject, defaultdict(float))[change.object] += (
                    change.weight
                )
            elif change.kind == "wording" and change.weight:
                if change.subject not in self._wordings:
                    for gram, value in _grams(change.subject).items():
                        self._postings[gram].append((change.subject, value))
                shapes = self._wordings.setdefault(change.subject, defaultdict(float))
                shapes[tuple(json.loads(change.object))] += change.weight
        self._pulls = {}

    def score(self, meaning: Meaning) -> float:
        pull = self._pull(meaning.phrase)
        names = sum(self._name(mention, key) for mention, key, _ in meaning.names)
        return meaning.prior + names + (_dot(_parts(meaning.shape), pull) if pull else 0.0)

    def verdict(self, phrase: str, shape: Shape) -> float:
        """What people said of this very wording and plan: above 0 for it, below 0 against it."""
        return round(self._wordings.get(phrase, {}).get(shape, 0.0), 3)

    def has_reading(self, phrase: str) -> bool:
        """Whether someone vouched for a plan for these very words."""
        shapes = self._wordings.get(phrase, ())
        return any(self.verdict(phrase, shape) > 0 for shape in shapes if shape != NONE)

    def has_met(self, word: str) -> bool:
        """Whether some wording that was taught holds it."""
        return stem(word) in self._postings

    def shapes(self, phrases: Iterable[str]) -> list[Shape]:
        """The plans that like phrases were found to mean, which the parser must try."""
        support: dict[Shape, float] = defaultdict(float)
        draws: dict[Shape, float] = defaultdict(float)
        for phrase in set(phrases):
            for other, likeness in self._neighbours(phrase).items():
                for shape, weight in self._wordings[other].items():
                    if weight > 0:
                        support[shape] = max(support[shape], likeness)
                        draws[shape] += likeness * weight
        drawn = (shape for shape in support if draws[shape] >= _LEAST_DRAW)
        return sorted(drawn, key=lambda shape: -support[shape])[:_SHAPES_TRIED]

    def separate(self, better: Meaning, worse: Meaning, margin: float, user: str) -> list[Belief]:
        """Takes in, and returns, the least changes after which `better` leads by the margin."""
        return self._move(better, worse, margin, user, 1.0)

    def demote(self, worse: Meaning, better: Meaning, margin: float, user: str) -> list[Belief]:
        """The same, by lowering `worse` alone: nothing says that `better` is right."""
        return self._move(better, worse, margin, user, 0.0)

    def _move(
        self, better: Meaning, worse: Meaning, margin: float, user: str, lift: float
    ) -> list[Belief]:
        shortfall = margin - (self.score(better) - self.score(worse))
        up, down = better.beliefs(user, lift), worse.beliefs(user, -1)
        if up[0].key == down[0].key:
            shared = {belief.key for belief in up} & {belief.key for belief in down}
            units = [belief for belief in up + down if belief.key not in shared]
            gain = sum(abs(unit.weight) for unit in units)
        else:
            units = [up[0], down[0]]
            overlap = _dot(_parts(better.shape), _parts(worse.shape))
            gain = (1 + lift) * (1 - overlap * likeness_of(better.phrase, worse.phrase))
        if shortfall < 0.05 or gain < 1e-3:
            return []
        step = shortfall / gain
        changes = [replace(u, weight=round(u.weight * step, 4)) for u in units if u.weight]
        self.add(changes)
        return changes

    def _name(self, mention: str, key: str) -> float:
        """Measured from the mention's favourite, so that it only chooses between namesakes."""
        weights = self._names.get(mention, {})
        return weights.get(key, 0.0) - max([0.0, *weights.values()])

    def _neighbours(self, phrase: str) -> dict[str, float]:
        cosines: dict[str, float] = defaultdict(float)
        for gram, value in _grams(phrase).items():
            for other, theirs in self._postings.get(gram, ()):
                cosines[other] += value * theirs
        found = {other: _kernel(cosine, other == phrase) for other, cosine in cosines.items()}
        return {other: likeness for other, likeness in found.items() if likeness > _LEAST_LIKENESS}

    def _pull(self, phrase: str) -> Vector:
        """How strongly the phrase draws each part of a plan."""
        pulls = self._pulls
        if phrase not in pulls:
            pull: Vector = defaultdict(float)
            for other, likeness in self._neighbours(phrase).items():
                for shape, weight in self._wordings[other].items():
                    for part, value in _parts(shape).items():
                        pull[part] += likeness * weight * value
            pulls = self._pulls = {**(pulls if len(pulls) < 200 else {}), phrase: pull}
        return pulls[phrase]


def _stored(shape: Shape) -> str:
    return json.dumps(shape, ensure_ascii=False)


def _kernel(cosine: float, same: bool) -> float:
    return EXACT_SHARE * same + (1 - EXACT_SHARE) * cosine**2


def likeness_of(phrase: str, other: str) -> float:
    return _kernel(_dot(_grams(phrase), _grams(other)), phrase == other)


def _dot(one: Vector, other: Vector) -> float:
    return sum(value * other.get(key, 0.0) for key, value in one.items())


def _unit(pairs: Iterable[tuple[str, float]]) -> Vector:
    vector = dict(pairs)
    length = math.sqrt(sum(value**2 for value in vector.values()))
    return {key: value / length for key, value in vector.items()}


@lru_cache(maxsize=20_000)
def _grams(phrase: str) -> Vector:
    words = [(stem(w), 0.4 if w in FUNCTION_WORDS or w == "@" else 1.0) for w in phrase.split()]
    ends = [("^", 0.4), *words, ("$", 0.4)]
    return _unit([*words, *((f"{a} {b}", (x + y) / 2) for (a, x), (b, y) in pairwise(ends))])


@lru_cache(maxsize=20_000)
def _parts(shape: Shape) -> Vector:
    if shape == NONE:
        return {"none": 1.0}
    hops: Sequence[str] = [title for title in shape if title.startswith(("out ", "in ", "both "))]
    rest = [title for title in shape if title not in hops and title not in ("end", "list")]
    return _unit(
        [
            (_stored(shape), 1.2),
            (f"hops {len(hops)}", 0.7),
            *(
                (f"from the answer {at} {hop}", 1.0 if at == 0 else 0.6)
                for at, hop in enumerate(hops)
            ),
            *(
                (f"from the name {at} {hop}", 0.8 if at == 0 else 0.4)
                for at, hop in enumerate(hops[::-1])
            ),
            *((title, 0.4 if title[0] in ":@" else 0.7) for title in rest),
        ]
    )
