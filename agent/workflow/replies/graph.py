"""The leading reading's result with its evidence, or why the graph has none."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic_core import to_jsonable_python

from clew.agent.dialogue.confining import is_of_a_set, recounted
from clew.agent.dialogue.gist import MOST_REFERENTS
from clew.agent.english.words import name_words, stem
from clew.agent.knowledge import View
from clew.agent.parser.parser import Parser
from clew.agent.parser.readings import Reading
from clew.agent.results import Answer, Evidence, Fact, Result
from clew.agent.workflow.confidence import AGREED, confidence
from clew.agent.workflow.gists import gist_of_reading
from clew.agent.workflow.grounding import answer_of, grounds, told_fact
from clew.agent.workflow.listing import of_the_graph
from clew.agent.workflow.novelty import newest_first
from clew.agent.workflow.portrait import portrait
from clew.agent.workflow.refusal import found_nothing, refusal
from clew.agent.workflow.replies.reply import Reply
from clew.agent.workflow.state import Standing, State
from clew.cypher.compiler import to_cypher
from clew.cypher.describe.english import listed
from clew.cypher.operations import is_figure
from clew.cypher.plan import Plan
from clew.cypher.shape import is_portrait
from clew.graph_store.folding import fold
from clew.graph_store.profile import as_text
from clew.graph_store.running import Outcome

NAMES_SAID = 20
CLOSE_RIVAL = 0.25
"""A reading with another answer and this much of the probability is pointed out."""


def from_the_graph(state: State, blank: Result, view: View) -> Reply:
    standing = state.standing
    assert standing is not None
    winner = state.candidates[standing.leaders[0]]
    branch = next((each for each in state.branches if each.index == standing.leaders[0]), None)
    plan, parser, told = winner.reading.plan, winner.parser, winner.paraphrase.told
    interpretations = of_the_graph(state.candidates, standing, state.branches)
    sureness = confidence(state.candidates, standing)
    reply = Reply(blank, gist_of_reading(winner, None)).but(
        interpretations=interpretations,
        communities=state.communities,
        confidence=round(sureness, 3),
    )
    reply = reply.warning(_failures(state, standing))
    if plan is None or branch is None:
        return reply.but(text=refusal(parser, state.candidates, winner, view))
    outcome = branch.outcome
    reply = reply.warning([*_left_out(parser, winner.reading, view), *outcome.warnings])
    reply = reply.but(cypher=None if told else to_cypher(plan, view.space.catalog, view.without))
    if outcome.empty:
        return reply.but(text=found_nothing(winner.said, branch))
    reply = reply.warning(
        f"It could also mean {each.text} (reading {each.number}, "
        f"which gives {each.answers[0]}{' and more' * (len(each.answers) > 1)})."
        for each in interpretations
        if each.fate == "outscored" and each.answers and each.probability >= CLOSE_RIVAL
    )
    outcome = newest_first(view, winner.reading, branch)
    evidence, facts = grounds(view, plan, outcome, branch.solution.known)
    answers = _answers(plan, outcome, [each.answer for each in evidence])
    text = _text(plan, answers, outcome, evidence[0].facts if evidence else ())
    if is_portrait(plan):
        rows, notes = portrait(view, plan.subject)
        outcome, reply = replace(outcome, columns=("about", text), rows=rows), reply.warning(notes)
        text += "".join(f"; {aspect} {value}" for aspect, value in rows)
    elif sureness <= AGREED:
        text += f" (taking it to ask {winner.said})"
    if slips := _slips(winner.reading):
        text += f" ({slips})"
        reply = reply.warning([f"{slips}."] * bool(outcome.rows))
    first = tuple(map(told_fact, told))
    meant = answers
    is_followed = state.conversation != state.turn
    if (
        is_followed
        and plan.kind != "list"
        and is_of_a_set(plan)
        and 0 < outcome.matched <= MOST_REFERENTS
    ):
        meant = tuple(map(answer_of, view.run(recounted(plan, "list")).nodes))  # for "them"
    return replace(reply, gist=gist_of_reading(winner, branch, meant), facts=tuple(facts)).but(
        status="answered",
        text=text,
        answers=answers,
        columns=outcome.columns,
        rows=tuple(map(tuple, to_jsonable_python(outcome.rows))),
        truncated=outcome.truncated,
        evidence=tuple(
            Evidence(answer=each.answer, facts=first + each.facts, values=each.values)
            for each in evidence
        ),
    )


def _slips(reading: Reading) -> str:
    taken = {said: node.name for said, node in reading.names}
    slips = (each for each in reading.used if each.spelling == "slip")
    pairs = [f'"{each.text}" to be {taken.get(fold(each.text), each.stored)}' for each in slips]
    return f"I took {listed(pairs, 'and')}" if pairs else ""


def _left_out(parser: Parser, reading: Reading, view: View) -> list[str]:
    warnings = [
        f'I did not understand "{words}", and left it out.' for words in reading.unexplained
    ]
    plan_words = {stem(word) for title in reading.shape for word in name_words(title)}
    for index, stand_in in parser.stand_ins.items():
        if stand_in.broader and stem(stand_in.word) in plan_words:
            said = parser.question.words[index].text
            warnings.append(f'I read "{said}" as "{stand_in.word}", which is broader.')
    if any(type in title for _, type, _ in view.without for title in reading.shape):
        warnings.append("Facts that you marked as wrong were left out.")
    return warnings


def _failures(state: State, standing: Standing) -> list[str]:
    """A failed hop is an error in the leading reading, and a warning in any other."""
    warnings = []
    for branch in state.branches:
        for hop in branch.solution.problems:
            if hop.error and branch.index in (0, *standing.leaders[:1]):
                raise hop.error
            warnings.append(
                f"Reading {branch.index + 1}, step #{hop.question.id} {hop.status}: {hop.note}"
            )
    return warnings


def _answers(plan: Plan, outcome: Outcome, leading: list[str]) -> tuple[Answer, ...]:
    if not outcome.nodes:
        return tuple(Answer(name=name) for name in outcome.names)
    nodes = list(outcome.nodes)
    if plan.kind == "list":
        nodes[: len(leading)] = sorted(nodes[: len(leading)], key=lambda n: leading.index(n.name))
    return tuple(map(answer_of, nodes))


def _text(plan: Plan, answers: tuple[Answer, ...], outcome: Outcome, first: Sequence[Fact]) -> str:
    """`first` are the facts of the first answer."""
    names, rows = [answer.name for answer in answers], outcome.rows
    if plan.goal and outcome.nodes:
        ways = (
            "→" if x.start.key == at.key else "←" for x, at in zip(first, answers, strict=False)
        )
        return names[0] + "".join(f" {way} {x}" for way, x in zip(ways, names[1:], strict=False))
    if any(map(is_figure, (*plan.columns, *filter(None, [plan.measure])))) and not rows:
        names = [_figure(value) for value in outcome.values]
    if rows and plan.kind == "list":
        names = [f"{name} ({_figure(value)})" for name, value in rows]
    elif rows:
        names = [f"{_figure(first)}: {', '.join(map(_figure, rest))}" for first, *rest in rows]
    more = [f"{len(names) - NAMES_SAID:,} more"] * (len(names) > NAMES_SAID)
    said = names[:NAMES_SAID] + more
    return "; ".join(said) if len(outcome.columns) > 2 else listed(said, "and")


def _figure(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}".removesuffix(".00") if abs(value) >= 1 else f"{value:.3g}"
    return "none" if value is None else as_text(value)
