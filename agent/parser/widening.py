"""Drops the labels that a question does not ask for, where a relationship leads to several.

The grammar always picks one label, but "What does Ada own?" means her houses and her boats alike.
"""

from collections.abc import Collection
from dataclasses import replace

from clew.agent.parser.schema import Schema
from clew.cypher.plan import Clause, Direction, Match, Not, Plan, Step
from clew.cypher.shape import OPPOSITE


def widened(plan: Plan, schema: Schema, said: Collection[str]) -> Plan:
    """`said` are the labels that the question has a word for."""

    def reached(label: str | None, type: str, direction: Direction) -> set[int]:
        hops = schema.hops[schema.labels[label]] if label in schema.labels else ()
        return {
            hop.target
            for hop in hops
            if hop.direction == direction and schema.elements[hop.pattern].name == type
        }

    def clause(old: Clause, label: str | None) -> Clause:
        if isinstance(old, Not):
            return Not(clause(old.clause, label))
        if isinstance(old, Step):
            return replace(old, target=match(old.target, [reached(label, old.type, old.direction)]))
        return old

    def match(old: Match, options: list[set[int]]) -> Match:
        steps = [each for each in old.where if isinstance(each, Step)]
        options += [reached(s.target.label, s.type, OPPOSITE[s.direction]) for s in steps]
        is_open = not (old.nodes or old.rank or old.label in said) and len(steps) == len(old.where)
        several = bool(options) and len(set.intersection(*options)) > 1
        where = tuple(clause(each, old.label) for each in old.where)
        return replace(old, label=None if is_open and several else old.label, where=where)

    if not schema.is_polymorphic:
        return plan
    subject = match(plan.subject, [])
    if plan.group_by or (plan.measure and (plan.measure.property or plan.measure.steps)):
        subject = replace(subject, label=plan.subject.label)
    return replace(plan, subject=subject)
