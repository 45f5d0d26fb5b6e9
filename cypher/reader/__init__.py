"""Cypher read back into plans."""

from clew.cypher.reader.clauses import MAX_CHARACTERS, read_cypher
from clew.cypher.syntax import CypherError

__all__ = ["MAX_CHARACTERS", "CypherError", "read_cypher"]
