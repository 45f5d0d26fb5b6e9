"""Gives a plan what its paraphrase takes from earlier answers: "of those", "else", "how many"."""

from collections.abc import Sequence
from dataclasses import replace

from clew.agent.workflow.decomposition import map_nested
from clew.cypher.plan import Match, Measure, Node, Plan

_COUNT = Measure("count")


def among(plan: Plan, nodes: tuple[Node, ...]) -> Plan | None:
    """Its outermost open set of their kind is confined to the nodes. None if it has none."""
    labels, confined = {label for node in nodes for label in node.labels}, []

    def visit(match: Match) -> Match:
        if not confined and match.nodes is None and (match.label in labels or not match.label):
            confined.append(match)
            return replace(match, nodes=nodes)
        return map_nested(Plan("list", match), visit).subject

    narrower = replace(plan, subject=visit(plan.subject))
    return narrower if confined else None


def without(plan: Plan, nodes: Sequence[Node]) -> Plan:
    subject = plan.subject
    own = [node for node in nodes if not subject.label or subject.label in node.labels]
    if subject.nodes is not None and not subject.where:
        return plan
    excluded = tuple(dict.fromkeys([*subject.excluding, *own]))
    return replace(plan, subject=replace(subject, excluding=excluded))


def recounted(plan: Plan, wanted: str) -> Plan:
    """The number of what it lists, or the list of what it counts."""
    if wanted == "count" and plan.kind == "list":
        return Plan("measure", plan.subject, _COUNT)
    return Plan("list", plan.subject) if wanted == "list" and is_count(plan) else plan


def is_count(plan: Plan) -> bool:
    return plan.kind == "measure" and plan.measure == _COUNT
