"""Measures as Cypher, and the tests that compare them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from clew.cypher.compiler.syntax import PlanError, block
from clew.cypher.compiler.values import (
    TEXT_OPERATORS,
    compare,
    compare_with_given,
    kind_of,
    typed,
)
from clew.cypher.plan import Match, Mean, Measure, Property, Rank, Step, Test
from clew.cypher.shape import OPPOSITE

if TYPE_CHECKING:
    from clew.cypher.compiler.sets import Sets


@dataclass(frozen=True)
class Items:
    """Clauses that yield one row for each thing that a measure takes in."""

    lines: tuple[str, ...]
    item: str
    """A node or a value; null where the value is missing or of the wrong kind."""
    trail: str | None = None
    """Element ids along one way to the item: node, relationship, node and so on."""


class Measures:
    def __init__(self, sets: Sets) -> None:
        self._sets = sets
        self._dialect = sets.dialect

    def items(
        self, measure: Measure, node: str, label: str | None, *, traced: bool = False
    ) -> Items:
        kind_of(measure)
        lines: list[str] = []
        edge, trail = None, f"[elementId({node})]" if traced else None
        for position, step in enumerate(measure.steps, 1):
            hop = self._sets.hop(step, node, label)
            edge, node, label = hop.edge, hop.node, step.target.label
            holders = [node]
            if position == len(measure.steps) and measure.property:
                multiplies = measure.times and measure.function not in ("value", "count")
                read = [measure.property, *([measure.times] if multiplies else [])]
                holders = [*dict.fromkeys(edge if p and p.on_edge else node for p in read)]
                adds = measure.function in ("sum", "avg")
                if adds and self._dialect.catalog.is_literal(label, measure.property):
                    holders = [edge, node]
            kept = f"DISTINCT {', '.join(holders)}"
            if trail:
                longer = f"min({trail} + [elementId({edge}), elementId({node})])"
                trail = self._dialect.fresh("trail")
                kept = f"{', '.join(holders)}, {longer} AS {trail}"
            lines += [*hop.lines, f"WITH {kept}"]
        unwinding, item = self.item(measure, node, edge)
        return Items((*lines, *unwinding), item, trail)

    def item(self, measure: Measure, node: str, edge: str | None) -> tuple[list[str], str]:
        """Clauses that take lists apart, and what the measure reads at the end of its steps."""
        if measure.property is None:
            return [], node
        lines: list[str] = []

        def read(property: Property, unwind: bool) -> str:
            stored = self._stored(property, node, edge)
            if not unwind:
                return stored
            item = self._dialect.fresh("item")
            lines.append(f"UNWIND {stored} AS {item}")
            return item

        if measure.function in ("value", "count"):
            return lines, read(measure.property, unwind=True)
        factors = [measure.property, *([measure.times] if measure.times else [])]
        kind = kind_of(measure)
        return lines, " * ".join(typed(read(p, p.is_list), kind) for p in factors)

    @staticmethod
    def aggregate(measure: Measure, item: str) -> str:
        match measure.function:
            case "count":
                return f"count(DISTINCT {item})"
            case "avg":
                # Neo4j's avg() is a running mean, whose rounding depends on the order of the rows.
                return f"sum({item}) / toFloat(nullIf(count({item}), 0))"
        return f"{measure.function}({item})"

    def values(self, measure: Measure, node: str, label: str | None) -> str:
        """A list of the measure's values for one node: all of a `value`, else just one.

        It must stand in a WHERE or be a whole column: elsewhere Neo4j mistakes an expression around
        an aggregating subquery for an aggregate.
        """
        return block("COLLECT", self._query(measure, node, label))

    def bind(self, measure: Measure, node: str, label: str | None, name: str) -> str:
        """A clause that gives a row for each of those values, as `name`."""
        if own := _own_scalar(measure):
            return f"WITH *, {self._stored(own, node, None)} AS {name}"
        *lines, last = self._query(measure, node, label)
        return self._sets.call([*lines, f"{last} AS {name}"], node)

    def _query(self, measure: Measure, node: str, label: str | None) -> list[str]:
        items = self.items(measure, node, label)
        lines, item = list(items.lines), items.item
        if measure.function == "value":
            return [*lines, f"RETURN {item}"]
        if not item.isidentifier():
            item = self._dialect.fresh("item")
            lines.append(f"WITH {items.item} AS {item}")
        return [*lines, f"RETURN {self.aggregate(measure, item)}"]

    def score(self, rank: Rank, node: str, label: str | None, name: str) -> str:
        """A clause that binds the value that a node is ranked by: its best, if it has several."""
        measure = rank.measure
        if own := _own_scalar(measure):
            return f"WITH *, {typed(self._stored(own, node, None), own.kind)} AS {name}"
        if measure.function == "value":
            measure = replace(measure, function="max" if rank.descending else "min", times=None)
        return self.bind(measure, node, label, name)

    def test(self, test: Test, node: str, label: str | None) -> str:
        measure = test.measure
        if own := _own_scalar(measure):
            return self.passes(test, self._stored(own, node, None), label)
        values = self.values(measure, node, label)
        if measure.function != "value" and not isinstance(test.value, Match):
            return self.passes(test, f"{values}[0]", label)
        value = self._dialect.fresh("value")
        return f"any({value} IN {values} WHERE {self.passes(test, value, label)})"

    def edge_test(self, test: Test, step: Step, edge: str, target: str) -> str:
        """A test of a step: on its relationship, unless the measure is one of the target node."""
        measure, label = test.measure, step.target.label
        if measure.steps or measure.property is None or not measure.property.on_edge:
            return self.test(test, target, label)
        if measure.function != "value":
            raise PlanError("A test on one relationship takes the property as it is.")
        # The relationships to compare with: all like this one, or those of the other nodes.
        direction = OPPOSITE[step.direction] if isinstance(test.value, Mean) else "both"
        test = replace(
            test, measure=replace(measure, steps=(Step(step.type, direction, Match(None)),))
        )
        stored = self._stored(measure.property, target, edge)
        if not measure.property.is_list:
            return self.passes(test, stored, label)
        value = self._dialect.fresh("value")
        return f"any({value} IN [] + {stored} WHERE {self.passes(test, value, label)})"

    def passes(self, test: Test, value: str, label: str | None) -> str:
        """Whether one value of the test's measure passes, for a node with the label."""
        kind, operator, other = kind_of(test.measure), test.operator, test.value
        if operator == "present":
            return f"{value} IS NOT NULL"
        if other is None:
            raise PlanError(f"The test {operator!r} needs a value.")
        if isinstance(other, Mean):
            if kind != "number":
                raise PlanError("Only numbers have a mean.")
            mean = self._reference(Match(label), test.measure, "avg")
            return compare(value, kind, operator, mean)
        if not isinstance(other, Match):
            return compare_with_given(self._dialect, value, kind, operator, other)
        if operator == "=" or operator in TEXT_OPERATORS:
            each, others = self._dialect.fresh("other"), self._reference(other, test.measure, "all")
            return f"any({each} IN {others} WHERE {compare(value, kind, operator, each)})"
        bound = self._reference(other, test.measure, "max" if ">" in operator else "min")
        return compare(value, kind, operator, bound)

    def _reference(self, match: Match, measure: Measure, function: str) -> str:
        """The name of the `avg`, `min`, `max` or `all` of the values of a match's nodes."""

        def query(name: str) -> list[str]:
            rows, value = self._sets.rows(match), self._dialect.fresh("value")
            binding = self.bind(measure, rows.node, match.label, value)
            item = typed(value, kind_of(measure))
            result = f"{function}({item})"
            if function == "all":
                result = f"collect(DISTINCT {item})"
            elif function == "avg":
                result = self.aggregate(Measure("avg"), item)
            return [*rows.lines, binding, f"RETURN {result} AS {name}"]

        return self._sets.constant((match, measure, function), f"{function}_", query)

    def _stored(self, property: Property, node: str, edge: str | None) -> str:
        holder = edge if property.on_edge else node
        if holder is None:
            raise PlanError(f"{property.name!r} is on a relationship, but no step leads to one.")
        return self._dialect.property(holder, property.name)


def _own_scalar(measure: Measure) -> Property | None:
    """The property, if the measure is just a single value on the node itself."""
    if measure.function != "value" or measure.steps or measure.property is None:
        return None
    return None if measure.property.is_list else measure.property
