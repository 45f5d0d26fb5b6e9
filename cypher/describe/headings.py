"""Short names for what a plan works out, as for the columns of a table."""

import re
from collections.abc import Sequence
from typing import assert_never

from clew.cypher.describe.abbreviations import shown
from clew.cypher.describe.english import is_past, plural, words
from clew.cypher.describe.relations import label_noun
from clew.cypher.describe.values import quoted
from clew.cypher.operations import BUCKETS, OPERATIONS, is_value, kind_of
from clew.cypher.plan import (
    LINK,
    SELF,
    Aggregate,
    Constant,
    Expression,
    Formula,
    Function,
    Match,
    Measure,
    Nested,
    PlanError,
    Property,
)
from clew.cypher.rows import label_of

_FUNCTIONS = {
    "sum": "total",
    "avg": "average",
    "min": "lowest",
    "max": "highest",
    "median": "median",
}
_DATE_FUNCTIONS = {"min": "earliest", "max": "latest"}
_IN_OTHER_WORDS = {"total": "combined", "average": "mean", "median": "middle"}
_IN_OTHER_WORDS |= {"earliest": "first", "latest": "last"}
_ORDINALS = ("", "second ", "third ", "fourth ", "fifth ")


def heading(expression: Expression, label: str | None = None) -> str:
    """Such as "average price" or "number of wines". `label` is that of the node in hand."""
    match expression:
        case Measure(function, steps, property, formula):
            label = steps[-1].target.label if steps else label
            name = label_noun(label or "name") if property is None else noun_of(property)
            if property == LINK:
                name = f"“{words(steps[-1].type)}” link" if steps else "link"
            if function == "count" and formula is None and property in (None, LINK):
                return f"number of {plural(name)}" if steps and (label or property) else "count"
            return _summed(function, heading(formula, label) if formula else name, expression)
        case Aggregate(function, of):
            if isinstance(of, Constant) or (function == "count" and is_value(of)):
                own = of if is_value(of) else SELF
                if own.property in (None, LINK):
                    return heading(Measure("count", own.steps, own.property), label)
                return f"number of {'different ' * expression.distinct}{plural(heading(of))}"
            return _summed(function, heading(of, label), of)
        case Formula(operator, operands):
            if operator in (*BUCKETS, "distance"):
                return operator
            if operator in ("share", "labels", "type", "keys"):
                return {"share": "percentage", "keys": "property"}.get(operator, "kind")
            said = (
                heading(x, label) if isinstance(x, Expression) else "sometimes" for x in operands
            )
            return OPERATIONS[operator].english.format(*said)
        case Constant():
            return quoted(expression.value)
        case Nested(plan, function):
            first = next(iter(plan.columns), plan.measure or SELF)
            return _summed(function, heading(first, plan.subject.label), first)
    assert_never(expression)


def headings(columns: Sequence[Expression], subject: Match) -> tuple[str, ...]:
    """A neighbour's property is called by its label too, and no two are the same."""
    found: list[str] = []
    for column in columns:
        name = heading(column, subject.label)
        if is_value(column) and column.steps and column.property and not column.property.on_edge:
            owner = label_noun(label_of(column, subject) or "")
            name = name if set(owner.split()) & set(name.split()) else f"{owner} {name}".strip()
        numbered = (f"{name} {n}" if n > 1 else name for n in range(1, len(columns) + 1))
        found.append(next(each for each in numbered if each not in found))
    return tuple(found)


def summary(function: Function, of: str) -> str:
    if function == "count":
        return f"the number of {of.removeprefix('the ')}"
    return f"the {_FUNCTIONS.get(function, 'list')} of {of}"


def extreme(kind: str, descending: bool, skip: int = 0, count: int | None = 1) -> str:
    """Such as "highest" or "second earliest"."""
    word = (_DATE_FUNCTIONS if kind == "date" else _FUNCTIONS)["max" if descending else "min"]
    if count == 1 and skip < len(_ORDINALS):
        return _ORDINALS[skip] + word
    return word + f" (after the first {skip})" * bool(skip)


def noun_of(property: Property) -> str:
    """A property as a noun: `opened` and `opened_at` are "opened date"."""
    name = shown(property.name)
    if property.kind == "date":
        name = re.sub(r"(?<=\w) (ms|ts|epoch|utc)$", "", name)
    first, *rest = name.split() or [name]
    if property.kind == "date" and is_past(first) and rest in ([], ["at"], ["on"]):
        return f"{first} date"
    return f"{name} value" if property.kind == "number" and is_past(first) and not rest else name


def kind_or_other(expression: Expression) -> str:
    """A plan with no meaning still has words."""
    try:
        return kind_of(expression)
    except PlanError:
        return "other"


def topped(word: str, name: str) -> str:
    """The name after a word such as "total", or after another word if it starts with that."""
    first, _, rest = name.partition(" ")
    if first in ("highest", "lowest") and word.endswith(("highest", "lowest")):
        return f"{word} {'maximum' if first == 'highest' else 'minimum'} {rest}".strip()
    return f"{_IN_OTHER_WORDS[word] if word == first else word} {name}"


def _summed(function: Function, name: str, of: Expression) -> str:
    if function == "value":
        return name
    if function == "count":
        return f"number of different {plural(name)}"
    is_date = function in _DATE_FUNCTIONS and kind_of(of) == "date"
    return topped((_DATE_FUNCTIONS if is_date else _FUNCTIONS)[function], name)
