"""respond: give the leading result with its evidence, or say why there is none."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from langgraph.runtime import Runtime
from pydantic_core import to_jsonable_python

from clew.agent.knowledge import View
from clew.agent.language.parser import Parser
from clew.agent.language.readings import Reading, further_words, runs
from clew.agent.language.words import name_words, stem
from clew.agent.results import Answer, Fate, Interpretation, Result
from clew.agent.workflow.confidence import confidence
from clew.agent.workflow.grounding import answer_of, grounds
from clew.agent.workflow.novelty import newest_first
from clew.agent.workflow.portrait import portrait
from clew.agent.workflow.refusal import EMPTY_SPACE, found_nothing, refusal
from clew.agent.workflow.state import Branch, Context, Standing, State, Update
from clew.cypher.compiler import to_cypher
from clew.cypher.describe.english import listed
from clew.cypher.plan import Plan
from clew.cypher.shape import is_portrait
from clew.graph_store.running import Outcome

READINGS_LISTED = 5
NAMES_SAID = 20
CLOSE_RIVAL = 0.25
"""A reading with another answer and this much of the probability is pointed out."""


def respond(state: State, runtime: Runtime[Context]) -> Update:
    view, standing = runtime.context.view, state.standing
    common: dict[str, Any] = {"turn": state.turn, "question": state.text, "steps": state.steps}
    common |= {"conversation": state.conversation, "at": datetime.now(UTC)}
    if standing is None or state.parser is None:
        return {"result": Result(**common, status="unknown", text=EMPTY_SPACE, confidence=1.0)}
    branches = {branch.index: branch for branch in state.branches}
    winner = state.candidates[standing.leaders[0]]
    branch, plan = branches.get(standing.leaders[0]), winner.reading.plan
    interpretations = _interpretations(state, standing, branches, view)
    warnings = [*state.warnings, *_failures(state, standing)]
    common |= {
        "interpretations": interpretations,
        "communities": state.communities,
        "confidence": round(confidence(state.candidates, standing), 3),
    }
    if plan is None or branch is None:
        text = refusal(state.parser, state.candidates, winner, view)
        return {"result": Result(**common, status="unknown", text=text, warnings=tuple(warnings))}
    outcome, catalog = branch.outcome, view.space.catalog
    warnings += [*_left_out(state.parser, winner.reading, view), *outcome.warnings]
    common["cypher"] = to_cypher(plan, catalog, view.without)
    if outcome.empty:
        text = found_nothing(winner.said, branch)
        return {"result": Result(**common, status="unknown", text=text, warnings=tuple(warnings))}
    warnings += [
        f"It could also mean {each.text} (reading {each.number}, "
        f"which gives {each.answers[0]}{' and more' * (len(each.answers) > 1)})."
        for each in interpretations
        if each.fate == "outscored" and each.answers and each.probability >= CLOSE_RIVAL
    ]
    outcome = newest_first(view, winner.reading, branch)
    evidence, facts = grounds(view, plan, outcome, branch.solution.known)
    answers = _answers(plan, outcome, [each.answer for each in evidence])
    text = _text(plan, answers, to_jsonable_python(outcome.rows))
    if is_portrait(plan):
        rows, notes = portrait(view, plan.subject)
        outcome, warnings = replace(outcome, columns=("about", text), rows=rows), warnings + notes
        text += "".join(f"; {aspect} {value}" for aspect, value in rows)
    result = Result(
        **common,
        status="answered",
        text=text,
        answers=answers,
        columns=outcome.columns,
        rows=to_jsonable_python(outcome.rows),
        truncated=outcome.truncated,
        warnings=tuple(warnings),
        evidence=tuple(evidence),
    )
    return {"result": result, "facts": tuple(facts)}


def _left_out(parser: Parser, reading: Reading, view: View) -> list[str]:
    warnings = [
        f'I did not understand "{words}", and left it out.' for words in reading.unexplained
    ]
    plan_words = {stem(word) for title in reading.shape for word in name_words(title)}
    for index, stand_in in parser.stand_ins.items():
        if stand_in.broader and stem(stand_in.word) in plan_words:
            said = parser.question.words[index].text
            warnings.append(f'I read "{said}" as "{stand_in.word}", which is broader.')
    for run in runs(further_words(parser)):
        warnings.append(
            f'I answer one thing at a time, and left out "{parser.question.span(*run)}".'
        )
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


def _interpretations(
    state: State, standing: Standing, branches: dict[int, Branch], view: View
) -> tuple[Interpretation, ...]:
    """The likeliest readings and all that ran. Their probabilities sum to 1."""
    probabilities = standing.probabilities
    order = sorted(range(len(probabilities)), key=lambda index: -probabilities[index])
    shown = dict.fromkeys([standing.leaders[0], *order[:READINGS_LISTED], *branches])
    total = sum(probabilities[index] for index in shown)

    def fate(index: int) -> Fate:
        if index in standing.leaders:
            return "chosen" if index == standing.leaders[0] else "agrees"
        if index not in branches:
            return "pruned"
        return "empty" if branches[index].outcome.empty else "outscored"

    return tuple(
        Interpretation(
            number=index + 1,
            text=state.candidates[index].said,
            probability=round(probabilities[index] / total, 4),
            fate=fate(index),
            answers=branches[index].outcome.names[:5] if index in branches else (),
        )
        for index in shown
    )


def _answers(plan: Plan, outcome: Outcome, leading: list[str]) -> tuple[Answer, ...]:
    if not outcome.nodes:
        return tuple(Answer(name=name) for name in outcome.names)
    nodes = list(outcome.nodes)
    if plan.kind == "list":
        nodes[: len(leading)] = sorted(nodes[: len(leading)], key=lambda n: leading.index(n.name))
    return tuple(map(answer_of, nodes))


def _text(plan: Plan, answers: tuple[Answer, ...], rows: list[list[object]]) -> str:
    names = [answer.name for answer in answers]
    if plan.kind in ("path", "flow"):
        return " → ".join(names)
    if plan.measure and plan.measure.function in ("sum", "avg") and not rows:
        names = [_figure(float(name)) for name in names]
    if rows:
        names = [f"{name}: {_figure(value)}" for name, value in rows]
    more = [f"{len(names) - NAMES_SAID:,} more"] * (len(names) > NAMES_SAID)
    return listed(names[:NAMES_SAID] + more, "and")


def _figure(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}".removesuffix(".00") if abs(value) >= 1 else f"{value:.3g}"
    return "none" if value is None else str(value)
