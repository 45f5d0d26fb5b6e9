"""The evidence of a result: the paths behind it, with the confidence learned for each fact."""

import json
import math
from collections.abc import Mapping
from dataclasses import replace

from pydantic_core import to_jsonable_python

from clew.agent.knowledge import View
from clew.agent.results import Answer, Evidence, Fact, Value
from clew.cypher.plan import Match, Node, Plan
from clew.graph_store import evidence
from clew.graph_store.beliefs import Belief
from clew.graph_store.errors import UserError
from clew.graph_store.running import Outcome
from clew.graph_store.told import Told


def answer_of(node: Node) -> Answer:
    return Answer(name=node.name, key=node.key, labels=node.labels)


def told_fact(told: Told) -> Fact:
    dates = {"since": told.since, "until": told.until, "learned": told.learned}
    further = {part.role: part.thing.name for part in told.parts[2:] if part.role != "alias"}
    known = {name: date.date().isoformat() for name, date in dates.items() if date}
    return Fact(
        id=told.id,
        start=Answer(name=told.subject),
        type="not " * told.negated + told.relation,
        end=Answer(name=told.object),
        properties={**further, **known, "quote": told.quote},
        confidence=round(told.confidence, 3),
        source=f"told in turn {told.turn}",
    )


def grounds(
    view: View, plan: Plan, outcome: Outcome, known: Mapping[Match, Match]
) -> tuple[list[Evidence], list[Belief]]:
    """The evidence, best-founded first unless the plan ranks, and the user's records of it."""
    trails = evidence.evidence(view.space, plan, outcome, known=known, without=view.without)
    blanks = {fact.key: _blank(fact, view.user) for trail in trails for fact in trail.facts}
    stored = view.learning.facts(blanks.values())
    records = {key: stored.get(blank.key, blank) for key, blank in blanks.items()}
    if plan.kind == "list" and not plan.subject.rank:
        # Only what users said counts here, so that answers do not shuffle as turns are won.
        judged = {key: replace(record, wins=0).confidence for key, record in records.items()}
        trails.sort(
            key=lambda trail: (
                -round(math.fsum(judged[f.key] for f in trail.facts) / max(len(trail.facts), 1), 6)
            )
        )
    source = f"{view.space.source} graph"
    found = [
        Evidence(
            answer=trail.answer,
            facts=tuple(_fact(fact, records[fact.key], source) for fact in trail.facts),
            values=tuple(
                Value(node=answer_of(node), property=name, value=to_jsonable_python(value))
                for node, name, value in trail.values
            ),
        )
        for trail in trails
    ]
    return found, list(records.values())


def facts_around(view: View, key: str, limit: int) -> list[Fact]:
    nodes = view.space.nodes.resolve([key])
    if not nodes:
        raise UserError(f"The graph has no node with the key {key!r}.")
    blanks = {
        fact: _blank(fact, view.user) for fact in evidence.around(view.space, nodes[0], limit)
    }
    stored, source = view.learning.facts(blanks.values()), f"{view.space.source} graph"
    return [_fact(fact, stored.get(blank.key, blank), source) for fact, blank in blanks.items()]


def _blank(fact: evidence.Fact, user: str) -> Belief:
    ends = json.dumps([fact.start.key, fact.type, fact.end.key], ensure_ascii=False)
    return Belief("fact", user, fact.key, ends, f"{fact.start.name} {fact.type} {fact.end.name}")


def _fact(fact: evidence.Fact, record: Belief, source: str) -> Fact:
    return Fact(
        id=record.short_id,
        start=answer_of(fact.start),
        type=fact.type,
        end=answer_of(fact.end),
        properties=to_jsonable_python(dict(fact.properties)),
        confidence=round(record.confidence, 3),
        source=source,
    )
