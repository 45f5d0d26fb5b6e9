"""A property that is worked out from its owner's others, as in `price * (1 - discount)`."""

from collections.abc import Callable

from clew.cypher.syntax import CypherError, parse_expression
from clew.cypher.syntax.tree import Call, Tree, Value, Variable
from clew.cypher.text import literal


def computed(formula: str, read: Callable[[str], str]) -> str:
    """Its Cypher, where `read` gives that of a property. Division by 0 gives nothing."""

    def written(tree: Tree) -> str:
        match tree:
            case Variable(name):
                return read(name)
            case Value(int() | float() as number) if not isinstance(number, bool):
                return literal(number)
            case Call("/", (left, right)):
                return f"(toFloat({written(left)}) / nullIf({written(right)}, 0))"
            case Call("+" | "-" | "*", (left, right)):
                return f"({written(left)} {tree.name} {written(right)})"
            case Call("coalesce", (left, right)):
                return f"coalesce({written(left)}, {written(right)})"
        raise CypherError("it may have only properties, numbers, + - * /, brackets and coalesce")

    return written(parse_expression(formula))


def operands(formula: str) -> list[str]:
    names: list[str] = []

    def noted(name: str) -> str:
        names.append(name)
        return name

    computed(formula, noted)
    return names
