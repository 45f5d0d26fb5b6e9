"""A whole plan as an English phrase."""

from dataclasses import replace
from typing import assert_never

from clew.cypher.catalog import Catalog
from clew.cypher.describe.english import indefinite, listed, words
from clew.cypher.describe.figures import reversed_step
from clew.cypher.describe.headings import noun_of
from clew.cypher.describe.relations import Phrase, label_noun
from clew.cypher.describe.schema import Schema
from clew.cypher.describe.tables import Tables
from clew.cypher.earlier import Earlier
from clew.cypher.plan import SELF, Match, Measure, Nested, Plan, Property, Step, Test, Within


def describe(plan: Plan, catalog: Catalog | None = None) -> str:
    """A phrase that completes "You asked for ..." or "You asked ...".

    The catalog tells which labels go without saying, and which types would otherwise read alike.
    """
    return _Plans(Schema(catalog or Catalog()), plan.subject.label).plan(plan).text


class _Plans(Tables):
    def plan(self, plan: Plan) -> Phrase:
        subject, measure = plan.subject, plan.measure or Measure("count")
        match plan.kind:
            case "list" if table := _only_table(subject):
                return self.plan(table)
            case "list":
                return self._nodes(subject)
            case "measure":
                return self._measure(measure, subject)
            case "exists":
                text = self._whether(subject)
            case "each":
                text = self._for_each(subject, [measure])
            case "group":
                text = self._group(plan, measure)
            case "table":
                text = self._table(plan)
            case "union":
                parts = (self._about(each.subject.label).plan(each).text for each in plan.parts)
                text = ", together with ".join(parts)
            case "path" | "flow":
                text = self._path(plan)
            case _:
                assert_never(plan.kind)
        return Phrase(text, long=True)

    def _whether(self, subject: Match) -> str:
        if subject.nodes is None or not (subject.where or subject.rank):
            if isinstance(subject, Earlier) or subject.nodes is not None:
                return f"whether the graph holds {self._nodes(subject).text}"
            return f"whether there are {self._nodes(subject, article='any ').text}"
        if subject.rank:
            return f"whether anything is {self._nodes(subject).text}"
        named = self._named(subject.label, subject.nodes)
        match () if subject.excluding else tuple(map(self._simplified, subject.where)):
            case [Within(Match(label, None, (), (), None))] if label:
                kind = indefinite(label_noun(label))
                return f"whether {self._named(None, subject.nodes)} is {kind}"
            case [Step() as step]:
                near = self._end(Match(subject.label, subject.nodes), reversed_step(step, subject))
                notes, other = self._notes(step), self._end(step.target, step)
                said = self._schema.relation(step)
                text = said.sentence(near, other, step.direction != "in", bool(notes))
                return f"whether {text}{notes}"
            case [Test(Measure("value", (), Property(on_edge=False))) as test]:
                return f"whether {self._test(test, False, owner=named)}"
        return f"whether {named} is among {self._nodes(replace(subject, nodes=None)).text}"

    def _group(self, plan: Plan, measure: Measure) -> str:
        key = noun_of(plan.group_by) if plan.group_by else "value"
        measured = self._measure(measure, plan.subject).text
        if plan.keep is None:
            return f"for each {key}, {measured}"
        if measure == Measure("count"):
            common = "most" if plan.keep == "most" else "least"
            return f"the {common} common {key} among {self._nodes(plan.subject).text}"
        return f"the {key} that is {'highest' if plan.keep == 'most' else 'lowest'} by {measured}"

    def _path(self, plan: Plan) -> str:
        start, goal = self._nodes(plan.subject), self._nodes(plan.goal or Match(None))
        types = listed([f"“{words(type)}”" for type in plan.along], "or")
        goal_text = f"{goal.enclosed} by {types} links" if types else goal.text
        if plan.kind == "flow" or plan.measure:
            route = "route that leads" if plan.kind == "flow" else "shortest way"
            said = f"the {route} from {start.enclosed} to {goal_text}"
            return f"the length of {said}" if plan.measure else said
        return f"how {start.enclosed} {'are' if start.plural else 'is'} connected to {goal_text}"


def _only_table(match: Match) -> Plan | None:
    """The table whose nodes it is, if it says no more."""
    match match:
        case Match(label, None, [Test(own, "=", Nested(table, "value"))], (), None) if own == SELF:
            return table if (table.subject.label, table.columns) == (label, (SELF,)) else None
    return None
