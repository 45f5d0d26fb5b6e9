"""Ties a question's mentions to the nodes that the conversation has been about."""

from collections.abc import Sequence
from dataclasses import replace

from clew.agent.dialogue.gist import Before
from clew.agent.dialogue.paraphrases import Group, Pin
from clew.agent.dialogue.people import is_person
from clew.agent.english.referents import Referent
from clew.agent.parser.mentions import Mention, Question
from clew.cypher.plan import Node
from clew.graph_store.folding import fold
from clew.graph_store.space import Space

_WHOLE_NAME = 0.945
"""A mention of this quality or more spells a name in full."""


def nodes_of(group: Group, space: Space) -> tuple[Node, ...]:
    return tuple(space.nodes.resolve(dict.fromkeys(each.key for each in group if each.key)))


def pinned(question: Question, text: str, pins: Sequence[Pin], space: Space) -> Question:
    """`pins` count the characters of `text`, which the glossary may since have reworded."""
    for pin in pins:
        name = text[pin.start : pin.end]
        start = pin.start if question.text == text else question.text.find(name)
        inside = [i for i, w in enumerate(question.words) if start <= w.start < start + len(name)]
        if start >= 0 and inside:
            question = _meaning(question, inside[0], inside[-1] + 1, pin.group, space)
    return question


def favoured(question: Question, window: Sequence[Before], space: Space) -> Question:
    """A part of a name, or a name that several nodes share, means the one lately spoken of."""
    for start, end in dict.fromkeys((m.start, m.end) for m in question.mentions if m.nodes):
        own = [m for m in question.mentions if (m.start, m.end) == (start, end) and m.nodes]
        longer = any(
            m.start <= start and end <= m.end and m not in own for m in question.mentions if m.sure
        )
        if not own or longer:
            continue
        for before in window:
            known = {each.key: each for each in before.gist.referents if _is_called(each, own)}
            if len(known) == 1:
                question = _meaning(question, start, end, (*known.values(),), space)
            if known:
                break
    return question


def _is_called(referent: Referent, mentions: Sequence[Mention]) -> bool:
    said, name = fold(mentions[0].text), fold(referent.text)
    if not referent.key or f" {said} " not in f" {name} ":
        return False
    if said == name:
        return any(m.namesakes and m.label == referent.label for m in mentions)
    if any(m.quality >= _WHOLE_NAME for m in mentions):
        return any(m.sure for m in mentions) and is_person(referent.label or "") is True
    return True


def _meaning(question: Question, start: int, end: int, group: Group, space: Space) -> Question:
    nodes = nodes_of(group, space)
    text = question.span(start, end)
    if not nodes:
        why = f'The "{text}" that we spoke of is no longer in the graph.'
        return question.without(range(start, end), why) if group[0].key else question
    mention = Mention("node", start, end, text, sure=True, label=group[0].label, nodes=nodes)
    mentions = [mention, *(other for other in question.mentions if not other.overlaps(mention))]
    return replace(question, mentions=tuple(sorted(mentions, key=lambda m: (m.start, m.end))))
