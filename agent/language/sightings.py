"""Sightings of stored names in a question, and the mentions that they come to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from clew.agent.language.mentions import Holder, Mention, Question
from clew.cypher.labels import UNLABELLED
from clew.cypher.plan import Node
from clew.graph_store.names import NameHit
from clew.graph_store.space import Space

MAX_NAMESAKES = 8
_ECHO = 0.15
"""A node of that very name is likelier to be meant than a property's copy of the name."""
_PARTIAL = 0.93


@dataclass(frozen=True)
class Sighting:
    start: int
    end: int
    hit: NameHit
    quality: float


Stretch = tuple[list[Sighting], bool]
"""The sightings over the same words, best first, and whether those words are surely a name."""


def mentions_of(question: Question, stretches: Sequence[Stretch], space: Space) -> list[Mention]:
    """For each stretch, a mention for each label among its nodes and one for its values."""
    labelled = [_by_label(sightings) for sightings, _ in stretches]
    wanted = {key for labels in labelled for keys in labels.values() for key in keys}
    nodes = {node.key: node for node in space.nodes.resolve(sorted(wanted))}
    mentions: list[Mention] = []
    for (sightings, sure), labels in zip(stretches, labelled, strict=True):
        start, end = sightings[0].start, sightings[0].end
        blank = Mention("node", start, end, question.span(start, end))
        indefinite = start > 0 and question.words[start - 1].folded in ("a", "an", "any")
        mentions += _of_nodes(replace(blank, sure=sure), labels, nodes, indefinite)
        if values := [each for each in sightings if each.hit.owner is not None]:
            hits = (each.hit for each in values)
            holders = tuple(Holder(hit.owner or "", hit.property or "", hit.text) for hit in hits)
            quality = values[0].quality - _ECHO * sure
            mentions.append(replace(blank, kind="value", quality=quality, holders=holders))
    return mentions


def _by_label(sightings: Sequence[Sighting]) -> dict[str, dict[str, float]]:
    labels: dict[str, dict[str, float]] = {}
    for sighting in sightings:
        for label in sighting.hit.labels or (UNLABELLED,) * bool(sighting.hit.key):
            keys = labels.setdefault(label, {})
            if sighting.hit.key and len(keys) < MAX_NAMESAKES:
                keys.setdefault(sighting.hit.key, sighting.quality)
    return labels


def _of_nodes(
    blank: Mention,
    labels: Mapping[str, Mapping[str, float]],
    nodes: Mapping[str, Node],
    indefinite: bool,
) -> Iterator[Mention]:
    for label, keys in labels.items():
        found = [(nodes[key], quality) for key, quality in keys.items() if key in nodes]
        if not found:
            continue
        (node, quality), *others = found
        mention = replace(blank, quality=quality, label=label, nodes=(node,))
        # "A Turing award" is any of those so called, if they are few enough to be all here.
        if (
            indefinite
            and blank.end - blank.start > 1
            and quality < _PARTIAL
            and len(found) < MAX_NAMESAKES
        ):
            yield replace(mention, nodes=tuple(node for node, _ in found))
        else:
            yield replace(mention, namesakes=tuple(others))
