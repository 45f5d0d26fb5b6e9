"""Cypher read back into plans."""

from clew.cypher.reader.clauses import read_cypher
from clew.cypher.syntax import CypherError

__all__ = ["CypherError", "read_cypher"]
