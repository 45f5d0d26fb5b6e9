"""Expressions as Cypher, and the tests that compare them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TYPE_CHECKING, assert_never

from clew.cypher.arithmetic import computed
from clew.cypher.catalog import PropertyInfo
from clew.cypher.compiler.comparisons import compare, compare_with_given, iso
from clew.cypher.compiler.names import name_of
from clew.cypher.compiler.syntax import block
from clew.cypher.forms import Term, meaning
from clew.cypher.operations import OPERATIONS, has_several, kind_of
from clew.cypher.plan import (
    LINK,
    Aggregate,
    Constant,
    Expression,
    Formula,
    Function,
    Match,
    Mean,
    Measure,
    Nested,
    Plan,
    PlanError,
    Property,
    Step,
    Test,
)
from clew.cypher.rows import Route, as_step, counts_each_link, has_link, route_of, things_in
from clew.cypher.shape import OPPOSITE

if TYPE_CHECKING:
    from clew.cypher.compiler.sets import Sets


@dataclass(frozen=True)
class Place:
    """A node in hand, and the relationship that led to it."""

    node: str
    label: str | None
    edge: str | None = None
    step: Step | None = None


@dataclass(frozen=True)
class Scope:
    places: Mapping[Route, Place]
    terms: dict[Expression, Term] = field(default_factory=dict)
    """What already has a variable."""
    before: list[str] | None = None
    """Takes the clauses that must come first. Outside a WHERE, Neo4j mistakes an expression around
    an aggregating subquery for an aggregate."""

    @property
    def here(self) -> Place:
        if () not in self.places:
            raise PlanError("A test on groups cannot be about one node.")
        return self.places[()]

    @staticmethod
    def at(place: Place, before: list[str] | None = None) -> Scope:
        return Scope({(): place}, before=before)


@dataclass(frozen=True)
class Several:
    items: str
    """A list."""
    item: Callable[[str], Term]


def aggregate(function: Function, term: Term, distinct: bool = False) -> Term:
    each = "DISTINCT " * distinct
    match function:
        case "value":
            return Term(f"collect({each}{term})", term.kind, native=term.native)
        case "count":
            return Term(f"count({each}{term.shown})", "number")
        case "sum":
            return Term(f"sum({each}{term})", "number")
        case "avg":
            # Neo4j's avg() is a running mean, whose rounding depends on the order of the rows.
            return Term(f"(sum({each}{term}) / toFloat(nullIf(count({each}{term}), 0)))", "number")
        case "median":
            return Term(f"percentileCont({each}{term}, 0.5)", "number")
        case "min" | "max":
            return term.named(f"{function}({term})")
    assert_never(function)


class Expressions:
    def __init__(self, sets: Sets) -> None:
        self._sets = sets
        self._dialect = sets.dialect

    def term(self, expression: Expression, scope: Scope, greatest: bool = False) -> Term:
        """Of several values, the least or the `greatest`."""
        kind = kind_of(expression)
        if has_several(expression):
            if isinstance(expression, Formula | Constant):
                raise PlanError("Labels and property names have no least.")
            return self.term(replace(expression, function="max" if greatest else "min"), scope)
        if expression in scope.terms:
            return scope.terms[expression]
        match expression:
            case Constant(value):
                written = iso(value) if isinstance(value, date) else value
                return Term(self._dialect.value(written), kind)
            case Measure():
                return self._measure(expression, scope)
            case Formula():
                return self._formula(expression, scope)
            case Nested():
                return self._sets.tables.nested(expression)
            case Aggregate():
                raise PlanError("An aggregate stands only in a table's columns, having or order.")
        assert_never(expression)

    def cell(self, expression: Expression, scope: Scope) -> Term:
        """As a table holds it: several values are a list, in which nodes are names."""
        if not has_several(expression):
            return self.term(expression, scope)
        several, item = self.several(expression, scope, shown=True), self._dialect.fresh("item")
        if kind_of(expression) == "node":
            shown = name_of(item, None, self._dialect.catalog)
        elif (shown := several.item(item).shown) == item:
            return Term(several.items, "other")
        return Term(f"[{item} IN {several.items} | {shown}]", "other")

    def several(self, expression: Expression, scope: Scope, shown: bool = False) -> Several:
        """Any expression's values as a list. `shown` keeps those that are not of its kind."""
        kind = kind_of(expression)
        if not has_several(expression):
            term = self.term(expression, scope)
            return Several(f"[{term}]", term.named)
        if bound := scope.terms.get(expression):
            return Several(bound.value, replace(bound, kind=kind).named)
        if isinstance(expression, Nested):
            term = self._sets.tables.nested(expression)
            return Several(term.value, term.named)
        if isinstance(expression, Formula):
            return Several(self._schema_list(expression, scope), lambda item: Term(item, kind))
        if isinstance(expression, Aggregate):
            raise PlanError("An aggregate stands only in a table's columns, having or order.")
        assert isinstance(expression, Measure)
        place, measure = self._start(expression, scope)
        if not measure.steps and (read := measure.property):
            stored = self._stored(read, place)
            return Several(f"([] + {stored})", lambda item: self._meant(item, read, place))
        lines, term = self.items(measure, place)
        item = self._dialect.fresh("item")
        lines += [f"WITH {term.shown if shown else term} AS {item} WHERE {item} IS NOT NULL"]
        return Several(self.subquery("COLLECT", [*lines, f"RETURN {item}"], scope), term.named)

    def subquery(self, keyword: str, lines: list[str], scope: Scope) -> str:
        """One with another inside gets a variable first, as that other may aggregate."""
        text = block(keyword, lines)
        if scope.before is None or not any("COLLECT {" in x or "CALL (" in x for x in lines):
            return text
        scope.before.append(f"WITH *, {text} AS {(name := self._dialect.fresh('found'))}")
        return name

    def items(self, measure: Measure, place: Place) -> tuple[list[str], Term]:
        """Clauses that yield one row for each thing that a measure takes in, and that thing."""
        lines: list[str] = []
        for position, step in enumerate(measure.steps, 1):
            near = place
            hop, place = self._sets.hop(step, place)
            lines += hop
            kept = [place.node]
            if position == len(measure.steps) and has_link(step):
                read = things_in([replace(measure, steps=())])
                kept = [(place.edge or "") if thing.property else place.node for thing in read]
                if counts_each_link(measure, self._dialect.catalog):
                    kept = [place.edge or "", place.node]
            if not measure.per_path:
                lines.append(f"WITH DISTINCT {', '.join(kept or [place.node])}")
            elif step.repeats:
                lines.append(f"WITH DISTINCT {near.node}, {place.node}")
        return self.item(measure, place, lines)

    def item(self, measure: Measure, place: Place, lines: list[str]) -> tuple[list[str], Term]:
        """What a measure reads at the end of its steps, after these clauses and any it needs."""
        if measure.formula:
            return lines, self.term(measure.formula, Scope.at(place, lines))
        if measure.property is None:
            return lines, Term(place.node, "node")
        if (info := self._info(read := measure.property, place)) and info.formula:

            def operand(name: str) -> str:
                return self.item(Measure("value", (), replace(read, name=name)), place, [])[1].value

            return lines, Term(computed(info.formula, operand), "number")
        stored = self._stored(measure.property, place)
        if measure.property.is_list:
            item = self._dialect.fresh("item")
            lines, stored = [*lines, f"UNWIND {stored} AS {item}"], item
        return lines, self._meant(stored, measure.property, place)

    def test(self, test: Test, scope: Scope) -> str:
        if not has_several(test.measure):
            return self.passes(test, self.term(test.measure, scope), scope)
        several = self.several(test.measure, scope, shown=test.operator == "present")
        value = self._dialect.fresh("value")
        passes = self.passes(test, several.item(value), scope)
        return f"any({value} IN {several.items} WHERE {passes})"

    def passes(self, test: Test, term: Term, scope: Scope) -> str:
        """Whether one value of the test's measure passes."""
        if test.operator == "present":
            return f"{term.shown} IS NOT NULL"
        other = test.value
        if other is None:
            raise PlanError(f"The test {test.operator!r} needs a value.")
        if isinstance(other, Mean | Match):
            other = self._peers(test, other, scope.here)
        if not isinstance(other, Expression):
            return compare_with_given(self._dialect, term, test, other)
        if not has_several(other):
            return compare(term, test, self.term(other, scope))
        if isinstance(other, Nested) and test.operator[0] in "<>" and test.operator != "<>":
            bound = Nested(other.plan, "max" if ">" in test.operator else "min")
            return compare(term, test, self.term(bound, scope))
        several, each = self.several(other, scope), self._dialect.fresh("other")
        if isinstance(other, Nested) and test.operator == "<>":
            equal = self.passes(replace(test, operator="=", value=other), term, scope)
            return f"({term} IS NOT NULL AND NOT {equal})"
        if test.operator == "=" and not term.native and not several.item(each).native:
            return f"{term.compared} IN {several.items}"
        return f"any({each} IN {several.items} WHERE {compare(term, test, several.item(each))})"

    def _peers(self, test: Test, other: Mean | Match, place: Place) -> Nested:
        """The same measure of other nodes. For a relationship: of all like it, or of theirs."""
        measure = test.measure
        if isinstance(measure, Measure):
            steps = tuple(map(as_step, measure.steps))
            if place.step and not steps and measure.property and measure.property.on_edge:
                back = OPPOSITE[place.step.direction] if isinstance(other, Mean) else "both"
                steps = (Step(place.step.type, back, Match(None), also=place.step.also),)
            measure = replace(measure, steps=steps)
        if isinstance(other, Match):
            return Nested(Plan("table", other, columns=(measure,)))
        return Nested(Plan("table", Match(place.label), columns=(measure,)), "avg")

    def _start(self, measure: Measure, scope: Scope) -> tuple[Place, Measure]:
        """Where on the row it starts, and what remains of it from there."""
        route = route_of(measure)
        if route not in scope.places:
            raise PlanError(
                "A join stands only in a table, and an aggregate's row is gone after it."
            )
        return scope.places[route], replace(measure, steps=measure.steps[len(route) :])

    def _measure(self, whole: Measure, scope: Scope) -> Term:
        place, measure = self._start(whole, scope)
        if measure.function == "value":
            if measure.formula:
                return self.term(measure.formula, Scope.at(place, scope.before))
            return self.item(measure, place, [])[1]
        lines, item = self.items(measure, place)
        if measure.function == "count" and item.kind == "node" and lines:
            last = lines.pop() if lines[-1].startswith("WITH DISTINCT") else ""
            text = block("COUNT", [*lines, *[f"RETURN{last[4:]}"] * bool(last)])
            if scope.before is None:
                return Term(text, "number")
            scope.terms[whole] = Term(self._dialect.fresh("count"), "number")
            scope.before.append(f"WITH *, {text} AS {scope.terms[whole]}")
            return scope.terms[whole]
        if not item.value.isidentifier():
            name = self._dialect.fresh("item")
            lines.append(f"WITH {item.shown if measure.function == 'count' else item} AS {name}")
            item = item.named(name)
        distinct = measure.function == "count" and not measure.per_path
        result = aggregate(measure.function, item, distinct)
        if scope.before is None:
            return result.named(block("COLLECT", [*lines, f"RETURN {result}"]) + "[0]")
        name = self._dialect.fresh(measure.function)
        held = [place.node] if measure.steps else self.variables(measure, Scope.at(place))
        scope.before.append(self._sets.call([*lines, f"RETURN {result} AS {name}"], *held))
        scope.terms[whole] = result.named(name)
        return scope.terms[whole]

    def variables(self, expression: Expression, scope: Scope) -> list[str]:
        """Those of the row's nodes and relationships that it reads."""
        places = ((thing, self._start(thing, scope)[0]) for thing in things_in([expression]))
        return [self._stored(LINK, at) if thing.property else at.node for thing, at in places]

    def _formula(self, formula: Formula, scope: Scope) -> Term:
        operation, first = OPERATIONS[formula.operator], formula.operands[:1]
        if len(formula.operands) != len(operation.takes):
            raise PlanError(f"{formula.operator!r} takes {len(operation.takes)} operands.")
        if formula.operator == "items":
            raise PlanError("Only a table has a row for each item.")
        if formula.operator == "size" and isinstance(first[0], Expression):
            return Term(f"size({self.several(first[0], scope, shown=True).items})", "number")
        terms = [
            self.term(each, scope)
            if isinstance(each, Expression)
            else Term(self._sets.holds(each, scope), "boolean")
            for each in formula.operands
        ]
        for term, wanted in zip(terms, operation.takes, strict=True):
            if wanted not in (None, term.kind):
                raise PlanError(f"{formula.operator!r} takes a {wanted}, and this is {term.kind}.")
        if operation.kind is None and any(term.native for term in terms):
            terms = [Term(term.text, "date") if term.native else term for term in terms]
        return Term(operation.cypher.format(*terms), kind_of(formula))

    def _schema_list(self, formula: Formula, scope: Scope) -> str:
        """Labels or property names, but only those that the catalog shows."""
        [operand] = formula.operands
        assert isinstance(operand, Expression)
        of_links = isinstance(operand, Measure) and operand.property == LINK
        known = self._dialect.catalog.schema_names(formula.operator, of_links)
        each = self._dialect.fresh("name")
        listed = f"{formula.operator}({self.term(operand, scope)})"
        return f"[{each} IN {listed} WHERE {each} IN {self._dialect.value(sorted(known))}]"

    def _stored(self, property: Property, place: Place) -> str:
        holder = place.edge if property.on_edge else place.node
        if not holder:
            where = "a relationship" if property.on_edge else "a node"
            raise PlanError(f"{property.name!r} is on {where}, but no step leads to one.")
        return holder if property == LINK else self._dialect.property(holder, property.name)

    def _info(self, property: Property, place: Place) -> PropertyInfo | None:
        owner = place.label
        if property.on_edge:
            owner = place.step.type if place.step and not place.step.also else None
        return self._dialect.catalog.property(owner, property.name, property.on_edge)

    def _meant(self, stored: str, property: Property, place: Place) -> Term:
        info = self._info(property, place)
        form = info.form if info and info.kind == property.kind else ""
        return meaning(
            stored, property.kind, "" if form == "plain" and self._dialect.is_run else form
        )
