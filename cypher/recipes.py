"""Ready-made queries that show what a space has learned."""

from dataclasses import dataclass

from clew.cypher.statements import statements_in
from clew.cypher.text import literal


@dataclass(frozen=True)
class Recipe:
    title: str
    query: str


def recipes(space: str) -> list[Recipe]:
    return [
        Recipe(name.replace("_", " "), query.replace("$space", literal(space)))
        for name, query in statements_in("recipes").items()
    ]
