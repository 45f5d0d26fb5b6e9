"""Plans said back in plain English."""

from clew.cypher.describe.english import words
from clew.cypher.describe.headings import heading, headings
from clew.cypher.describe.plans import describe

__all__ = ["describe", "heading", "headings", "words"]
