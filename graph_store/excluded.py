"""What an attached space was told to leave out."""

from collections.abc import Iterator
from typing import Any

from clew.cypher import exclusions
from clew.cypher.labels import OWN
from clew.cypher.statements import statement
from clew.graph_store.connection import Row
from clew.graph_store.errors import UserError
from clew.graph_store.profile import as_text
from clew.graph_store.space import Space


def excluded_properties(space: Space) -> set[str]:
    """Without their owners."""
    given = space.profile.options.exclude_properties
    return {*given, *(each.partition(".")[2] for each in given)} - {""}


def read_visible(space: Space, query: str, timeout: float) -> list[Row]:
    """Run a read-only query from outside, unless it might reach what is excluded."""
    space.refresh()
    labels, properties = [*space.profile.options.exclude_labels], excluded_properties(space)
    for label in labels[:]:  # An excluded node could be found by another of its labels.
        labels += space.domain.read(statement("erasing.labels_beside", label=label))[0]["labels"]
    if (labels or properties) and (reason := exclusions.objection(query, labels, properties)):
        raise UserError(f"This space leaves out a part of the database, so {reason}.")
    rows: list[Row] = exclusions.without(
        space.domain.read_guarded(query, timeout=timeout), properties
    )
    return rows


def values(space: Space) -> Iterator[tuple[str, bool]]:
    """Every value in the database as text, and whether it is excluded there."""
    options = space.profile.options
    for owners, labels, properties in space.domain.stream(
        statement("erasing.values"), {"own": list(OWN)}
    ):
        is_hidden = not set(labels).isdisjoint(options.exclude_labels)
        visible: dict[str, Any] = {} if is_hidden else options.visible(owners, properties)
        for name, value in properties.items():
            for each in value if isinstance(value, list) else [value]:
                yield as_text(each), name not in visible
