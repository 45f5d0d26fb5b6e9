"""Near twins of a case that the graph cannot answer: it lacks a property, a link or a name."""

from dataclasses import replace
from random import Random

import numpy as np

from clew.agent.parser.actions import Pointed, Token
from clew.agent.parser.features import NEAREST_WORD, SchemaFeatures
from clew.agent.parser.focus import keeping
from clew.agent.parser.likeness import Phrases
from clew.agent.parser.mentions import Mention
from clew.agent.parser.schema import Schema, Sort
from clew.agent.parser.tags import Tag
from clew.cypher.catalog import Catalog
from training.cases import Case, Unusable

_STAND_INS = (Sort.NAME, Sort.NAME_PART, Sort.KEY)
"""A node itself may be shown for these."""
_ALIKE = 0.62


def without_a_part(
    catalog: Catalog, case: Case, tokens: list[Token], rng: Random
) -> tuple[Catalog, Case]:
    """The part is one that some words ask for, and nothing left is as near to them."""
    schema = Schema(catalog)
    titles = sorted({each.title for each in tokens if isinstance(each, Pointed)} & {*schema.titled})
    index = schema.titled[rng.choice(titles or [schema.elements[0].title])]
    element, words = schema.elements[index], case.question.words
    if not titles or element.sort in _STAND_INS or len(catalog.labels) < 2 - bool(element.prop):
        raise Unusable("nothing to take away")
    gone = {index}
    for _ in range(2):
        gone |= {i for i, x in enumerate(schema.elements) if gone & {x.first, x.second}}
    left = [i for i in range(len(schema.elements)) if i not in gone]
    said = ["" if i in case.question.named else word.folded for i, word in enumerate(words)]
    near = SchemaFeatures(schema).likeness(said)[..., NEAREST_WORD]
    asking = (near[:, index] > 0.4) & (
        near[:, left].max(axis=1) < np.minimum(near[:, index], _ALIKE)
    )
    others = Phrases([schema.elements[i].words for i in left]).vectors
    if not asking.any() or (others @ Phrases([element.words]).vectors[0]).max() > 0.75:
        raise Unusable("another part would do")
    tags = [Tag.UNKNOWN if each else Tag.PLAIN for each in asking]
    for mention in (each for each in tokens if isinstance(each, Mention)):
        tags[mention.start : mention.end] = [Tag.NAME] * (mention.end - mention.start)
    kept = keeping(catalog, {schema.elements[i].title for i in left})
    return kept, replace(case, plan=None, tags=tuple(tags))


def without_a_name(case: Case, tokens: list[Token], rng: Random) -> Case:
    """One name is not in the graph, though a part of it may be another node's name."""
    used = [each for each in tokens if isinstance(each, Mention) and each.is_said]
    names = [each for each in used if each.nodes and not each.text.islower()]
    if not names:
        raise Unusable("no name")
    name, tags = rng.choice(names), [Tag.PLAIN] * len(case.question.words)
    for mention in used:
        tags[mention.start : mention.end] = [Tag.NAME] * (mention.end - mention.start)
    rest = [m for m in case.question.mentions if not (m.overlaps(name) and m.stored)]
    if name.end - name.start > 1 and rng.random() < 0.4:
        cut = rng.choice(({"start": name.start + 1}, {"end": name.end - 1}))
        rest.append(replace(name, **cut, quality=rng.choice((1.0, 0.85, 0.75))))
    question = replace(case.question, mentions=tuple(sorted(rest, key=lambda m: m.start)))
    return replace(case, question=question, plan=None, tags=tuple(tags))
