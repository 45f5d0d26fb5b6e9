"""Readings: parses with their nodes chosen, scored by how much of the question they explain."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, product

from clew.agent.parser.ages import age_cost
from clew.agent.parser.checking import with_verdicts
from clew.agent.parser.direction import direction_cost
from clew.agent.parser.mentions import Mention, Question
from clew.agent.parser.parser import Parse, Parser
from clew.agent.parser.shapes import NONE, Shape, without_other
from clew.agent.parser.tags import Tag
from clew.cypher.plan import Match, Node, Part, Plan
from clew.cypher.shape import is_portrait
from clew.cypher.traversal import rewritten
from clew.graph_store.folding import fold

SHARPNESS = 0.7
"""Scales the parser's log probabilities, which are too sure of themselves on a new graph."""
_HEED = 0.7
"""Scales the checker's."""
_KNEE, _TAIL = 6.0, 0.3
"""Past the knee a parse's cost grows slowly: the model cannot tell the unlikely from the absurd."""
_MISSPELLING = 8.0
_UNUSED_NAME = 4.0
_PORTRAIT = 0.6
"""Telling all about a node explains no word but its name, and pays this for each other."""
_OTHER = 1.5
"""A question seldom says whether the named node counts, so leaving it out is never far behind."""
_REFUSAL = 0.2
_TOO_FAR = 1.0
_LESSER_NAMESAKE = 0.1
"""Namesakes come best-connected first."""
_MAX_VARIANTS = 8


@dataclass(frozen=True)
class Reading:
    plan: Plan | None
    """None says that the graph has no place for what is asked."""
    phrase: str
    """The question, with `@` for each name or value that the plan takes up."""
    shape: Shape
    names: tuple[tuple[str, Node], ...]
    """Each mention of a node, folded, with the node that it is taken to mean."""
    prior: float
    """The log score before anything learned is added."""
    unexplained: tuple[str, ...] = ()
    """The names, values and conditions in the question that the plan leaves out."""
    doubt: float = 0.0
    """How likely the likeliest of the words that it leaves out is to matter."""
    parse: Parse | None = field(default=None, compare=False)

    @property
    def used(self) -> tuple[Mention, ...]:
        return self.parse.used if self.parse else ()

    @property
    def identity(self) -> object:
        return self.plan or self.shape == NONE, self.phrase

    @cached_property
    def outline(self) -> object:
        """The same for readings that differ only in a namesake."""
        return self.phrase, self.parse and self.parse.plan

    @property
    def too_far(self) -> bool:
        """It has no plan because that would take more hops than the settings allow."""
        return self.plan is None and self.shape != NONE


def readings_of(parser: Parser, parses: Sequence[Parse]) -> list[Reading]:
    readings: dict[object, Reading] = {}
    doubts = _doubts(parser)
    likelihoods = {(parse.shape, parse.used): parse.log_probability for parse in parses[::-1]}
    for parse in with_verdicts(parser, parses):
        twin = likelihoods.get((without_other(parse.shape), parse.used), -math.inf)
        parse = replace(parse, log_probability=max(parse.log_probability, twin - _OTHER))
        for reading in _variants(parser, parse, doubts):
            readings.setdefault(reading.identity, reading)
    return list(readings.values())


def _variants(parser: Parser, parse: Parse, doubts: dict[int, float]) -> Iterator[Reading]:
    question = parser.question
    cost = -SHARPNESS * parse.log_probability + _HEED * math.log1p(math.exp(-parse.verdict))
    cost = min(cost, _KNEE) + _TAIL * max(cost - _KNEE, 0)
    if parse.plan is None or parse.hops > parser.max_hops:
        sure = [mention for mention in question.mentions if mention.sure]
        cost += _TOO_FAR if parse.plan else _REFUSAL
        yield Reading(None, phrase_of(question, sure) + parser.context, parse.shape, (), -cost)
        return
    cost += direction_cost(parse.plan, question, parse.used)
    cost += age_cost(parse.plan, question, parser.whole.catalog)
    left_out, unexplained, doubt = _unexplained(question, parse, doubts)
    if is_portrait(parse.plan) and (name := next(iter(parse.used), None)):
        around = question.words[: name.start] + question.words[name.end :]
        left_out += _PORTRAIT * (1 + sum(word.is_content for word in around))
    named = [mention for mention in parse.used if mention.nodes]
    values = [mention.quality for mention in parse.used if not mention.nodes]
    options = [((m.nodes[0], m.quality), *m.namesakes) for m in named]
    phrase = phrase_of(question, parse.used) + parser.context
    for rank, chosen in enumerate(islice(product(*options), _MAX_VARIANTS)):
        pairs = list(zip(named, chosen, strict=True))
        qualities = [*values, *(quality for _, quality in chosen)]
        misspelt = _MISSPELLING * sum(
            max(0.95 - quality, 0) + (quality < 1) / 30 for quality in qualities
        )
        yield Reading(
            swapped(parse.plan, {m.nodes[0]: node for m, (node, _) in pairs})
            if rank
            else parse.plan,
            phrase,
            parse.shape,
            tuple((fold(m.text or node.name), node) for m, (node, _) in pairs),
            -cost - left_out - misspelt - _LESSER_NAMESAKE * min(rank, 2),
            unexplained,
            doubt,
            parse,
        )


def _doubts(parser: Parser) -> dict[int, float]:
    """For each word, how likely it is to be a name or a condition that a plan must take up."""
    question, tagged = parser.question, (parser.tags[:, Tag.NAME] + parser.tags[:, Tag.UNKNOWN])
    doubts = [float(p) * word.is_content for p, word in zip(tagged, question.words, strict=True)]
    for mention in question.mentions:
        for index in range(mention.start, mention.end):
            doubts[index] = max(doubts[index], _telling(mention))
    return dict(enumerate(doubts))


def _unexplained(
    question: Question, parse: Parse, doubts: dict[int, float]
) -> tuple[float, tuple[str, ...], float]:
    """The cost of what the parse leaves out, its words, and the worst doubt among them."""
    taken = {index for m in parse.used for index in range(m.start, m.end)}
    doubts = {index: doubt for index, doubt in doubts.items() if index not in taken}
    stretches = runs([index for index, doubt in doubts.items() if doubt > 0.5])
    worst = max(doubts.values(), default=0.0)
    cost = min(-SHARPNESS * math.log(max(1 - worst, 1e-6)), _UNUSED_NAME)
    cost += _UNUSED_NAME / 2 * max(len(stretches) - 1, 0)
    return cost, tuple(question.span(*stretch) for stretch in stretches), worst


def _telling(mention: Mention) -> float:
    """How likely it is, from the graph alone, that the mention is meant as one."""
    if mention.holder and mention.quality > 0.8:
        return 0.9 if mention.end - mention.start > 1 else 0.45
    return 0.99 * mention.sure


def runs(indexes: Iterable[int]) -> list[tuple[int, int]]:
    """Rising indexes as stretches, each from its first to just past its last."""
    found: list[tuple[int, int]] = []
    for index in indexes:
        start = found.pop()[0] if found and found[-1][1] == index else index
        found.append((start, index + 1))
    return found


def phrase_of(question: Question, used: Iterable[Mention]) -> str:
    words = [word.folded for word in question.words]
    for mention in (each for each in used if each.is_said):
        words[mention.start : mention.end] = ["@"] + [""] * (mention.end - mention.start - 1)
    return " ".join(filter(None, words))


def swapped(plan: Plan, nodes: dict[Node, Node]) -> Plan:
    """The plan with some of its nodes replaced."""

    def swap(part: Part) -> Part:
        if not isinstance(part, Match):
            return part
        named = part.nodes and tuple(nodes.get(node, node) for node in part.nodes)
        return replace(part, nodes=named, excluding=tuple(nodes.get(x, x) for x in part.excluding))

    return rewritten(plan, swap)
