"""Cypher's expressions, worked out as a plan's expressions and clauses about a pattern's things."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass, replace
from datetime import UTC, date, datetime
from functools import lru_cache, reduce

from clew.cypher.assembly import ROW
from clew.cypher.catalog import KEY_PROPERTY
from clew.cypher.clauses import FALSE, TRUE, all_of, any_of, conjuncts, negated, unless
from clew.cypher.compiler.dialects import Literal, Without
from clew.cypher.compiler.names import name_of
from clew.cypher.forms import meant
from clew.cypher.labels import LOADED, UNLABELLED
from clew.cypher.operations import OPERATIONS, SECONDS, has_several, kind_of
from clew.cypher.patterns import At, On, Pattern, is_read
from clew.cypher.plan import (
    LINK,
    Aggregate,
    AnyOf,
    Clause,
    Constant,
    Expression,
    Formula,
    Function,
    Kind,
    Match,
    Nested,
    Operator,
    Part,
    Property,
    Step,
    Test,
    Within,
)
from clew.cypher.reader.idioms import HOLE, holes, spelled, stored_in, template
from clew.cypher.reader.values import Values, plain, shifted
from clew.cypher.syntax import CypherError, parse_expression
from clew.cypher.syntax.tree import Call, Loop, Subquery, Tree, Value, Variable
from clew.cypher.traversal import find, rewritten

_OPERATORS: dict[str, Operator] = {"starts with": "starts", "ends with": "ends", "=~": "matches"}
_OPERATORS |= {
    "contains": "contains",
    "=": "=",
    "<>": "<>",
    "<": "<",
    "<=": "<=",
    ">": ">",
    ">=": ">=",
}
_AGGREGATES: dict[str, Function] = {
    "count": "count",
    "sum": "sum",
    "avg": "avg",
    "collect": "value",
}
_AGGREGATES |= {"min": "min", "max": "max"}
_MEAN = "sum(%s{0}) / toFloat(nullIf(count(%s{0}), 0))"


@dataclass(frozen=True)
class Way:
    """A shortest path, or with `part` its `stops`, its `links`, one `stop` or its `length`."""

    start: int
    step: Step
    goal: int
    part: str = ""


@dataclass(frozen=True, eq=False)
class Gathered:
    """A list with an item for each row of some table: its first `count`, or the one `at`."""

    item: Symbol
    table: object
    count: int | None = None
    at: int | None = None


@dataclass(frozen=True)
class Bound:
    """A comparison with the value at some place of a ranking, which is a cut that keeps ties."""

    key: Symbol
    operator: Operator
    picked: Gathered


Symbol = Expression | Clause | Way | Gathered | Bound | list["Symbol"] | dict[str, "Symbol"]
Names = Mapping[str, Symbol]


class Evaluator(ABC):
    pattern: Pattern
    without: Without

    @abstractmethod
    def subquery(self, tree: Subquery, names: Names) -> Symbol: ...

    @abstractmethod
    def listed(self, gathered: Gathered) -> Expression: ...

    def expression(self, tree: Tree, names: Names) -> Expression:
        return self.as_expression(self.symbol(tree, names))

    def as_expression(self, symbol: Symbol) -> Expression:
        if isinstance(symbol, Expression):
            return symbol
        if isinstance(symbol, Clause):
            return Formula("if", (symbol, Constant(False), Constant(True)))
        if isinstance(symbol, Gathered) and symbol.at is None and symbol.count is None:
            return self.listed(symbol)
        if isinstance(symbol, list) and len(symbol) > 1:
            return reduce(lambda *two: Formula("pair", two), map(self.as_expression, symbol))
        what = {Way: "a path", dict: "a map"}.get(type(symbol), "a list")
        raise CypherError(f"it uses {what} as a value")

    def condition(self, tree: Tree, names: Names) -> Clause:
        match symbol := self.symbol(tree, names):
            case Constant(bool() | None):
                return TRUE if symbol.value else FALSE
            case _ if isinstance(symbol, Clause):
                return symbol
        return Test(self.as_expression(symbol), "=", True)

    def labelled(self, node: int, labels: Tree) -> Clause:
        catalog = self.pattern.catalog
        if isinstance(labels, Call):
            parts = [self.labelled(node, each) for each in labels.arguments]
            return (
                unless(parts[0])
                if labels.name == "!"
                else (all_of if labels.name == "&" else any_of)(parts)
            )
        label = str(labels.value if isinstance(labels, Value) else labels)
        if label == self.pattern.label(node) or (
            catalog.marker and label in (catalog.marker, LOADED)
        ):
            return TRUE
        if label in catalog.hidden_labels:
            return FALSE
        if all(label != each.name for each in catalog.labels):
            raise CypherError(f"the graph has no label {label!r}")
        return On((Within(Match(label)),), node)

    def read(self, owner: Symbol, name: str) -> Symbol:
        if isinstance(owner, Gathered) and owner.at is not None:
            return replace(owner, item=self.read(owner.item, name))
        if isinstance(owner, dict):
            return owner.get(name, Constant(None))
        if not is_read(owner) or owner.property not in (None, LINK):
            raise CypherError(f"it reads .{name} of something that is no node or relationship")
        read = replace(owner, property=Property(name, on_edge=owner.property == LINK))
        if name == KEY_PROPERTY and self.pattern.catalog.marker:
            return read
        if (info := self.pattern.info(read)) is None:
            raise CypherError(f"{self.pattern.owner(read) or 'the graph'} has no property {name!r}")
        return replace(read, property=info.as_property(owner.property == LINK))

    def symbol(self, tree: Tree, names: Names) -> Symbol:
        match tree:
            case Value():
                return Constant(tree.value)
            case Variable(name):
                if name not in names:
                    raise CypherError(f"it uses the variable {name!r}, which has no value here")
                return names[name]
            case Subquery():
                return self.subquery(tree, names)
        if (own := self._own_phrase(tree, names)) is not None:
            return own
        return self._loop(tree, names) if isinstance(tree, Loop) else self._call(tree, names)

    def _own_phrase(self, tree: Call | Loop, names: Names) -> Symbol | None:
        """What the compiler writes for a value's meaning, a node's name, or the graph's bounds."""
        catalog = self.pattern.catalog
        if isinstance(tree, Call) and tree.name in (".", "and", "or", "=", ":"):
            return None
        if found := stored_in(tree, catalog.forms):
            return _as_kind(self.expression(found[0], names), found[1])
        for distinct in (False, True):
            if mean := holes(template(_MEAN % (("DISTINCT " * distinct,) * 2)), tree):
                return self.symbol(Call("avg", (*mean,), distinct), names)
        variable = next(_variables(tree), "")
        thing = names.get(variable)
        if not is_read(thing) or thing.steps:
            return None
        dialect, hole = Literal(catalog, self.without), f"{HOLE}0"
        phrases: list[tuple[str, Symbol]] = []
        if thing.property == LINK:
            types = (
                self.pattern.links[thing.thing].step.types
                if thing.thing in self.pattern.links
                else ()
            )
            phrases += [(each, TRUE) for some in (types, ()) for each in dialect.usable(hole, some)]
            ends = (dialect.reached(f"{side}({hole})", None) for side in ("startNode", "endNode"))
            phrases += [(each, TRUE) for end in ends for each in end.conditions]
        elif thing.property is None:
            labels = self.pattern.label(thing.thing), None
            phrases += [
                (name_of(hole, label, catalog), thing) for label in labels if catalog.labels
            ]
            bare = On((Within(Match(UNLABELLED)),), thing.thing)
            phrases += [(each, bare) for each in dialect.reached(hole, UNLABELLED).conditions]
        fitting = (
            meant for text, meant in phrases if holes(_parsed(text), tree) == [Variable(variable)]
        )
        return next(fitting, None)

    def _call(self, tree: Call, names: Names) -> Symbol:
        name, arguments, values = tree.name, tree.arguments, Values(self.pattern)

        def each() -> list[Expression]:
            return [self.expression(argument, names) for argument in arguments]

        match name, arguments:
            case "and" | "or", _:
                parts = [self.condition(argument, names) for argument in arguments]
                return all_of(parts) if name == "and" else any_of(parts)
            case "not", (Call("coalesce", (inner, Value(False))),):
                return unless(self.condition(inner, names))
            case "not", (inner,):
                return negated(self.condition(inner, names))
            case "is null" | "exists", (inner,):
                given = self.symbol(inner, names)
                held = (
                    given if isinstance(given, Clause) else self._present(self.as_expression(given))
                )
                return held if name == "exists" else unless(held)
            case "in", (item, source):
                return self._among(self.expression(item, names), self.symbol(source, names))
            case _, (left, right) if name in _OPERATORS:
                return self._compared(
                    self.symbol(left, names), _OPERATORS[name], self.symbol(right, names)
                )
            case ":", (node, labels):
                return self._has(self.symbol(node, names), labels)
            case "[,]", _:
                return [self.symbol(argument, names) for argument in arguments]
            case "{,}", _:
                pairs = zip(arguments[::2], arguments[1::2], strict=True)
                return {str(getattr(key, "value", "")): self.symbol(x, names) for key, x in pairs}
            case "case", _:
                return self._case(self.condition(arguments[0], names), arguments[1:], names)
            case "*", ():
                return ROW
            case _, (inner,) if name in _AGGREGATES:
                return values.aggregated(
                    _AGGREGATES[name], self.expression(inner, names), tree.distinct
                )
            case "percentilecont", (inner, Value(0.5)):
                return values.aggregated("median", self.expression(inner, names), tree.distinct)
            case "round", (inner,):
                return Formula("round", (*each(), Constant(0)))
            case "coalesce", (_, _, _, *_):
                return reduce(lambda *two: Formula("else", two), each())
            case "nullif", (inner, Value(0)):
                return self.symbol(inner, names)
        for found in (self._of_a_list(tree, names), self._moment(tree, names)):
            if found is not None:
                return found
        for operator, operands in spelled(tree):
            if found := self._formula(operator, [self.symbol(x, names) for x in operands]):
                return found
        match name, arguments:
            case ".", (owner, Value(key)):
                return self.read(self.symbol(owner, names), str(key))
            case "+" | "-" | "*" | "/" | "%" | "||", _:
                return values.arithmetic(name, *each())
            case "left", (text, size):
                return self._call(Call("substring", (text, Value(0), size)), names)
        what = f"the function {name}()" if name[0].isalpha() else f"the operator {name}"
        raise CypherError(f"no plan can say {what} as it is used here")

    def _formula(self, operator: str, given: list[Symbol]) -> Expression | None:
        if not all(isinstance(each, Expression) for each in given):
            return None
        operands = [each for each in given if isinstance(each, Expression)]
        kinds = [kind_of(each) for each in operands]
        if operator == "same":
            return operands[0] if kinds == ["date"] else None
        if operator.removeprefix("whole ") in SECONDS and operator not in SECONDS:
            elapsed = self._formula(operator.removeprefix("whole "), given)
            return elapsed and Formula("whole", (elapsed,))
        if any(
            wanted not in (None, kind)
            for wanted, kind in zip(OPERATIONS[operator].takes, kinds, strict=True)
        ):
            return None
        if (operator, kinds) == ("text", ["text"]) or (operator == "text" and kinds == ["date"]):
            return operands[0]
        if operator in ("whole", "number") and kinds == ["date"]:
            return Values(self.pattern).number(operands[0])
        if operator == "length" and has_several(operands[0]):
            return None
        if operator in ("lower", "upper") and isinstance(first := operands[0], Constant):
            return Constant(getattr(str(first.value), operator)())
        if operator != "day":  # The year of a date's day is the date's year.
            is_day = operator in (
                "year",
                "month",
                "quarter",
                "week",
                "month number",
                "day number",
                "weekday number",
            )
            operands = [
                x.operands[0]
                if is_day
                and isinstance(x, Formula)
                and x.operator == "day"
                and isinstance(x.operands[0], Expression)
                else x
                for x in operands
            ]
        return Formula(operator, tuple(operands))

    def _moment(self, tree: Call, names: Names) -> Symbol | None:
        """Dates that are given, or made from a stored number."""
        if tree.name in ("+", "-"):
            match tree.arguments[1]:
                case Call("duration", (amounts,)):
                    start, by = self.symbol(tree.arguments[0], names), self.symbol(amounts, names)
                    return _later(start, by, -1 if tree.name == "-" else 1)
        if tree.name not in ("date", "datetime", "localdatetime"):
            return None
        given = (
            self.symbol(tree.arguments[0], names) if tree.arguments else Constant(datetime.now(UTC))
        )
        if isinstance(given, dict) and len(given) == 1 and next(iter(given)).startswith("epoch"):
            [(unit, stored)] = given.items()
            while isinstance(stored, Formula) and stored.operator in ("epoch", "whole", "*", "/"):
                stored = stored.operands[0]
            if isinstance(stored, Constant):
                form = "epoch seconds" if unit == "epochSeconds" else "epoch milliseconds"
                return Constant(meant(stored.value, "date", form))
            if not isinstance(stored, Expression) or kind_of(stored) != "date":
                raise CypherError("it takes a number for a date, and the dictionary does not")
            return stored
        if isinstance(given, dict) and all(isinstance(x, Constant) for x in given.values()):
            parts = {key: getattr(each, "value", 1) for key, each in given.items()}
            given = Constant(
                f"{parts.get('year')}-{parts.get('month', 1):02}-{parts.get('day', 1):02}"
            )
        if not isinstance(given, Constant):
            return None
        moment = meant(given.value, "date", "")
        if not isinstance(moment, date):
            raise CypherError(f"{given.value!r} is no date")
        if not isinstance(moment, datetime):
            moment = datetime(moment.year, moment.month, moment.day)
        return Constant(moment.date() if tree.name == "date" else moment)

    def _of_a_list(self, tree: Call, names: Names) -> Symbol | None:
        functions = (
            "[]",
            "[..]",
            "head",
            "last",
            "size",
            "length",
            "isempty",
            "+",
            "labels",
            "keys",
        )
        if tree.name not in (*functions, "nodes", "relationships") or (
            any(spelled(tree)) and tree.name == "[]"
        ):
            return None
        if tree.name == "+":
            return (
                self.symbol(tree.arguments[1], names) if tree.arguments[0] == Call("[,]") else None
            )
        source, *rest = (self.symbol(each, names) for each in tree.arguments)
        index = getattr(rest[-1], "value", None) if rest else {"head": 0, "last": -1}.get(tree.name)
        match tree.name, source:
            case "nodes" | "relationships" | "length", Way(part=""):
                return replace(
                    source,
                    part={"nodes": "stops", "relationships": "links"}.get(tree.name, "length"),
                )
            case "labels" | "keys", At(function="value", property=None):
                return Formula(tree.name, (source,))
            case "[]", Gathered(item=list() as row, at=int()) if isinstance(
                index, int
            ) and index < len(row):
                return replace(source, item=row[index])
            case "[]" | "head" | "last", list() if isinstance(index, int) and -len(
                source
            ) <= index < len(source):
                return source[index]
            case "[]" | "head", Gathered() if isinstance(index, int) and index >= 0:
                return replace(source, at=index)
            case "last", Gathered(count=int() as count):
                return replace(source, at=count - 1)
            case "[..]", Gathered() if rest[0] in (Constant(None), Constant(0)) and isinstance(
                index, int
            ):
                return replace(source, count=index)
            case "[]" | "head", Formula("labels") if (
                index == 0 and self.pattern.catalog.has_single_labels
            ):
                return Formula("items", (source,))
            case (
                "size" | "length" | "isempty",
                Gathered() | At() | Aggregate() | Nested() | Formula(),
            ):
                listed = self.as_expression(source)
                if has_several(listed):
                    size = _size(listed)
                    return Test(size, "=", 0) if tree.name == "isempty" else size
            case "size", On(clauses=(Step() as step,), thing=thing):
                return At("count", (step,), per_path=True, thing=thing)
        return None

    def _loop(self, tree: Loop, names: Names) -> Symbol:
        source = self.symbol(tree.source, names)
        if isinstance(source, Way):
            return self._along(source, tree, names)
        if isinstance(source, list) and tree.kind in ("any", "all") and tree.where:
            parts = [self.condition(tree.where, {**names, tree.variable: x}) for x in source]
            return any_of(parts) if tree.kind == "any" else all_of(parts)
        listed = self.as_expression(source)
        item = Formula("items", (listed,))
        inner = {
            **names,
            tree.variable: listed
            if kind_of(listed) == "node" and isinstance(listed, At) and tree.kind == "list"
            else item,
        }
        test = self.condition(tree.where, inner) if tree.where else TRUE
        if tree.kind == "list" and _keeps_all(test, item, self.pattern):
            if isinstance(listed, Aggregate) and tree.result:
                return replace(
                    listed, of=self.expression(tree.result, {**names, tree.variable: listed.of})
                )
            result = self.symbol(tree.result, inner) if tree.result else item
            if result == item or isinstance(result, At):
                return listed if result == item else result
        if tree.kind in ("any", "none", "all") and has_several(listed):
            found = _for_some(negated(test) if tree.kind == "all" else test, item)
            return found if tree.kind == "any" else unless(found)
        what = "a list comprehension" if tree.kind == "list" else f"{tree.kind}()"
        raise CypherError(f"no plan can say {what} as it is used here")

    def _along(self, way: Way, tree: Loop, names: Names) -> Symbol:
        if tree.kind == "list" and way.part == "stops" and not tree.where:
            return way
        if tree.kind == "all" and tree.where:
            scratch = self.pattern.copy()
            node = self.pattern.node(None)
            thing = node if way.part == "stops" else self.pattern.link(node, way.step, node)
            test = self.condition(tree.where, {**names, tree.variable: self.pattern.value(thing)})
            self.pattern.nodes, self.pattern.links = scratch.nodes, scratch.links
            if test == TRUE:
                return test
        raise CypherError("it sets a condition on the nodes or relationships of a path")

    def _case(self, when: Clause, results: tuple[Tree, ...], names: Names) -> Symbol:
        then, otherwise = (self.expression(each, names) for each in results)
        said = tuple(str(getattr(each, "value", "")).lower() for each in (then, otherwise))
        if said in (("yes", "no"), ("true", "false"), ("no", "yes"), ("false", "true")):
            return when if said[0] in ("yes", "true") else unless(when)
        if when in (TRUE, FALSE):
            return then if when == TRUE else otherwise
        if then == Constant(None):
            return Formula("if", (unless(when), then, otherwise))
        return Formula("if", (when, otherwise, then))

    def _compared(self, left: Symbol, operator: Operator, right: Symbol) -> Symbol:
        if isinstance(right, Gathered) and right.at is not None:
            return Bound(left, operator, right)
        one, two = self.as_expression(left), self.as_expression(right)
        if any(has_several(each) and not isinstance(each, Nested) for each in (one, two)):
            raise CypherError("it compares a whole list with a value")
        ids = [x.operands[0] for x in (one, two) if isinstance(x, Formula) and x.operator == "id"]
        if len(ids) == 2 and operator in ("=", "<>"):
            one, two = (each for each in ids if isinstance(each, Expression))
        if (
            operator == "<>"
            and isinstance(one, At)
            and isinstance(two, At)
            and kind_of(one) == "node"
        ):
            return self.pattern.different(one.thing, two.thing)
        return Values(self.pattern).compared(one, operator, two)

    def _among(self, item: Expression, source: Symbol) -> Clause:
        if isinstance(source, list):
            compared = Values(self.pattern).compared
            return any_of(compared(item, "=", self.as_expression(each)) for each in source)
        listed = self.as_expression(source)
        if not has_several(listed):
            raise CypherError("it looks IN something that is no list")
        if (
            isinstance(item, Constant)
            and isinstance(listed, Formula)
            and listed.operator == "labels"
        ):
            return self._has(listed.operands[0], Value(str(item.value)))
        return Values(self.pattern).compared(item, "=", listed)

    def _has(self, node: Symbol, labels: Tree) -> Clause:
        if not isinstance(node, At) or node != self.pattern.value(node.thing) or node.property:
            raise CypherError("it tests a label of something that is no node")
        return self.labelled(node.thing, labels)

    @staticmethod
    def _present(value: Expression) -> Clause:
        if isinstance(value, Constant):
            return FALSE if value.value is None else TRUE
        is_item = isinstance(value, Formula) and value.operator == "items"
        return TRUE if is_item else Test(plain(value), "present")


def _variables(part: object) -> Iterator[str]:
    """In the order in which they are written."""
    if isinstance(part, Variable):
        yield part.name
    elif isinstance(part, tuple):
        for each in part:
            yield from _variables(each)
    elif is_dataclass(part):
        yield from _variables(tuple(getattr(part, each.name) for each in fields(part)))


_parsed = lru_cache(maxsize=256)(parse_expression)


def _as_kind(value: Expression, kind: Kind) -> Expression:
    def retyped(part: Part) -> Part:
        if is_read(part) and part.property and kind != "node":
            return replace(part, property=replace(part.property, kind=kind))
        return part

    is_item = isinstance(value, Formula) and value.operator == "items"
    return rewritten(value, retyped, At) if is_item or isinstance(value, At) else value


def _later(start: Symbol, by: Symbol, sign: int) -> Constant:
    amounts = {k: getattr(v, "value", None) for k, v in by.items()} if isinstance(by, dict) else {}
    known = {"years", "months", "weeks", "days", "hours", "minutes", "seconds"}
    numbers = {
        k: sign * v
        for k, v in amounts.items()
        if isinstance(v, int) and k in known and abs(v) < 10**3 * 4
    }
    if (
        isinstance(start, Constant)
        and isinstance(start.value, date)
        and numbers
        and len(numbers) == len(amounts)
    ):
        with suppress(ValueError, OverflowError):
            return Constant(shifted(start.value, **numbers))
    raise CypherError("it adds a duration to a stored date")


def _size(listed: Expression) -> Expression:
    if isinstance(listed, Aggregate | Nested):
        return replace(listed, function="count")
    if isinstance(listed, At) and listed.steps and listed.property in (None, LINK):
        return replace(listed, function="count")
    return Formula("size", (listed,))


def _keeps_all(test: Clause, item: Formula, pattern: Pattern) -> bool:
    """Whether a comprehension's filter passes every label or property that the catalog shows."""
    if test in (TRUE, Test(item, "present")):
        return True
    options = test.clauses if isinstance(test, AnyOf) else (test,)
    allowed = {each.value for each in options if isinstance(each, Test) and each.measure == item}
    listed = item.operands[0]
    return isinstance(listed, Formula) and allowed >= pattern.catalog.schema_names(listed.operator)


def _for_some(test: Clause, item: Formula) -> Clause:
    """A test of a list's item, as a test of the list."""
    if isinstance(test, AnyOf):
        return any_of(_for_some(each, item) for each in test.clauses)
    if test == TRUE:
        test = Test(item, "present")
    parts = [x for x in conjuncts(test) if not (isinstance(x, Test) and x.operator == "present")]
    match parts or conjuncts(test)[:1]:
        case [Test(Formula("items", (listed,))) as only] if isinstance(listed, Expression):
            if (
                item not in find(only.value, Formula)
                if isinstance(only.value, Expression)
                else True
            ):
                return replace(only, measure=listed)
        case [Test(value=Formula("items", (listed,))) as only] if isinstance(listed, Expression):
            if isinstance(listed, Nested) and only.operator[0] in "<>":
                listed = replace(listed, function="min" if ">" in only.operator else "max")
            if not (isinstance(listed, Nested) and only.operator == "<>"):
                return replace(only, value=listed)
    raise CypherError("it sets several conditions on the items of a list")
