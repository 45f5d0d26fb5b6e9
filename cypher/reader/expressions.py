"""Cypher's expressions, worked out as a plan's expressions and clauses about a pattern's things."""

from functools import reduce

from clew.cypher.assembly import ROW
from clew.cypher.clauses import FALSE, REVERSED, TRUE, all_of, any_of, negated, unless
from clew.cypher.operations import OPERATIONS, SECONDS, has_several, kind_of
from clew.cypher.patterns import At
from clew.cypher.plan import Clause, Constant, Expression, Formula, Function, Nested, Operator, Test
from clew.cypher.reader.idioms import spelled
from clew.cypher.reader.lists import loop, of_a_list
from clew.cypher.reader.moments import moment
from clew.cypher.reader.phrases import own_phrase
from clew.cypher.reader.symbols import Bound, Gathered, Names, Reader, Symbol, given
from clew.cypher.reader.values import Values, plain
from clew.cypher.syntax import CypherError
from clew.cypher.syntax.tree import Call, Loop, Subquery, Tree, Value, Variable

AGGREGATES: dict[str, Function] = {"collect": "value", "percentilecont": "median", "count": "count"}
AGGREGATES |= {"sum": "sum", "avg": "avg", "min": "min", "max": "max"}
_OPERATORS: dict[str, Operator] = {"starts with": "starts", "ends with": "ends", "=~": "matches"}
_OPERATORS |= {"contains": "contains", **{each: each for each in REVERSED}}
_OF_A_DAY = ("year", "month", "quarter", "week", "month number", "day number", "weekday number")
"""These give the same for a date as for its day."""


class Evaluator(Reader):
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
        if (own := own_phrase(self, tree, names)) is not None:
            return own
        if isinstance(tree, Loop):
            return loop(self, tree, names)
        found = self._logic(tree, names)
        return self._call(tree, names) if found is None else found

    def _logic(self, tree: Call, names: Names) -> Symbol | None:
        """None unless it is a condition."""
        match tree.name, tree.arguments:
            case "and" | "or", arguments:
                parts = [self.condition(argument, names) for argument in arguments]
                return all_of(parts) if tree.name == "and" else any_of(parts)
            case "not", (Call("coalesce", (inner, Value(False))),):
                return unless(self.condition(inner, names))
            case "not", (inner,):
                return negated(self.condition(inner, names))
            case "exists", (inner,):
                return self._present(self.symbol(inner, names))
            case "is null", (inner,):
                return unless(self._present(self.symbol(inner, names)))
            case "in", (item, source):
                return self._among(self.expression(item, names), self.symbol(source, names))
            case ":", (node, labels):
                return self._has(self.symbol(node, names), labels)
            case name, (left, right) if name in _OPERATORS:
                one, other = self.symbol(left, names), self.symbol(right, names)
                return self._compared(one, _OPERATORS[name], other)
        return None

    def _call(self, tree: Call, names: Names) -> Symbol:
        name, arguments, values = tree.name, tree.arguments, Values(self.pattern)

        def each() -> list[Expression]:
            return [self.expression(argument, names) for argument in arguments]

        match name, arguments:
            case "[,]", _:
                return [self.symbol(argument, names) for argument in arguments]
            case "{,}", _:
                parts = [self.symbol(argument, names) for argument in arguments]
                return dict(zip(map(str, map(given, parts[::2])), parts[1::2], strict=True))
            case "case", (when, then, otherwise):
                results = self.expression(then, names), self.expression(otherwise, names)
                return _case(self.condition(when, names), *results)
            case "*", ():
                return ROW
            case ("percentilecont", (inner, Value(0.5))) | (_, (inner,)) if name in AGGREGATES:
                of = self.expression(inner, names)
                return values.aggregated(AGGREGATES[name], of, tree.distinct)
            case "round", (_,):
                return Formula("round", (*each(), Constant(0)))
            case "coalesce", (_, _, _, *_):
                return reduce(lambda *two: Formula("else", two), each())
            case "nullif", (inner, Value(0)):
                return self.symbol(inner, names)
        for read in (of_a_list, moment):
            if (found := read(self, tree, names)) is not None:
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

    def _formula(self, operator: str, symbols: list[Symbol]) -> Expression | None:
        """None if the operator does not take these."""
        operands = [each for each in symbols if isinstance(each, Expression)]
        if len(operands) < len(symbols):
            return None
        kinds = [kind_of(each) for each in operands]
        if operator == "same":
            return operands[0] if kinds == ["date"] else None
        if operator.startswith("whole ") and (unit := operator.removeprefix("whole ")) in SECONDS:
            elapsed = self._formula(unit, symbols)
            return elapsed and Formula("whole", (elapsed,))
        taken = zip(OPERATIONS[operator].takes, kinds, strict=True)
        if any(wanted not in (None, kind) for wanted, kind in taken):
            return None
        match operator, operands:
            case "text", [first] if kinds[0] in ("text", "date"):
                return first
            case "whole" | "number", [first] if kinds == ["date"]:
                return Values(self.pattern).number(first)
            case "length", [first] if has_several(first):
                return None
            case "lower" | "upper", [Constant(text)]:
                return Constant(str(text).lower() if operator == "lower" else str(text).upper())
            case _, [Formula("day", dated)] if operator in _OF_A_DAY:
                return Formula(operator, dated)
        return Formula(operator, tuple(operands))

    def _compared(self, left: Symbol, operator: Operator, right: Symbol) -> Symbol:
        if isinstance(right, Gathered) and right.at is not None:
            return Bound(left, operator, right)
        one, two = self.as_expression(left), self.as_expression(right)
        if any(has_several(each) and not isinstance(each, Nested) for each in (one, two)):
            raise CypherError("it compares a whole list with a value")
        match one, operator, two:
            case Formula("id", (At() as mine,)), "=" | "<>", Formula("id", (At() as theirs,)):
                return self._compared(mine, operator, theirs)
            case At() as mine, "<>", At() as theirs if kind_of(one) == "node":
                return self.pattern.different(mine.thing, theirs.thing)
        return Values(self.pattern).compared(one, operator, two)

    def _among(self, item: Expression, source: Symbol) -> Clause:
        compared = Values(self.pattern).compared
        if isinstance(source, list):
            return any_of(compared(item, "=", self.as_expression(each)) for each in source)
        match item, listed := self.as_expression(source):
            case Constant(label), Formula("labels", (node,)):
                return self._has(node, Value(str(label)))
        if not has_several(listed):
            raise CypherError("it looks IN something that is no list")
        return compared(item, "=", listed)

    def _has(self, node: Symbol, labels: Tree) -> Clause:
        if not isinstance(node, At) or node != self.pattern.value(node.thing) or node.property:
            raise CypherError("it tests a label of something that is no node")
        return self.labelled(node.thing, labels)

    def _present(self, symbol: Symbol) -> Clause:
        if isinstance(symbol, Clause):
            return symbol
        match value := self.as_expression(symbol):
            case Constant(None):
                return FALSE
            case Constant() | Formula("items"):
                return TRUE
        return Test(plain(value), "present")


def _case(when: Clause, then: Expression, otherwise: Expression) -> Symbol:
    said = str(given(then)).lower(), str(given(otherwise)).lower()
    if said in (("yes", "no"), ("true", "false"), ("no", "yes"), ("false", "true")):
        return when if said[0] in ("yes", "true") else unless(when)
    if when in (TRUE, FALSE):
        return then if when == TRUE else otherwise
    if then == Constant(None):
        return Formula("if", (unless(when), then, otherwise))
    return Formula("if", (when, otherwise, then))
