"""The English that all of Clew shares: words, their grammar, dates and numbers."""

from clew.agent.english.analysis import Act, Analysis, Segment, Token
from clew.agent.english.tagger import analyse

__all__ = ["Act", "Analysis", "Segment", "Token", "analyse"]
