"""What each kind of turn leaves for later ones to point back to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from clew.agent.dialogue.confining import is_of_a_set
from clew.agent.dialogue.following import stored
from clew.agent.dialogue.gist import MOST_REFERENTS, Gist
from clew.agent.dialogue.message import Message
from clew.agent.dialogue.paraphrases import Paraphrase
from clew.agent.dialogue.people import is_person
from clew.agent.english import Analysis, analyse
from clew.agent.english.referents import Referent
from clew.agent.interpreting import Candidate
from clew.agent.knowledge import View
from clew.agent.memory.results import Reading, Recollection
from clew.agent.memory.understanding import referents
from clew.agent.parser.mentions import Mention
from clew.agent.results import Answer
from clew.agent.workflow.state import Branch, Perusal
from clew.cypher.labels import UNLABELLED
from clew.cypher.plan import Node

_ON_THE_WAY = 10
"""The nodes that a step passed through can be pointed to if they are no more than this."""


def gist_of_reading(
    candidate: Candidate, branch: Branch | None, answers: Sequence[Answer] = ()
) -> Gist:
    reading, paraphrase = candidate.reading, candidate.paraphrase
    question = candidate.parser.setting.question
    taken = {node for _, node in reading.names}
    named = [
        _referent(node, mention.label)
        for mention in question.mentions
        for node in _meant(mention, taken, refused=reading.plan is None)
    ]
    if len(paraphrase.among) == 1:
        named.append(replace(paraphrase.among[0], role="named"))
    found = list(_found(branch, answers)) if branch else []
    gist = _asked(paraphrase, [*found[:MOST_REFERENTS], *_once(named)])
    gist = replace(gist, plan=stored(reading.plan))
    if not answers or reading.plan is None:
        return gist
    partial, of_a_set = len(answers) > MOST_REFERENTS, is_of_a_set(reading.plan)
    return replace(gist, partial=partial, of_a_set=of_a_set, shape=reading.shape)


def gist_of_recollection(paraphrase: Paraphrase, recollection: Recollection, view: View) -> Gist:
    said = replace(paraphrase, text=paraphrase.as_said, pins=(), sources=recollection.sources)
    return _asked(said, _once([_linked(each, view) for each in recollection.referents]))


def gist_of_text(paraphrase: Paraphrase, perusal: Perusal, view: View) -> Gist:
    analysis = analyse(paraphrase.text)
    asks_who = any(token.lemma in ("who", "whom") for token in analysis.tokens[:2])
    spans = [
        a
        for a in perusal.answers
        if a not in ("yes", "no") and not perusal.is_overview and len(a) < 80
    ]
    found = [Referent(text, "answer", person=asks_who or _is_someone(text)) for text in spans]
    return _asked(paraphrase, [_linked(each, view) for each in (*found, *_names(analysis))])


def gist_of_statement(message: Message, stated: Reading | None, view: View) -> Gist:
    """The graph's nodes that it names, in order, and the other things that it speaks of."""
    question = view.link(message.analysis.text)
    sure = [m for m in question.mentions if m.sure and m.nodes] if question else []
    spans = groupby(sure, key=lambda mention: mention.start)
    best = [max(same, key=lambda mention: mention.quality) for _, same in spans]
    named = [_referent(mention.nodes[0], mention.label) for mention in best]
    told = [each for claim in (stated.facts if stated else ()) for each in referents(claim.fact)]
    others = [
        each
        for each in told or _names(message.analysis)
        if not any(m.text.lower() in each.text.lower() or each.text in m.text for m in best)
    ]
    return Gist("statement", message.analysis.text, tuple(_once([*named, *others])))


def _names(analysis: Analysis) -> Iterator[Referent]:
    for is_name, run in groupby(analysis.tokens, key=lambda token: token.tag.startswith("NNP")):
        first, *_, last = [*run] * 2
        if is_name:
            yield Referent(
                analysis.span(first.index, last.index + 1), person=last.entity == "PERSON" or None
            )


def _asked(paraphrase: Paraphrase, referents: Sequence[Referent]) -> Gist:
    return Gist(
        "question",
        paraphrase.text,
        tuple(referents),
        paraphrase.pins,
        paraphrase.among,
        paraphrase.without,
        paraphrase.sources,
        recount=paraphrase.recount,
        earlier=paraphrase.earlier,
    )


def _meant(mention: Mention, taken: set[Node], refused: bool) -> Sequence[Node]:
    """A question that got no answer is still about what it surely named."""
    if mention.nodes and (mention.nodes[0] in taken or (refused and mention.sure)):
        return mention.nodes[:MOST_REFERENTS]
    return [node for node, _ in mention.namesakes if node in taken]


def _found(branch: Branch, answers: Sequence[Answer]) -> Iterator[Referent]:
    *earlier, last = branch.solution.hops
    label = last.question.plan.subject.label
    for each in answers:
        if each.key:
            yield replace(_referent(Node(each.key, each.name, each.labels), label), role="answer")
    if not any(each.key for each in answers):
        label = None
    for hop in reversed(earlier):
        kind = hop.question.plan.subject.label
        if hop.outcome and kind != label and len(hop.outcome.nodes) <= _ON_THE_WAY:
            yield from (replace(_referent(node, kind), role="answer") for node in hop.outcome.nodes)
            return


def _referent(node: Node, label: str | None) -> Referent:
    label = label if label in node.labels else next(iter(node.labels), UNLABELLED)
    return Referent(node.name, person=is_person(label or "node"), key=node.key, label=label)


def _linked(referent: Referent, view: View) -> Referent:
    """A name that the graph holds too is that node."""
    question = view.link(referent.text)
    mentions = (
        [m for m in question.mentions if m.nodes and m.text == referent.text] if question else []
    )
    best = max(mentions, key=lambda mention: mention.quality, default=None)
    if best is None or best.quality < 0.95:
        return referent
    node = _referent(best.nodes[0], best.label)
    return replace(referent, key=node.key, label=node.label)


def _is_someone(name: str) -> bool | None:
    return analyse(name).tokens[-1].entity == "PERSON" or None


def _once(referents: Sequence[Referent]) -> list[Referent]:
    return list({each.key or each.text: each for each in referents}.values())
