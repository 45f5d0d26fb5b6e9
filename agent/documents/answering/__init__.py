"""Answers from passages of text, with no chat model."""

from clew.agent.documents.answering.answers import TextAnswer
from clew.agent.documents.answering.replying import answer

__all__ = ["TextAnswer", "answer"]
