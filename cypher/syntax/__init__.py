"""Cypher text as a syntax tree."""

from clew.cypher.syntax.parser import parse, parse_expression, parse_script
from clew.cypher.syntax.tokens import CypherError

__all__ = ["CypherError", "parse", "parse_expression", "parse_script"]
