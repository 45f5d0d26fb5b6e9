"""Sightings of stored names in a question, and the mentions that they come to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from clew.agent.parser.mentions import Holder, Mention, Question, Spelling
from clew.cypher.labels import UNLABELLED
from clew.cypher.plan import Node
from clew.graph_store.names import NameHit
from clew.graph_store.space import Space

MAX_NAMESAKES = 8
MAX_HOLDERS = 6
_ECHO = 0.15
"""A node of that very name is likelier to be meant than a property's copy of the name."""
_PARTIAL = 0.93


@dataclass(frozen=True)
class Sighting:
    start: int
    end: int
    hit: NameHit
    quality: float
    spelling: Spelling = "right"


Stretch = tuple[list[Sighting], bool]
"""The sightings over the same words, best first, and whether those words are surely a name."""


def mentions_of(question: Question, stretches: Sequence[Stretch], space: Space) -> list[Mention]:
    """For each stretch, a mention for each label of its nodes and each property that has it."""
    labelled = [_by_label(sightings) for sightings, _ in stretches]
    wanted = {key for labels in labelled for keys in labels.values() for key in keys}
    nodes = {node.key: node for node in space.nodes.resolve(sorted(wanted))}
    mentions: list[Mention] = []
    for (sightings, sure), labels in zip(stretches, labelled, strict=True):
        start, end = sightings[0].start, sightings[0].end
        blank = Mention("node", start, end, question.span(start, end))
        indefinite = start > 0 and question.words[start - 1].folded in ("a", "an", "any")
        for mention in _of_nodes(replace(blank, sure=sure), labels, nodes, indefinite):
            own = next(each for each in sightings if each.hit.key == mention.nodes[0].key)
            mention = replace(mention, stored=own.hit.text, spelling=own.spelling)
            mentions += [mention, *_of_namesakes(mention, space)]
        values = {each.hit: each for each in sightings[::-1] if each.hit.owner is not None}
        for each in islice(sorted(values.values(), key=lambda x: -x.quality), MAX_HOLDERS):
            holder, quality = Holder(each.hit.owner or "", each.hit.property or ""), each.quality
            value = replace(blank, kind="value", holder=holder, stored=each.hit.text)
            mentions.append(replace(value, quality=quality - _ECHO * sure, spelling=each.spelling))
    return _together(mentions, question)


def _of_namesakes(mention: Mention, space: Space) -> Iterator[Mention]:
    """A name that several nodes have is a value too, which means them all."""
    names = space.catalog.label(mention.label or "").name_properties
    if len(names) == 1 and any(node.name == mention.stored for node, _ in mention.namesakes):
        holder = Holder(mention.label or "", names[0])
        yield Mention(
            "value",
            mention.start,
            mention.end,
            mention.text,
            mention.quality,
            holder=holder,
            stored=mention.stored,
        )


def _together(mentions: list[Mention], question: Question) -> list[Mention]:
    """A name with its node's code beside it is one mention, of the node that has both."""
    for one, other in product(mentions, repeat=2):
        between = question.words[one.end : other.start]
        theirs = {*other.nodes, *dict(other.namesakes)}
        shared = [node for node in (*one.nodes, *dict(one.namesakes)) if node in theirs]
        is_beside = one.end <= other.start and all(word.text in "(,[#" for word in between)
        if (
            is_beside
            and len(shared) == 1
            and one.label == other.label
            and one.stored != other.stored
        ):
            end = other.end + (question.text[question.words[other.end - 1].end :][:1] in (")", "]"))
            both = replace(
                one,
                end=end,
                text=question.span(one.start, end),
                nodes=(*shared,),
                namesakes=(),
                sure=True,
            )
            return _together(
                [both, *(each for each in mentions if not each.overlaps(both))], question
            )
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
