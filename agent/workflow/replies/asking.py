"""The clarifying question, for when no reading clearly wins and the readings disagree."""

from collections.abc import Sequence
from dataclasses import replace

from clew.agent.dialogue.choices import Option, Pending
from clew.agent.dialogue.gist import Gist
from clew.agent.dialogue.paraphrases import said
from clew.agent.interpreting import Candidate
from clew.agent.knowledge import View
from clew.agent.parser.mentions import Mention
from clew.agent.results import Result
from clew.agent.workflow.confidence import CLEAR, confidence
from clew.agent.workflow.listing import of_the_graph
from clew.agent.workflow.portrait import portrait
from clew.agent.workflow.replies.reply import Reply
from clew.agent.workflow.state import State
from clew.cypher.describe.english import listed
from clew.cypher.plan import Match, Node
from clew.graph_store.folding import fold

MOST_OPTIONS = 5
_LONGEST_MARK = 60
RIVALS = 1.5
"""A reading is offered if the leader is at most this many times as likely."""
_COVERED = 0.75
"""Asking helps only if the readings offered hold this much of the probability between them."""


def rivals_in(state: State) -> list[int]:
    """The best reading of each result worth offering. None where there is no need to ask."""
    standing = state.standing
    if not standing or not state.leading or confidence(state.candidates, standing) > CLEAR:
        return []
    found = {branch.index for branch in state.branches if not branch.outcome.empty}
    rivals = [
        group
        for group in standing.groups
        if group[0] in found and standing.share_of(group) * RIVALS >= standing.share
    ][:MOST_OPTIONS]
    outlines = [state.candidates[group[0]].reading.outline for group in rivals]
    namesakes = [x for x, own in zip(rivals, outlines, strict=True) if own == outlines[0]]
    rivals = namesakes if len(namesakes) > 1 else rivals  # One thing is asked at a time.
    offered = [state.candidates[group[0]] for group in rivals]
    is_of_whom = len({(x.paraphrase.pins, x.reading.names) for x in offered}) == len(offered)
    is_a_choice = is_of_whom or sum(map(standing.share_of, rivals)) >= _COVERED
    return [group[0] for group in rivals] if len(rivals) > 1 and is_a_choice else []


def doubted_names(state: State) -> list[Mention]:
    """Those of the leading reading that may be someone else's than the node's that it takes."""
    if not state.standing or state.choice:
        return []
    reading = state.candidates[state.standing.leaders[0]].reading
    return [each for each in reading.used if each.spelling == "another"] if reading.plan else []


def about_names(doubted: Sequence[Mention], state: State, blank: Result) -> Reply:
    assert state.standing is not None and state.message is not None
    index = state.standing.leaders[0]
    leader, taken = state.candidates[index], dict(state.candidates[index].reading.names)
    meant = listed([taken[fold(each.text)].name for each in doubted], "and")
    readings = of_the_graph(state.candidates, state.standing, (), [index])
    reply = Reply(blank, Gist("question", leader.paraphrase.text)).but(interpretations=readings)
    option = Option(meant, index + 1, leader.signature)
    reply = ask(reply, Pending(state.turn, state.message.analysis.text, (option,)))
    absent = listed([f'"{each.text}"' for each in doubted], "or")
    return reply.but(text=f"The graph has no {absent}. Do you mean {meant}?")


def about_readings(rivals: Sequence[int], state: State, blank: Result, view: View) -> Reply:
    assert state.standing is not None and state.message is not None
    offered = [state.candidates[index] for index in rivals]
    lasting = len({each.paraphrase for each in offered}) == 1
    options = tuple(
        Option(text, index + 1, candidate.signature, lasting)
        for text, index, candidate in zip(_texts(offered, view), rivals, offered, strict=True)
    )
    asked = offered[0].paraphrase.text if lasting else state.message.core
    reply = Reply(blank, Gist("question", asked)).but(
        interpretations=of_the_graph(state.candidates, state.standing, state.branches, rivals),
        communities=state.communities,
    )
    return ask(reply, Pending(state.turn, state.message.analysis.text, options))


def ask(reply: Reply, pending: Pending) -> Reply:
    texts = tuple(option.text for option in pending.options)
    if max(map(len, texts)) > 40:
        numbered = (f"({number}) {text}" for number, text in enumerate(texts, 1))
        text = f"Do you mean {', or '.join(numbered)}?"
    else:
        text = f"Do you mean {listed(texts, 'or')}?"
    waiting = replace(reply, asking=pending, gist=replace(reply.gist, unsettled=True))
    return waiting.but(status="clarify", text=text, options=texts, confidence=0.0)


def _texts(offered: Sequence[Candidate], view: View) -> list[str]:
    """Just the names where only they differ, and otherwise each reading in full."""
    names = [
        [said(pin.group) for pin in each.paraphrase.pins]
        or [node.name for _, node in each.reading.names]
        for each in offered
    ]
    short = [
        " and ".join(n for n in own if not all(n in other for other in names)) for own in names
    ]
    alike = len({each.reading.phrase for each in offered}) == 1
    if alike and all(short) and len({text.casefold() for text in short}) == len(short):
        return short
    in_full = [each.said for each in offered]
    if len(set(in_full)) == len(in_full):
        return in_full
    shared = set.intersection(*({node for _, node in each.reading.names} for each in offered))
    nodes = [next((n for _, n in each.reading.names if n not in shared), None) for each in offered]
    marks = _marks(nodes, view)
    heads = [
        node.name if alike and node else text for node, text in zip(nodes, in_full, strict=True)
    ]
    return [f"{head} ({mark})" for head, mark in zip(heads, marks, strict=True)]


def _marks(namesakes: Sequence[Node | None], view: View) -> list[str]:
    """For each, something that the graph holds of it and not of all the others."""
    portraits = [
        portrait(view, Match(node.labels[0], (node,)))[0] if node and node.labels else ()
        for node in namesakes
    ]
    own = (
        [row for row in rows if not all(row in each for each in portraits)] for rows in portraits
    )
    marks = [
        ", ".join(f"{aspect.rstrip(' →←')} {value}"[:_LONGEST_MARK] for aspect, value in rows[:2])
        for rows in own
    ]
    is_enough = all(marks) and len(set(marks)) == len(marks)
    return (
        marks if is_enough else [f"{mark}, no. {n}".lstrip(", ") for n, mark in enumerate(marks, 1)]
    )
