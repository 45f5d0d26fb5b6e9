"""What the parser is shown of a catalog: all of it, or of a large one what the question is near."""

from dataclasses import replace

import numpy as np

from clew.agent.english.words import FUNCTION_WORDS, stem
from clew.agent.language.features import SchemaFeatures
from clew.agent.language.mentions import Question
from clew.agent.language.schema import FAR, Schema, Sort
from clew.cypher.catalog import Catalog

MAX_ELEMENTS = 130
"""Labels, patterns and properties shown at once."""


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

    def on(self, question: Question) -> SchemaFeatures:
        schema = self.whole.schema
        if len(schema.elements) <= MAX_ELEMENTS:
            return self.whole
        shown: set[int] = set()
        for index in np.argsort(-self._relevance(question), kind="stable").tolist():
            needed = self._with_owners(index)
            if len(shown | needed) <= MAX_ELEMENTS:
                shown |= needed
        titles = {schema.elements[index].title for index in shown}
        labels = tuple(
            replace(
                label,
                properties=tuple(p for p in label.properties if f"{label.name}.{p.name}" in titles),
            )
            for label in self._catalog.labels
            if label.name in titles
        )
        patterns = tuple(
            replace(
                each, properties=tuple(p for p in each.properties if f"{title}.{p.name}" in titles)
            )
            for each in self._catalog.patterns
            if (title := f"{each.start}-{each.type}->{each.end}") in titles
        )
        return SchemaFeatures(Schema(replace(self._catalog, labels=labels, patterns=patterns)))

    def _with_owners(self, index: int) -> set[int]:
        element = self.whole.schema.elements[index]
        owners = (owner for owner in (element.first, element.second) if owner >= 0)
        return {index}.union(*map(self._with_owners, owners))

    def _relevance(self, question: Question) -> "np.ndarray[tuple[int], np.dtype[np.float64]]":
        schema = self.whole.schema
        likeness = self.whole.likeness([word.folded for word in question.words])
        alike = (likeness[..., 2] + likeness[..., 3]).max(axis=0) / 2
        held = {(h.owner, h.property) for m in question.mentions for h in m.holders}
        names = {m.label for m in question.mentions} | {owner for owner, _ in held}
        seeds = {i for name, i in schema.labels.items() if name in names or alike[i] > 0.7}
        distances = [min((row[seed] for seed in seeds), default=FAR) for row in schema.distances]
        relevance = np.zeros(len(schema.elements))
        for index, element in enumerate(schema.elements):
            labels = [i for i in self._with_owners(index) if schema.elements[i].sort == Sort.LABEL]
            distance = sum(distances[label] for label in labels) / len(labels)
            holds = (schema.elements[element.first].name, element.name) in held
            structure = 0.35 * (element.prop is None) + (element.name in names)
            relevance[index] = alike[index] + holds + structure - 0.2 * distance
        return relevance


def _without_echoes(catalog: Catalog) -> Catalog:
    """In bare triples a type joins two kinds. Its smaller patterns only repeat the relationships
    of nodes that are of a further kind as well."""
    inferred = {label.name for label in catalog.labels if label.inferred}
    made_up = [p for p in catalog.patterns if {p.start, p.end} <= inferred]
    main = {pattern.type: pattern for pattern in sorted(made_up, key=lambda p: p.count)}
    echoes = set(made_up) - set(main.values())
    return replace(catalog, patterns=tuple(p for p in catalog.patterns if p not in echoes))
