"""The network's say in one turn: which walks to try as well, and what to add to each score.

It only moves probability between readings that walk from the same node and ask the same of where
they end. So it never makes a refusal, a filter or a ranking less likely than the parser found it.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from clew.agent.neural.arrays import Floats
from clew.agent.neural.layer import Layer
from clew.agent.neural.retrieval import retrieve
from clew.agent.neural.sampling import WIDTH, sampled
from clew.agent.neural.text import familiarity
from clew.agent.neural.walks import Walk
from clew.agent.parser.readings import Reading
from clew.agent.parser.shapes import Shape
from clew.cypher.plan import Node
from clew.graph_store.surroundings import Surroundings

Topic = tuple[str, Node]
"""A phrase, and the one node that it names."""
_T = TypeVar("_T")
_TOPICS = 2
_TRAILING = 4.0
"""A topic whose best reading is this far behind the leader is not worth its queries."""
_PROPOSED, _WORTH_PROPOSING = 2, math.log(0.1)
_FLOOR = -8.0
"""The least log probability that counts: the network can be surer than it has reason to be."""


@dataclass(frozen=True)
class Opinion:
    trust: float
    places: Floats
    walks: dict[Walk, float]
    """The log probability of each walk that was found in the graph, likeliest first."""
    focus: dict[Node, float]
    """Heaviest first. Empty without the focus engine."""
    nodes: int

    @property
    def likeliest(self) -> tuple[Walk, float]:
        walk = next(iter(self.walks))
        return walk, math.exp(self.walks[walk])


@dataclass(frozen=True)
class Rescorer:
    layer: Layer
    around: Surroundings
    opinions: dict[Topic, Opinion] = field(default_factory=dict)

    def proposals(self, readings: Sequence[Reading]) -> list[Shape]:
        """The shapes of the likely walks that the parser did not think of."""
        shapes: list[Shape] = []
        for topic in _topics(readings):
            tried = {each.shape for each in readings if _topic(each) == topic}
            for walk, score in list(self.opinion(topic).walks.items())[:_PROPOSED]:
                if score > _WORTH_PROPOSING and tried.isdisjoint(
                    new := self.layer.atlas.shapes(walk)
                ):
                    shapes += new
        return shapes

    def bonuses(self, readings: Sequence[Reading], verdicts: Sequence[float]) -> list[float]:
        """`verdicts` are the weights that people gave each reading of these very words. What they
        vouched for loses no ground, and what they turned down gains none."""
        topics, groups = _topics(readings), defaultdict(list)
        for index, reading in enumerate(readings):
            route, topic = self.layer.atlas.route(reading.shape), _topic(reading)
            if route and topic in topics and len(route.walks[0]) <= self.layer.depth:
                opinion = self.opinion(topic)
                score = _log_mean([self._score(opinion, walk) for walk in route.walks])
                gain = self.layer.weight * opinion.trust * max(score, _FLOOR)
                groups[topic, route.frame].append((index, reading.prior, gain))
        found = [0.0] * len(readings)
        for group in groups.values():
            before = _log_mean([prior for _, prior, _ in group])
            after = _log_mean([prior + gain for _, prior, gain in group])
            for index, _, gain in group:
                found[index] = gain + before - after
        most, least = max(found), min(found)
        return [
            most if verdict > 0 else least if verdict < 0 else bonus
            for bonus, verdict in zip(found, verdicts, strict=True)
        ]

    def opinion(self, topic: Topic) -> Opinion:
        if topic not in self.opinions:
            (phrase, anchor), layer = topic, self.layer
            graph = retrieve(self.around, layer.atlas, anchor, depth=layer.depth, width=WIDTH)
            given = sampled(phrase, graph, layer.atlas, layer.depth)
            verdict = layer.network.judge(given.sample)
            focus = {} if verdict.focus is None else _ranked(given.nodes, verdict.focus)
            self.opinions[topic] = Opinion(
                trust=familiarity(phrase, layer.wordings),
                places=verdict.places,
                walks=_ranked(given.walks, verdict.walks),
                focus=focus,
                nodes=len(given.nodes),
            )
        return self.opinions[topic]

    def opinion_of(self, reading: Reading) -> Opinion | None:
        """The one that was formed in this turn, if any."""
        topic = _topic(reading)
        return self.opinions.get(topic) if topic else None

    def _score(self, opinion: Opinion, walk: Walk) -> float:
        if walk in opinion.walks:
            return opinion.walks[walk]
        hops = [*(self.layer.atlas.index[hop] for hop in walk), -1]
        return float(opinion.places[range(len(hops)), hops].sum())


def _topic(reading: Reading) -> Topic | None:
    if len(reading.names) == 1 == reading.phrase.split().count("@"):
        return reading.phrase, reading.names[0][1]
    return None


def _topics(readings: Sequence[Reading]) -> list[Topic]:
    ranked = sorted((each for each in readings if each.plan), key=lambda each: -each.prior)
    close = (_topic(each) for each in ranked if each.prior > ranked[0].prior - _TRAILING)
    return list(dict.fromkeys(filter(None, close)))[:_TOPICS]


def _ranked(items: Sequence[_T], values: Floats) -> dict[_T, float]:
    return {items[at]: float(values[at]) for at in np.argsort(-values, kind="stable")}


def _log_mean(values: Sequence[float]) -> float:
    return float(np.logaddexp.reduce(values)) - math.log(len(values))
