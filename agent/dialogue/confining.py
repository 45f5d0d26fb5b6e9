"""Gives a plan what its paraphrase takes from earlier answers: "of those", "else", "how many"."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from clew.agent.workflow.decomposition import map_nested
from clew.cypher.plan import Match, Measure, Node, Plan

_COUNT = Measure("count")


def among(plan: Plan, nodes: tuple[Node, ...]) -> Plan | None:
    """Confined to the nodes. None if it has no place for their kind."""
    return _changed(plan, nodes, lambda match: replace(match, nodes=nodes))


def without(plan: Plan, nodes: Sequence[Node]) -> Plan | None:
    """With the nodes left out of what it asks for. None if none of them could be in that."""

    def change(match: Match) -> Match:
        own = [node for node in nodes if _fits(match, [node])]
        return replace(match, excluding=tuple(dict.fromkeys([*match.excluding, *own])))

    if plan.subject.nodes is None and plan.kind != "exists":
        return replace(plan, subject=change(plan.subject)) if _fits(plan.subject, nodes) else None
    return _changed(plan, nodes, change)


def _changed(plan: Plan, nodes: Sequence[Node], change: Callable[[Match], Match]) -> Plan | None:
    """The change goes to the outermost open set that could hold some of the nodes."""
    changed: list[Match] = []

    def visit(match: Match) -> Match:
        if not changed and match.nodes is None and _fits(match, nodes):
            changed.append(match)
            return change(match)
        return map_nested(Plan("list", match), visit).subject

    narrower = replace(plan, subject=visit(plan.subject))
    return narrower if changed else None


def _fits(match: Match, nodes: Sequence[Node]) -> bool:
    return not match.label or any(match.label in node.labels for node in nodes)


def recounted(plan: Plan, wanted: str) -> Plan:
    """The number or the list of the nodes that it lists, counts or tests for."""
    if not is_of_a_set(plan):
        return plan
    return (
        Plan("measure", plan.subject, _COUNT) if wanted == "count" else Plan("list", plan.subject)
    )


def is_of_a_set(plan: Plan) -> bool:
    is_open = len(plan.subject.nodes or ()) != 1
    counts = plan.kind == "measure" and plan.measure == _COUNT
    return plan.kind == "list" or counts or (plan.kind == "exists" and is_open)
