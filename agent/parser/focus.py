"""What the parser is shown of a catalog: all of it, or of a large one what the question is near."""

from collections.abc import Collection
from dataclasses import replace
from typing import TypeVar

import numpy as np

from clew.agent.english.words import FUNCTION_WORDS, stem
from clew.agent.parser.features import SchemaFeatures
from clew.agent.parser.mentions import Question
from clew.agent.parser.schema import Schema, Sort
from clew.cypher.catalog import Catalog, LabelInfo, Pattern

MAX_ELEMENTS = 130
"""Labels, patterns and properties shown at once."""
_FAR = 4
_Owner = TypeVar("_Owner", LabelInfo, Pattern)


class Focus:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog = _without_echoes(catalog)
        self.whole = SchemaFeatures(Schema(catalog))
        self.stems = frozenset(
            stem(word)
            for element in self.whole.schema.elements
            for word in element.words
            if word not in FUNCTION_WORDS
        )

    def on(
        self, question: Question, needed: Collection[str] = (), most: int = MAX_ELEMENTS
    ) -> SchemaFeatures:
        shown = self.shown(question, needed, most)
        return self.whole if shown is self._catalog else SchemaFeatures(Schema(shown))

    def shown(self, question: Question, needed: Collection[str], most: int) -> Catalog:
        """The elements with the `needed` titles come first, then labels that the question names."""
        schema = self.whole.schema
        if len(schema.elements) <= most:
            return self._catalog
        shown: set[int] = set()
        relevance = self._relevance(question)
        relevance[[schema.titled[title] for title in needed if title in schema.titled]] += 10
        for index in np.argsort(-relevance, kind="stable").tolist():
            if len(more := shown | self._with_owners(index)) <= most:
                shown = more
        return keeping(self._catalog, {schema.elements[index].title for index in shown})

    def _with_owners(self, index: int) -> set[int]:
        element = self.whole.schema.elements[index]
        owners = (owner for owner in (element.first, element.second) if owner >= 0)
        return {index}.union(*map(self._with_owners, owners))

    def _relevance(self, question: Question) -> "np.ndarray[tuple[int], np.dtype[np.float64]]":
        schema = self.whole.schema
        likeness = self.whole.likeness([word.folded for word in question.words])
        whole = likeness[..., 0].max(axis=0)
        alike = (likeness[..., 2] + likeness[..., 3]).max(axis=0) / 2
        alike = np.maximum(alike, 0.8 * likeness[..., 4:].max(axis=(0, 2))) + whole**4
        held = {(m.holder.owner, m.holder.property) for m in question.mentions if m.holder}
        names = {m.label for m in question.mentions} | {owner for owner, _ in held}
        seeds = {i for name, i in schema.labels.items() if name in names or alike[i] > 0.7}
        distances = [min([_FAR, *(row[seed] for seed in seeds)]) for row in schema.distances]
        relevance = np.zeros(len(schema.elements))
        for index, element in enumerate(schema.elements):
            labels = [i for i in self._with_owners(index) if schema.elements[i].sort == Sort.LABEL]
            distance = sum(distances[label] for label in labels) / len(labels)
            holds = (schema.elements[element.first].name, element.name) in held
            structure = 0.35 * (element.prop is None or element.sort == Sort.NAME)
            structure += (element.name in names) + (
                element.sort == Sort.LABEL and whole[index] == 1
            )
            relevance[index] = alike[index] + holds + structure - 0.2 * distance
        return relevance


def keeping(catalog: Catalog, titles: Collection[str]) -> Catalog:
    """With only the elements that have these titles."""

    def trimmed(owner: _Owner, title: str) -> _Owner:
        kept = (each for each in owner.properties if f"{title}.{each.name}" in titles)
        return replace(owner, properties=tuple(kept))

    named = ((each, f"{each.start}-{each.type}->{each.end}") for each in catalog.patterns)
    return replace(
        catalog,
        labels=tuple(trimmed(each, each.name) for each in catalog.labels if each.name in titles),
        patterns=tuple(trimmed(each, title) for each, title in named if title in titles),
    )


def _without_echoes(catalog: Catalog) -> Catalog:
    """In bare triples a type joins two kinds. Its smaller patterns only repeat the relationships
    of nodes that are of a further kind as well."""
    inferred = {label.name for label in catalog.labels if label.inferred}
    made_up = [p for p in catalog.patterns if {p.start, p.end} <= inferred]
    main = {pattern.type: pattern for pattern in sorted(made_up, key=lambda p: p.count)}
    echoes = set(made_up) - set(main.values())
    return replace(catalog, patterns=tuple(p for p in catalog.patterns if p not in echoes))
