"""Plans to Cypher. `to_statement` is for running and `to_cypher` for people; both share one
translation, and differ in their dialect and in what they return."""

from clew.cypher.compiler.dialects import Statement, Without
from clew.cypher.compiler.paths import MAX_PATH_LENGTH, PATHS_COMPARED
from clew.cypher.compiler.readable import to_cypher
from clew.cypher.compiler.runnable import Projection, counts_nodes, to_statement
from clew.cypher.compiler.samples import to_routes, to_samples
from clew.cypher.plan import PlanError

__all__ = [
    "MAX_PATH_LENGTH",
    "PATHS_COMPARED",
    "PlanError",
    "Projection",
    "Statement",
    "Without",
    "counts_nodes",
    "to_cypher",
    "to_routes",
    "to_samples",
    "to_statement",
]
