"""A message as the tagger reads it: its words, their grammar, and what each part of it does."""

from dataclasses import dataclass
from typing import Literal

from clew.agent.english.words import Word

Act = Literal[
    "ask", "fragment", "tell", "wish", "hypothetical", "hearsay", "plan",
    "forget", "right", "wrong", "repair", "filler",
]  # fmt: skip
"""What a stretch of a message does.

| act | example |
|---|---|
| ask | a question or request in any form: "rivers in Peru", "tell me who owns it" |
| fragment | a phrase that needs the turn before: "the Nile" in "what about the Nile?" |
| tell | a statement given as true, negated or not |
| wish, hypothetical, hearsay, plan | a statement that is wanted, supposed, reported or yet to be |
| forget | the words that ask to forget; what is to be forgotten follows as a fragment |
| right, wrong | a verdict on the last reply; the right answer may follow as a fragment |
| repair | "no, I meant"; what was meant follows |
| filler | greetings, thanks, asides, and the "and" or "what about" before a fragment |
"""


@dataclass(frozen=True)
class Token(Word):
    """A word with its grammar."""

    index: int
    lemma: str
    """In lower case."""
    tag: str
    """Its part of speech, from the Penn Treebank's set."""
    head: int
    """A sentence's root is its own head."""
    relation: str
    """To its head, from the ClearNLP set: `nsubj`, `dobj`, `prep`, `pobj`, `ROOT` and so on."""
    entity: str = ""
    """The kind of name or time that it is part of, from the OntoNotes set: `PERSON`, `DATE`."""


@dataclass(frozen=True)
class Segment:
    """The tokens from `start` up to `end`."""

    act: Act
    start: int
    end: int
    probability: float


@dataclass(frozen=True)
class Analysis:
    text: str
    tokens: tuple[Token, ...]
    segments: tuple[Segment, ...]
    """In order. Each token is in exactly one."""

    def span(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end] if start < end else ""

    def children(self, token: Token, *relations: str) -> list[Token]:
        """Its dependents, in order: all of them, or those with one of these relations."""
        found = (t for t in self.tokens if t.head == token.index and t is not token)
        return [t for t in found if not relations or t.relation in relations]

    def subtree(self, token: Token) -> list[Token]:
        below = [each for child in self.children(token) for each in self.subtree(child)]
        return sorted([token, *below], key=lambda each: each.index)
