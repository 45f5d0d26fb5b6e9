"""A count of an attached graph that costs the same whatever its size."""

from clew.cypher.labels import OWN
from clew.cypher.statements import statement
from clew.graph_store.connection import Connection


def take_census(domain: Connection, excluded: tuple[str, ...]) -> tuple[int, ...]:
    """Two numbers that move with the graph's nodes and relationships, from the count store."""
    parts = [statement("attach.count_all")]
    parts += [statement("attach.discount_own", label=label) for label in OWN]
    parts += [statement("attach.discount_excluded", label=label) for label in excluded]
    rows = domain.read("\nUNION ALL\n".join(parts))
    return sum(row["nodes"] for row in rows), sum(row["relationships"] for row in rows)
