"""Small pieces of Cypher layout."""

from collections.abc import Sequence

from clew.cypher.plan import Direction


def where(conditions: Sequence[str]) -> list[str]:
    return [f"WHERE {' AND '.join(conditions)}"] if conditions else []


def all_of(conditions: Sequence[str]) -> str:
    return " AND ".join(conditions) or "true"


def any_of(conditions: Sequence[str]) -> str:
    if len(conditions) > 1:
        return f"({' OR '.join(conditions)})"
    return conditions[0] if conditions else "false"


def block(keyword: str, lines: Sequence[str]) -> str:
    """A subquery, on one line where that is short."""
    flat = " ".join(lines)
    if len(flat) <= 80 and "\n" not in flat:
        return f"{keyword} {{ {flat} }}"
    body = "\n".join("  " + line for line in "\n".join(lines).split("\n"))
    return f"{keyword} {{\n{body}\n}}"


def arrow(direction: Direction, relationship: str) -> str:
    return f"{'<' * (direction == 'in')}-[{relationship}]-{'>' * (direction == 'out')}"
