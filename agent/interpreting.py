"""From a question's text to its readings, ranked by the parser and by what was learned."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from clew.agent.dialogue.following import restored
from clew.agent.dialogue.paraphrases import Paraphrase
from clew.agent.english.words import FUNCTION_WORDS, name_words, root, split, stem
from clew.agent.knowledge import View
from clew.agent.learning.policy import Meaning
from clew.agent.parser.features import MAX_WORDS
from clew.agent.parser.glossary import reword
from clew.agent.parser.kinship import generations_spelled_out
from clew.agent.parser.mentions import Question
from clew.agent.parser.parser import Parse, Parser
from clew.agent.parser.readings import Reading, phrase_of, readings_of
from clew.agent.parser.shapes import Shape
from clew.cypher.catalog import Catalog
from clew.cypher.describe import describe
from clew.cypher.plan import Step
from clew.cypher.traversal import find
from clew.graph_store.errors import UserError

MAX_CHARACTERS = 2_000
NOTHING = "something that the graph does not hold"
USUAL_SEARCH = 8, 7.0
WIDE_SEARCH = 64, 18.0
"""The drafts kept at each step of the parser's search, and how far they may trail, in nats."""


@dataclass(frozen=True)
class Candidate:
    reading: Reading
    meaning: Meaning
    score: float
    """In log space."""
    catalog: Catalog
    parser: Parser = field(compare=False, repr=False)
    paraphrase: Paraphrase
    """The words that it is a reading of."""
    is_vouched: bool = False
    """Whether someone said that these very words mean it."""

    @cached_property
    def signature(self) -> str:
        """The same whenever the same message is read in the same way."""
        keys = [node.key for _, node in self.reading.names]
        told = ascii((self.paraphrase.signature, self.reading.phrase, self.reading.shape, keys))
        return hashlib.sha256(told.encode()).hexdigest()[:16]

    @cached_property
    def said(self) -> str:
        if self.reading.plan:
            return describe(self.reading.plan, self.catalog)
        return "something more hops away than allowed" if self.reading.too_far else NOTHING

    @cached_property
    def types(self) -> frozenset[str]:
        """Of the relationships that it follows."""
        steps = find(self.reading.plan, Step) if self.reading.plan else ()
        return frozenset(type for step in steps for type in step.types)

    @cached_property
    def types_said(self) -> frozenset[str]:
        """Those of them for which the question uses the schema's own words."""
        question = self.parser.question
        named = question.named
        spoken = {root(word.folded) for i, word in enumerate(question.words) if i not in named}
        wanted = {
            type: {root(word) for word in name_words(type) if word not in FUNCTION_WORDS}
            for type in self.types
        }
        return frozenset(type for type, roots in wanted.items() if roots and roots <= spoken)

    @property
    def described(self) -> Meaning:
        """Its meaning, with the English that a stored wording carries."""
        text = self.said
        for _, node in self.reading.names:
            text = re.sub(f"“{re.escape(node.name)}”( \\(\\w+ [^()]*\\))?", "“@”", text)
        return replace(self.meaning, text=text)


def tidied(text: str) -> str:
    """The message as it is read, or the reason why it is refused."""
    if len(text) > MAX_CHARACTERS:
        raise UserError(f"A question has at most {MAX_CHARACTERS:,} characters, not {len(text):,}.")
    text = " ".join(text.encode(errors="replace").decode().split())
    if not any(word.folded for word in split(text)):
        raise UserError("The question is empty.")
    return text


def checked(text: str) -> str:
    """The same for a question to the graph, which has to fit the parser."""
    text = tidied(text)
    words = split(text)
    if len(words) > MAX_WORDS:
        raise UserError(f"A question has at most {MAX_WORDS} words and marks, not {len(words)}.")
    return text


def extracted(text: str, view: View) -> tuple[Question, tuple[tuple[str, str], ...]]:
    """The question with its mentions linked, and the words that were replaced in it."""
    question = view.link(text)
    assert question is not None
    reworded = reword(question, view.snapshot.terms, view.space.catalog)
    if reworded.applied:
        question = view.link(checked(reworded.text)) or question
    stems = view.focus.stems if view.focus else ()
    spelled = generations_spelled_out(
        question, lambda word: stem(word) in stems or view.policy.has_met(word)
    )
    if spelled.applied:
        question = view.link(checked(spelled.text)) or question
    return question, reworded.applied + spelled.applied


def parser_for(question: Question, view: View, earlier: str = "") -> Parser:
    """`earlier` is the stored plan that the question may change."""
    assert view.focus is not None
    before = restored(earlier, view.space) if earlier else None
    return Parser(question, view.focus, view.settings.max_hops, before)


def candidates(
    parser: Parser,
    view: View,
    search: tuple[int, float] = USUAL_SEARCH,
    shapes: Iterable[Shape] = (),
) -> list[Candidate]:
    """Best first. One of them is always the reading that the graph cannot answer."""
    question = parser.question
    sure = [mention for mention in question.mentions if mention.sure]
    named = [[mention] for mention in question.mentions if mention.nodes]
    given = [m for m in question.mentions if m.sure or not m.nodes]
    masks = [sure, given] if sure else [[], given, *named]
    phrases = [phrase_of(question, used) for used in masks]
    shapes = dict.fromkeys((*view.policy.shapes(phrases), *shapes))
    parses = parser.of_shapes(shapes) + parser.search(*search)
    found, plain = [], Paraphrase(question.text)
    for reading, bonus in _rescored(parser, parses, view):
        names = tuple((mention, node.key, node.name) for mention, node in reading.names)
        meaning = Meaning(reading.phrase, reading.shape, names, reading.prior)
        wording = meaning.beliefs(view.user)[0]
        habit = view.snapshot.beliefs.get(wording.key, wording).habit
        meaning = replace(meaning, prior=meaning.prior + habit + bonus)
        score = view.policy.score(meaning)
        is_vouched = view.policy.verdict(reading.phrase, reading.shape) > 0
        catalog = view.space.catalog
        found.append(Candidate(reading, meaning, score, catalog, parser, plain, is_vouched))
    return sorted(found, key=lambda candidate: -candidate.score)


def _rescored(parser: Parser, parses: list[Parse], view: View) -> Iterable[tuple[Reading, float]]:
    """The readings, each with what the trained model adds. That is part of a meaning's prior, so a
    correction allows for it."""
    readings = readings_of(parser, parses)
    if view.rescorer is None:
        return ((reading, 0.0) for reading in readings)
    if shapes := view.rescorer.proposals(readings):
        readings = readings_of(parser, parses + parser.of_shapes(shapes))
    verdicts = [view.policy.verdict(each.phrase, each.shape) for each in readings]
    return zip(readings, view.rescorer.bonuses(readings, verdicts), strict=True)
