"""Cypher's ways to spell what a formula says: the compiler's own, and those that people write."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import cache

from clew.cypher.forms import Term, meaning
from clew.cypher.operations import OPERATIONS, SECONDS
from clew.cypher.plan import Kind
from clew.cypher.syntax import parse_expression
from clew.cypher.syntax.tree import Call, Tree, Variable

HOLE = "hole_"
_HOLES = [Term(f"{HOLE}{number}", "text") for number in range(3)]
_BETWEEN = ("between", "inDays", "inSeconds", "inMonths")
_READ_APART = ("+", "-", "*", "joined", "pair")
_SPELLINGS = {
    "same": [
        "toString({0})",
        "toStringOrNull({0})",
        "datetime({0})",
        "localdatetime({0})",
        "replace({0}, ' ', 'T')",
        "datetime({{date: {0}}})",
        "datetime({{datetime: {0}}})",
        "datetime({{datetime: {0}, timezone: 'Z'}})",
    ],
    "text": ["toString({0})", "toStringOrNull({0})"],
    "number": ["toFloat({0})"],
    "whole": ["toInteger({0})", "floor({0})"],
    "lower": ["lower({0})"],
    "upper": ["upper({0})"],
    "length": ["char_length({0})"],
    "year": [
        "{0}.year",
        "date.truncate('year', {0})",
        "toInteger(substring({0}, 0, 4))",
        "substring({0}, 0, 4)",
        "left({0}, 4)",
        "split({0}, '-')[0]",
    ],
    "quarter": [
        "date.truncate('quarter', {0})",
        "datetime.truncate('quarter', {0})",
        "{0}.quarter",
    ],
    "month": [
        "date.truncate('month', {0})",
        "datetime.truncate('month', {0})",
        "substring({0}, 0, 7)",
    ],
    "week": ["date.truncate('week', {0})", "datetime.truncate('week', {0})"],
    "day": [
        "date({0})",
        "date.truncate('day', {0})",
        "datetime.truncate('day', {0})",
        "substring({0}, 0, 10)",
    ],
    "weekday number": ["{0}.dayOfWeek"],
    "month number": ["{0}.month"],
    "day number": ["{0}.day"],
    "hour": ["{0}.hour"],
    "epoch": ["{0}.epochSeconds"],
    "point": ["point({{longitude: {1}, latitude: {0}}})"],
    "distance": ["distance({0}, {1})"],
    "id": ["id({0})"],
    **{
        f"whole {unit}": [f"duration.{each}({{0}}, {{1}}).{unit}" for each in _BETWEEN]
        for unit in SECONDS
    },
}
"""`same` is a date written in another way. `whole` and a unit counts only whole ones."""


def holes(template: Tree, tree: Tree) -> list[Tree] | None:
    """What stands in each of the template's holes, if the tree has its shape."""
    found: dict[str, Tree] = {}

    def fits(wanted: object, given: object) -> bool:
        if isinstance(wanted, Variable) and wanted.name.startswith(HOLE):
            return isinstance(given, Tree) and found.setdefault(wanted.name, given) == given
        if isinstance(wanted, tuple) and isinstance(given, tuple):
            return len(wanted) == len(given) and all(map(fits, wanted, given))
        if is_dataclass(wanted) and type(wanted) is type(given):
            return all(
                fits(getattr(wanted, x.name), getattr(given, x.name)) for x in fields(wanted)
            )
        return wanted == given

    return [found[name] for name in sorted(found)] if fits(template, tree) else None


@cache
def template(text: str) -> Tree:
    return parse_expression(text.format(*_HOLES))


def spelled(tree: Call) -> Iterator[tuple[str, list[Tree]]]:
    """Each operator that the tree may spell, with its operands."""
    for operator, shape in _templates().get(tree.name, ()):
        if (found := holes(shape, tree)) is not None:
            yield operator, found


def stored_in(tree: Tree, forms: frozenset[tuple[Kind, str]]) -> tuple[Tree, Kind] | None:
    """The stored value, if the tree is what gives the meaning of one of these forms."""
    for kind, shape in _meanings(forms):
        if found := holes(shape, tree):
            return found[0], kind
    return None


@cache
def _meanings(forms: frozenset[tuple[Kind, str]]) -> list[tuple[Kind, Tree]]:
    unchecked: list[tuple[Kind, str]] = [
        (kind, "") for kind in ("text", "number", "date", "boolean")
    ]
    terms = [meaning(f"{HOLE}0", *form) for form in (*unchecked, *sorted(forms))]
    return [(x.kind, parse_expression(x.value)) for x in terms if not x.value.isidentifier()]


@cache
def _templates() -> dict[str, list[tuple[str, Tree]]]:
    own = [(name, each.cypher) for name, each in OPERATIONS.items() if each.cypher and name != "if"]
    found: dict[str, list[tuple[str, Tree]]] = {}
    for name, text in (*own, *((name, x) for name, texts in _SPELLINGS.items() for x in texts)):
        if isinstance(shape := template(text), Call) and name not in _READ_APART:
            found.setdefault(shape.name, []).append((name, shape))
    return found
