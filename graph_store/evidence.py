"""The concrete facts behind a plan's leading answers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from clew.cypher.compiler import Without
from clew.cypher.plan import Match, Node, Plan, Scalar
from clew.cypher.statements import statement
from clew.graph_store.grounds import Grounds, Tracer
from clew.graph_store.running import TIMEOUT_SECONDS, Outcome, scalar
from clew.graph_store.space import Space

Value = Scalar | tuple[Scalar, ...]


@dataclass(frozen=True)
class Fact:
    key: str
    start: Node
    type: str
    end: Node
    properties: Mapping[str, Value] = field(default_factory=dict, compare=False)
    """Only those that the catalog lists."""


@dataclass(frozen=True)
class Trail:
    answer: str
    facts: tuple[Fact, ...]
    """One branch after another, each in order from its named node towards the answer."""
    values: tuple[tuple[Node, str, Value], ...] = ()
    """(node, property, value) for what was read, with a heading for what was worked out."""
    node: Node | None = None
    """The answer, where it is a node."""


def evidence(
    space: Space,
    plan: Plan,
    outcome: Outcome,
    *,
    known: Mapping[Match, Match] | None = None,
    without: Without = (),
    limit: int = 10,
) -> list[Trail]:
    """A trail for each of the first `limit` answers; for a path plan, one for each path.

    `known` maps parts of the plan to the nodes that sub-questions found for them
    (`Solution.known`), which saves working those out again.
    """
    tracer = Tracer(space, known or {}, without, {plan.subject: outcome.witnesses})
    answers = tracer.answers(plan, outcome, limit)
    return _trails(space, answers, [*outcome.nodes[:limit], *tracer.given], tracer.bare)


def around(space: Space, node: Node, limit: int) -> tuple[Fact, ...]:
    """Some of the node's relationships."""
    params = {"id": node.element_id, "hidden": list(space.catalog.hidden_labels), "limit": limit}
    [row] = space.domain.read(statement("evidence.around"), params, timeout=TIMEOUT_SECONDS)
    return _trails(space, [(node.name, node, Grounds(row["relationships"]))], [node], {})[0].facts


def properties_of(space: Space, nodes: Iterable[Node]) -> list[dict[str, Any]]:
    """Those of each node that the catalog lists."""
    params, listed = {"ids": [x.element_id for x in nodes]}, space.catalog.schema_names("keys")
    [row] = space.domain.read(statement("evidence.properties"), params, timeout=TIMEOUT_SECONDS)
    return [{name: held[name] for name in held.keys() & listed} for held in row["found"]]


def _trails(
    space: Space,
    answers: Sequence[tuple[str, Node | None, Grounds]],
    at_hand: Iterable[Node],
    bare: Mapping[str, tuple[str, str, str, object]],
) -> list[Trail]:
    whole = Grounds()
    for _, _, grounds in answers:
        whole.add(grounds)
    row: dict[str, Any] = {"relationships": [], "reads": []}
    unread = set(whole.relationships) - bare.keys()
    if unread or whole.reads:
        wanted = {"relationships": [*unread], "reads": [*set(whole.reads)]}
        query = statement("evidence.details")
        [row] = space.domain.read(query, {"p": wanted}, timeout=TIMEOUT_SECONDS)
    row["relationships"] += [(id, *link) for id, link in bare.items()]

    lookup = space.nodes
    nodes = {node.element_id: node for node in at_hand}
    needed = {id for found in row["relationships"] for id in (found[1], found[3])}
    needed |= {entry[0] for entry in (*whole.reads, *whole.measured)}
    nodes |= {node.element_id: node for node in lookup.by_element_id(needed - nodes.keys())}

    listed = {(p.type, info.name) for p in space.catalog.patterns for info in p.properties}
    facts = {
        id: Fact(
            lookup.relationship_key(nodes[start], type, nodes[end], stored),
            nodes[start],
            type,
            nodes[end],
            {name: _value(value) for name, value in stored.items() if (type, name) in listed},
        )
        for id, start, type, end, stored in row["relationships"]
        if start in nodes and end in nodes
    }
    read = {(id, name): value for id, name, value in row["reads"]}

    def trail(answer: str, node: Node | None, grounds: Grounds) -> Trail:
        values = [(id, name, read.get((id, name))) for id, name in grounds.reads]
        return Trail(
            answer,
            tuple(facts[id] for id in dict.fromkeys(grounds.relationships) if id in facts),
            tuple(
                dict.fromkeys(
                    (nodes[id], name, _value(value))
                    for id, name, value in (*values, *grounds.measured)
                    if value is not None and id in nodes
                )
            ),
            node,
        )

    return [trail(*answer) for answer in answers]


def _value(stored: object) -> Value:
    return tuple(map(scalar, stored)) if isinstance(stored, list) else scalar(stored)
