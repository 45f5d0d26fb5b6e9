"""Plans said back in plain English."""

from clew.cypher.describe.english import words
from clew.cypher.describe.sentences import describe, heading

__all__ = ["describe", "heading", "words"]
