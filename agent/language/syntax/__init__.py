"""A message's grammar, and what each part of it does, from a small model that ships with Clew."""

from clew.agent.language.syntax.analysis import Act, Analysis, Segment, Token
from clew.agent.language.syntax.tagger import analyse

__all__ = ["Act", "Analysis", "Segment", "Token", "analyse"]
