"""What the catalog lets a description leave unsaid, and what it makes necessary to say."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import lru_cache

from clew.cypher.catalog import Catalog, Pattern
from clew.cypher.describe.abbreviations import spelt_out
from clew.cypher.describe.relations import Relation, relation
from clew.cypher.plan import Direction, Step

_VAGUE = re.compile(r"Entity\d*")
"""What the loader calls nodes whose relationships suggest no better word."""
_ABOUT_ONE = 1.5


class Schema:
    def __init__(self, catalog: Catalog) -> None:
        self._inferred = {label.name for label in catalog.labels if label.inferred}
        self._nouns = frozenset(spelt_out(label.name) for label in catalog.labels)
        self._patterns: dict[str, list[Pattern]] = defaultdict(list)
        for pattern in catalog.patterns:
            self._patterns[pattern.type].append(pattern)

    def noun(self, label: str | None) -> str | None:
        """None for a label that says nothing."""
        if not label or (label in self._inferred and _VAGUE.fullmatch(label)):
            return None
        return spelt_out(label)

    def relation(self, step: Step) -> Relation:
        return relation(step.type, self._nouns_for(step))

    def has_lookalike(self, step: Step) -> bool:
        """Whether another type would be said in the same words."""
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
        """Whether it is all that joins the label to another, and only names one of the two."""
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

    def leads_to_several(self, type: str) -> bool:
        """Whether a node that has this relationship usually has more than one."""
        patterns = self._patterns.get(type, ())
        return sum(p.count for p in patterns) > _ABOUT_ONE * sum(p.starts for p in patterns)

    def leads_to_one(self, step: Step) -> bool:
        """Whether no node has two of this relationship."""
        patterns = self._patterns.get(step.type, ())
        return (
            step.direction == "out"
            and len(patterns) == 1
            and patterns[0].count == patterns[0].starts
        )

    def _nouns_for(self, step: Step) -> frozenset[str]:
        return self._nouns | {spelt_out(step.target.label or "")}


@lru_cache(maxsize=1024)
def _has_lookalike(type: str, types: tuple[str, ...], nouns: frozenset[str]) -> bool:
    same = replace(relation(type, nouns), inverted=False)
    others = (relation(other, nouns) for other in types if other != type)
    return any(replace(other, inverted=False) == same for other in others)
