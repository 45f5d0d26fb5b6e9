"""deepen: read each paraphrase in full, against the graph."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from langgraph.runtime import Runtime

from clew.agent.dialogue import confining
from clew.agent.dialogue.gist import Before
from clew.agent.dialogue.paraphrases import Paraphrase
from clew.agent.dialogue.pinning import favoured, nodes_of, pinned
from clew.agent.interpreting import Candidate, candidates, checked, extracted, parser_for
from clew.agent.knowledge import View
from clew.agent.results import Step
from clew.agent.workflow.attending import network_steps
from clew.agent.workflow.decomposition import depth
from clew.agent.workflow.state import Context, State, Update
from clew.cypher.plan import Plan

_AS_BEFORE = 4.0
"""For a plan other than the last turn's, when only a name in the question has changed."""
_IDLE_ELSE = 2.5
"""For a plan from which "else" leaves nothing out."""
_DETOUR = 1.4
"""For each hop that a paraphrase needs beyond the most direct one. A pronoun that is given the
wrong kind of thing still has readings, but they go the long way round."""
_PLAUSIBLE = 4.0
_POINTED, _UNHEEDED = 0.7, 0.03
"""The least weight of the readings that do without the last plan: where a pronoun was given what
it points to, and where none was."""
_SURE_ENOUGH = -1.0
"""The least score of a reading whose answers a told fact may be joined to."""


def deepen(state: State, runtime: Runtime[Context]) -> Update:
    view, steps = runtime.context.view, list[Step]()
    if not state.paraphrases or view.focus is None:
        return {}
    readings = [_read(each, state.window, view, steps) for each in state.paraphrases]
    merged = _merged(readings)
    if state.following and not view.policy.has_reading(merged[0].reading.phrase):
        merged = _blended(merged, _read(state.following, state.window, view, []))
    if state.choice:
        wanted = {option.signature for option in state.choice.options}
        picks = [each for each in merged if each.signature in wanted]
        merged = _only(picks, merged) if picks else merged
    observation = f"of {len(merged)} found, the likeliest asks {merged[0].said}"
    shown, whole = len(merged[0].parser.schema.elements), len(view.focus.whole.schema.elements)
    if shown < whole:
        observation += f" (over the {shown} of the schema's {whole} parts nearest the question)"
    steps.append(
        Step(stage="deepen", thought="What could it ask of the graph?", observation=observation)
    )
    steps += network_steps(merged[0], view)
    return {"steps": steps, "candidates": tuple(merged), "warnings": [*filter(None, [view.notice])]}


def names_for(description: str, view: View) -> Sequence[str]:
    """What the graph surely says that a phrase stands for."""
    best = _read(Paraphrase(description), (), view, [])[0]
    return (
        view.run(best.reading.plan).names if best.reading.plan and best.score > _SURE_ENOUGH else ()
    )


def _read(
    paraphrase: Paraphrase, window: Sequence[Before], view: View, steps: list[Step]
) -> list[Candidate]:
    """Best first, before the paraphrase's own weight."""
    question, terms = extracted(checked(paraphrase.text), view)
    steps += [
        Step(stage="deepen", thought=f'I read "{said}" as "{meant}".') for said, meant in terms
    ]
    question = favoured(question, window, view.space)
    question = pinned(question, paraphrase.text, paraphrase.pins, view.space)
    shapes = [paraphrase.shape] if paraphrase.shape else []
    found = candidates(parser_for(question, view, paraphrase.earlier), view, shapes=shapes)
    if any(each.reading.shape in shapes for each in found):
        best = found[0].score
        found = [_shifted(c, _AS_BEFORE * (c.reading.shape in shapes)) for c in found]
        found = [_shifted(c, best - max(each.score for each in found)) for c in found]
    return sorted(_confined(found, paraphrase, view), key=lambda each: -each.score)


def _confined(found: list[Candidate], paraphrase: Paraphrase, view: View) -> Iterator[Candidate]:
    among, without = (
        nodes_of(paraphrase.among, view.space),
        nodes_of(paraphrase.without, view.space),
    )
    for candidate in found:
        plan = candidate.reading.plan
        if plan and paraphrase.among and not (plan := confining.among(plan, among)):
            continue
        if plan and without:
            narrower = confining.without(plan, without)
            plan, candidate = narrower or plan, _shifted(candidate, -_IDLE_ELSE * (not narrower))
        meaning = candidate.meaning
        if plan and paraphrase.recount:
            plan = confining.recounted(plan, paraphrase.recount)
        if paraphrase.pins:  # What a pronoun meant this once says nothing about any name.
            meaning = replace(meaning, names=())
        reading = replace(candidate.reading, plan=plan)
        yield replace(candidate, reading=reading, meaning=meaning, paraphrase=paraphrase)


def _merged(readings: list[list[Candidate]]) -> list[Candidate]:
    """Best first, with only the likeliest paraphrase's refusal: many would outweigh an answer."""
    if len(readings) == 1:
        return readings[0]
    hops = [
        _hops(next((c.reading.plan for c in each if c.reading.plan), None)) for each in readings
    ]
    merged: dict[object, Candidate] = {}
    for each, own in zip(readings, hops, strict=True):
        shift = each[0].paraphrase.weight - _DETOUR * (own - min(hops))
        for candidate in each:
            shifted = _shifted(candidate, shift)
            key = candidate.reading.plan or candidate.reading.too_far
            if key not in merged or merged[key].score < shifted.score:
                merged[key] = shifted
    return sorted(merged.values(), key=lambda candidate: -candidate.score)


def _blended(alone: list[Candidate], following: list[Candidate]) -> list[Candidate]:
    """The parser that has seen the last plan tells how likely the message is to need it."""
    total = _total(following)
    plans = {each.reading.plan for each in alone if each.score > alone[0].score - _PLAUSIBLE}
    own = [_shifted(x, -total) for x in following if x.reading.plan not in plans | {None}]
    shared = sum(math.exp(x.score - total) for x in following if x.reading.plan in plans | {None})
    paraphrase = alone[0].paraphrase
    shift = math.log(shared + (_POINTED if paraphrase.pins else _UNHEEDED)) - _total(alone)
    taken = {each.reading.plan for each in own}
    rest = (_shifted(each, shift) for each in alone if each.reading.plan not in taken)
    return sorted((*rest, *own), key=lambda candidate: -candidate.score)


def _total(found: list[Candidate]) -> float:
    return float(np.logaddexp.reduce([each.score for each in found]))


def _only(picks: list[Candidate], merged: list[Candidate]) -> list[Candidate]:
    """The readings that the user picked, as equals, and a refusal that cannot outscore them."""
    refusal = next(each for each in merged if each.reading.plan is None)
    picks = [replace(each, is_vouched=True) for each in picks]
    return [*(_shifted(each, -each.score) for each in picks), _shifted(refusal, -8 - refusal.score)]


def _shifted(candidate: Candidate, by: float) -> Candidate:
    meaning = replace(candidate.meaning, prior=candidate.meaning.prior + by)
    return replace(candidate, score=candidate.score + by, meaning=meaning)


def _hops(plan: Plan | None) -> int:
    return 3 if plan is None else depth(plan)
