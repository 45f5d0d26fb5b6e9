"""A predicted answer where the graph has no path. It says so, and nothing of it is kept as fact."""

import math
from dataclasses import replace

from clew.agent.interpreting import Candidate
from clew.agent.knowledge import View
from clew.agent.neural.inferring import Stride, inferred
from clew.agent.neural.rules import Path
from clew.agent.results import Evidence, Fact
from clew.agent.workflow.grounding import answer_of, grounds
from clew.agent.workflow.replies.reply import Reply
from clew.agent.workflow.state import State
from clew.cypher.plan import Match, Plan, Step
from clew.graph_store.beliefs import Belief

INFERRED = "inferred"
NO_MODEL = "Inferring is on, but no trained model is. Run `clew train`."


def with_inference(reply: Reply, state: State, view: View) -> Reply:
    """The reply as it is, unless the likeliest reading is a plain walk that a guess completes."""
    best = state.candidates[0]
    is_empty = any(each.index == 0 and each.outcome.empty for each in state.branches)
    if not is_empty or not _is_plain(best):
        return reply
    if view.rescorer is None:
        return reply.warning([NO_MODEL] * (view.notice is None))
    layer, (_, anchor) = view.rescorer.layer, best.reading.names[0]
    route = layer.atlas.route(best.reading.shape)
    found = route and inferred(layer.rules, view, layer.atlas, anchor, route.walks[0])
    if not found:
        return reply
    probability = found.probability / sum(math.exp(c.score - best.score) for c in state.candidates)
    records: dict[str, Belief] = {}

    def held(path: Path) -> tuple[Fact, ...]:
        plan = _exactly(path)
        trails, beliefs = grounds(view, plan, view.run(plan), {})
        records.update((belief.subject, belief) for belief in beliefs)
        return trails[0].facts if trails else ()

    facts = [
        fact
        for each in found.strides
        for fact in ([_guessed(each)] if each.guess else held(((each.start, each.hop, each.end),)))
    ]
    evidence = [Evidence(answer=found.answer.name, facts=tuple(facts))]
    for guess in filter(None, (each.guess for each in found.strides)):
        evidence += [Evidence(answer=guess.end.name, facts=held(path)) for path in guess.supports]
    return replace(reply, facts=tuple(records.values())).but(
        status="answered",
        inferred=True,
        text=f"The graph does not say. Inferred, with probability {round(probability, 3):.0%}: "
        f"{found.answer.name}",
        answers=(answer_of(found.answer),),
        confidence=round(probability, 3),
        evidence=tuple(evidence),
        cypher=None,
    )


def _is_plain(candidate: Candidate) -> bool:
    reading, said = candidate.reading, candidate.paraphrase
    confined = said.among or said.without or said.recount or said.told or reading.unexplained
    return reading.shape[0] == "list" and len(reading.names) == 1 and not confined


def _exactly(path: Path) -> Plan:
    start, first, _ = path[0]
    match = Match(first.start, (start,))
    for _, hop, end in path:
        match = Match(hop.end, (end,), (Step(hop.type, "in" if hop.forward else "out", match),))
    return Plan("list", match)


def _guessed(stride: Stride) -> Fact:
    assert stride.guess is not None
    start, end = (stride.start, stride.end)[:: 1 if stride.hop.forward else -1]
    return Fact(
        id=INFERRED,
        start=answer_of(start),
        type=stride.hop.type,
        end=answer_of(end),
        confidence=round(stride.guess.probability, 3),
        source=INFERRED,
    )
