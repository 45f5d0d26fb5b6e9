"""Readings that the local parser missed, found with a model's help. The cheapest ways go first."""

from collections.abc import Iterator, Sequence

from clew.agent.consulting.advice import Advice, rejected
from clew.agent.consulting.driving import Search, drive
from clew.agent.consulting.plans import adopted, joined, plain_reading
from clew.agent.consulting.rewording import reword, schema_words, split_question
from clew.agent.interpreting import Candidate
from clew.agent.knowledge import View
from clew.agent.models.chat import Session
from clew.agent.parser.parser import Parser

_FEWEST_TO_SPLIT = 4
"""Content words, a name's among them."""


def by_rewording(
    session: Session, view: View, parser: Parser, recent: Sequence[str] = ()
) -> Iterator[Advice[Candidate]]:
    question = parser.question
    names = [mention.text for mention in question.mentions if mention.sure]
    words = schema_words(view.space.catalog, question.text)
    texts = reword(session, question.text, words, recent, names)
    yield Advice(None, texts.steps)
    for text in texts.value or ():
        if found := plain_reading(text, view):
            yield Advice(adopted(parser, view, found.reading.shape, found.reading.plan), ())
        else:
            yield rejected(f"What does “{text}” ask?", "it is no plainer")


def by_splitting(session: Session, view: View, parser: Parser) -> Iterator[Advice[Candidate]]:
    if sum(word.is_content for word in parser.question.words) < _FEWEST_TO_SPLIT:
        return
    parts = split_question(session, parser.question.text)
    yield Advice(None, parts.steps)
    if parts.value:
        shape = joined(parts.value, view)
        found = adopted(parser, view, shape) if shape else None
        yield Advice(found, ()) if found else rejected("Do the parts make a plan?", "they do not")


def by_driving(
    session: Session, view: View, parser: Parser, search: Search | None = None
) -> Iterator[Advice[Candidate]]:
    driven = drive(session, view, parser.question.text, search)
    walk = driven.value
    yield Advice(adopted(parser, view, walk.shape, walk.plan) if walk else None, driven.steps)
