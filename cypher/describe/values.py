"""Names, values and spans of them, as a sentence shows them."""

from datetime import date, timedelta

from clew.cypher.catalog import KEY_PROPERTY
from clew.cypher.describe.english import words
from clew.cypher.plan import Node, Range, Scalar


def quoted(value: Scalar | None) -> str:
    if isinstance(value, bool | float):
        return str(value).lower().removesuffix(".0")
    return f"“{value}”" if isinstance(value, str) else "nothing" if value is None else str(value)


def name_of(node: Node) -> str:
    """A node that its name does not pick out has what does beside it."""
    values = [str(value) for _, value in node.identity]
    if not values or " ".join(values) == node.name:
        return f"“{node.name}”"
    known_by = [f"{'key' if k == KEY_PROPERTY else words(k)} {v}" for k, v in node.identity]
    return f"“{node.name}” ({', '.join(known_by)})"


def span(range: Range) -> tuple[str, str]:
    """With the word that puts a value inside it."""
    low, high = range.low, range.high
    if not (type(low) is date and type(high) is date and low < high):
        return "within", f"the range {quoted(low)} to just under {quoted(high)}"
    last = high - timedelta(days=1)
    if low == last:
        return "on", str(low)
    if low.day == high.day == 1 and low.year == last.year:
        if (low.month, last.month) == (1, 12):
            return "in", str(low.year)
        if low.month == last.month:
            return "in", f"{low:%B} {low.year}"
    return "within", f"the period {low} to {last}"


def reach(least: int, most: int | None) -> str:
    """How many relationships in a row a step takes; nothing for one."""
    if most is None:
        if least > 1:
            return f"at {least} steps or more"
        return "directly or indirectly" + ", or themselves" * (least == 0)
    if least == most:
        return f"at {most} steps" * (most != 1)
    return f"within {most} steps" if least == 1 else f"at {least} to {most} steps"
