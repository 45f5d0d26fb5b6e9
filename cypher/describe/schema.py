"""What the catalog lets a description leave unsaid, and what it makes necessary to say."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import lru_cache

from clew.cypher.catalog import Catalog, Pattern
from clew.cypher.describe.abbreviations import abbreviates, shown
from clew.cypher.describe.english import singular
from clew.cypher.describe.relations import Relation, label_noun, relation
from clew.cypher.plan import Direction, Match, Measure, Property, Step

_VAGUE = re.compile(r"Entity\d*")
"""What the loader calls nodes whose relationships suggest no better word."""
_ABOUT_ONE = 1.5


class Schema:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._inferred = {label.name for label in catalog.labels if label.inferred}
        self._nouns = frozenset(label_noun(label.name) for label in catalog.labels)
        self._patterns: dict[str, list[Pattern]] = defaultdict(list)
        for pattern in catalog.patterns:
            self._patterns[pattern.type].append(pattern)

    def noun(self, label: str | None) -> str | None:
        """None for a label that says nothing."""
        if not label or (label in self._inferred and _VAGUE.fullmatch(label)):
            return None
        return label_noun(label)

    def relation(self, step: Step) -> Relation:
        fits = step.direction != "both" and not step.repeats and not step.also
        if fits and (said := self._by_label(step)):
            return said
        said = relation(step.type, self._nouns_for(step))
        is_an_end = said.form == "role" and shown(step.type).startswith(("from ", "to "))
        return replace(said, head=shown(step.type)) if is_an_end else said

    def direction_note(self, step: Step) -> str:
        """A relationship that holds both ways is taken so, unless the words say otherwise."""
        said, patterns = self.relation(step), self._patterns.get(step.type, ())
        if said.is_mutual or (patterns and all(each.mutual for each in patterns)):
            return "in that direction only" * (step.direction != "both")
        return "in either direction" * (step.direction == "both")

    def as_own(self, measure: Measure) -> Measure:
        """A value of bare triples is a node one step away, but reads best as a property."""
        match measure:
            case Measure(_, [Step(_, "out", target, ()) as step], Property() as read, None):
                said = self.relation(step)
                plain = target == Match(target.label) and not self.has_lookalike(step)
                if plain and said.form == "role" and self._catalog.is_literal(target.label, read):
                    return Measure(measure.function, property=replace(read, name=said.head))
        return measure

    def has_lookalike(self, step: Step) -> bool:
        """Whether another type would be said in the same words."""
        if self.relation(step).head.startswith(("from ", "to ")):
            return False
        return _has_lookalike(step.type, tuple(self._patterns), self._nouns_for(step))

    def implies(self, type: str, direction: Direction, label: str | None) -> bool:
        """Whether all that the type leads to, in this direction, has the label."""
        if label is None:
            return True
        if direction == "both":
            return self.implies(type, "out", label) and self.implies(type, "in", label)
        counts: Counter[str] = Counter()
        for pattern in self._patterns.get(type, ()):
            counts[pattern.end if direction == "out" else pattern.start] += pattern.count
        if label not in counts:
            return False
        # From triples, each end of a type is of one kind; other labels are on nodes of two kinds.
        one_kind = counts.keys() <= self._inferred and counts[label] == max(counts.values())
        return one_kind or len(counts) == 1

    def goes_without_saying(self, step: Step, label: str | None) -> bool:
        """Whether it is a noun, and only names a label or is all that joins this one to another."""
        if self.relation(step).is_label:
            return label is not None
        ends = [
            {each.start, each.end}
            for each in self._patterns.get(step.type, ())
            if label == (each.start if step.direction == "out" else each.end)
        ]
        if len(ends) != 1 or len(ends[0]) == 1 or step.direction != "out":
            return False
        alike = (each for same in self._patterns.values() for each in same)
        is_alone = sum({each.start, each.end} == ends[0] for each in alike) == 1
        return is_alone and self.relation(step).form == "role"

    def leads_to_several(self, type: str, backwards: bool = False) -> bool:
        """Whether a node that has this relationship usually has more than one."""
        patterns = self._patterns.get(type, ())
        nodes = sum(each.ends if backwards else each.starts for each in patterns)
        return sum(each.count for each in patterns) > _ABOUT_ONE * nodes

    def leads_to_one(self, step: Step) -> bool:
        """Whether no node has two of this relationship."""
        patterns = self._patterns.get(step.type, ())
        return (
            step.direction == "out"
            and len(patterns) == 1
            and patterns[0].count == patterns[0].starts
        )

    def _by_label(self, step: Step) -> Relation | None:
        """The noun of a label, if the type says no more than that, and no other type might."""
        side = "end" if step.direction == "out" else "start"
        same = self._patterns.get(step.type, ())
        patterns = [each for each in same if getattr(each, side) == step.target.label]
        joined = [{each.start, each.end} for each in patterns]
        if any(len(ends) == 1 or ends & self._inferred for ends in joined):
            return None
        rivals = [each for each in self._catalog.patterns if {each.start, each.end} in joined]
        if shown(step.type) in ("by", "of", "for") and len(rivals) == 1:
            return Relation("role", label_noun(patterns[0].end), is_label=True)
        said = {self._label_named(each) for each in patterns}
        is_alone = not any(self._label_named(each) for each in rivals if each not in patterns)
        return said.pop() if len(said) == 1 and is_alone else None

    def _label_named(self, pattern: Pattern) -> Relation | None:
        """`HAS_CUSTOMER`, `CUST` and `customer_id` all name `Customer`."""
        name = singular(re.sub("^has | (id|code|name|number)$", "", shown(pattern.type)))
        start, end = label_noun(pattern.start), label_noun(pattern.end)
        is_noun = relation(pattern.type, self._nouns).form == "role"
        if name == end or (is_noun and name != start and abbreviates(name, end)):
            return Relation("role", end, is_label=True)
        return Relation("role", start, inverted=True, is_label=True) if name == start else None

    def _nouns_for(self, step: Step) -> frozenset[str]:
        return self._nouns | {label_noun(step.target.label or "")}


@lru_cache(maxsize=1024)
def _has_lookalike(type: str, types: tuple[str, ...], nouns: frozenset[str]) -> bool:
    same = replace(relation(type, nouns), inverted=False)
    others = (relation(other, nouns) for other in types if other != type)
    return any(replace(other, inverted=False) == same for other in others)
