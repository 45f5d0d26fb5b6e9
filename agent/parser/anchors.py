"""Ties a plan that was read from Cypher to the nodes that its question names."""

from dataclasses import replace

from clew.agent.parser.mentions import Question
from clew.cypher.catalog import Catalog
from clew.cypher.clauses import conjuncts, tidied
from clew.cypher.operations import is_value
from clew.cypher.plan import AnyOf, Clause, Match, Node, Not, Part, Plan, Test, Within
from clew.cypher.traversal import rewritten
from clew.graph_store.folding import fold
from clew.graph_store.survey.naming import person_name


def anchored(plan: Plan, question: Question, catalog: Catalog) -> Plan:
    """With nodes in place of the tests of their names. Namesakes keep their test."""

    def named(label: str | None, clauses: tuple[Clause, ...]) -> tuple[Within, list[Clause]] | None:
        """The node that some of these clauses pick out, and those clauses."""
        tests = {
            x.measure.property.name: x
            for x in clauses
            if isinstance(x, Test) and x.operator == "=" and isinstance(x.value, str | int)
            if is_value(x.measure) and x.measure.property and not x.measure.steps
        }
        for mention in (m for m in question.mentions if m.nodes and label in (None, m.label)):
            info = catalog.label(mention.label or "")
            ways: list[tuple[str, ...]] = [
                (x.name,) for x in info.properties if x.identifies or x.name == info.key_property
            ]
            ways.append(person_name([x.name for x in info.properties if x.kind == "text"]))
            for names in (
                each for each in (info.name_properties, *ways) if each and tests.keys() >= {*each}
            ):
                given = fold(" ".join(str(tests[name].value) for name in names))
                alike = (node for node, _ in mention.namesakes if fold(node.name) == given)
                nodes: list[Node] = [*mention.nodes * (given == fold(mention.stored)), *alike]
                if len(nodes) == 1:
                    return Within(Match(mention.label, (*nodes,))), [tests[name] for name in names]
        return None

    def clause(label: str | None, old: Clause) -> Clause:
        if isinstance(old, Test) and old.operator == "<>":
            found = named(label, (replace(old, operator="="),))
            return Not(found[0]) if found else old
        if isinstance(old, AnyOf):
            options = [(each, named(label, conjuncts(each))) for each in old.clauses]
            whole = [x[0].match for each, x in options if x and len(x[1]) == len(conjuncts(each))]
            if whole and len(whole) == len(options) and len({x.label for x in whole}) == 1:
                return Within(Match(whole[0].label, tuple(n for x in whole for n in x.nodes or ())))
        return old

    def change(part: Part) -> Part:
        if not isinstance(part, Match):
            return part
        where = [clause(part.label, each) for each in part.where]
        if found := named(part.label, part.where):
            where = [found[0], *(each for each in where if each not in found[1])]
        return (
            replace(tidied(replace(part, where=tuple(where), rank=None)), rank=part.rank)
            if part.rank
            else tidied(replace(part, where=tuple(where)))
        )

    plan = rewritten(plan, change)
    return (
        replace(plan, subject=_kind_asked(plan.subject, question))
        if plan.kind == "exists"
        else plan
    )


def _kind_asked(match: Match, question: Question) -> Match:
    """Whether some customer is called Acme is whether Acme, a vendor, is a customer."""
    match match.where:
        case (Test(read, "=", str() as name),) if is_value(read) and match.nodes is None:
            alike = [m for m in question.mentions if fold(m.stored) == fold(name)]
            if alike and all(m.nodes and m.label != match.label for m in alike):
                return Match(alike[0].label, alike[0].nodes, (Within(Match(match.label)),))
    return match
