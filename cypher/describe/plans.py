"""A whole plan as an English phrase."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import assert_never

from clew.cypher.catalog import Catalog
from clew.cypher.clauses import chained
from clew.cypher.describe.english import listed, words
from clew.cypher.describe.headings import heading
from clew.cypher.describe.sentences import THEM, Speaker
from clew.cypher.operations import is_one_row, is_value
from clew.cypher.plan import (
    LINK,
    SELF,
    Aggregate,
    Expression,
    Formula,
    Match,
    Measure,
    Plan,
    Property,
    Rank,
    Step,
    Test,
)
from clew.cypher.rows import aggregates_in, as_step, route_of, routes_in, row_parts, things_in
from clew.cypher.traversal import find


def describe(plan: Plan, catalog: Catalog | None = None) -> str:
    """A phrase that completes "You asked for ..." or "You asked ...".

    The catalog tells which labels go without saying, and which types would otherwise read alike.
    """
    return _PlanSpeaker(catalog or Catalog()).plan(plan)


def _with_unread_joins(plan: Plan) -> Plan:
    """With a clause for each join that no column reads, whose conditions would else go unsaid."""
    read = routes_in(replace(plan, per=()))
    unread = [route for route in map(route_of, plan.per) if route and route not in read]
    clauses = (
        chained(tuple(map(as_step, route)))
        for route in unread
        if not any(other[: len(route)] == route != other for other in unread)
        and any(step.tests or step.target != Match(step.target.label) for step in route)
        and not route[0].optional
        and not route[0].apart
    )
    return replace(plan, subject=replace(plan.subject, where=(*plan.subject.where, *clauses)))


class _PlanSpeaker(Speaker):
    def plan(self, plan: Plan) -> str:
        subject, measure = plan.subject, plan.measure or Measure("count")
        match plan.kind:
            case "list":
                return self._nodes(subject).text
            case "exists":
                return self._whether(subject)
            case "measure":
                return self._measure(measure, subject).text
            case "each":
                each = self._measure(measure, THEM).text
                return f"for each of {self._nodes(subject).enclosed}, {each}"
            case "group":
                return self._group(plan, measure)
            case "table" if about := self._of_the_schema(plan):
                return about
            case "table":
                return self._columns(_with_unread_joins(plan)) + self._kept(plan)
            case "union":
                return ", together with ".join(map(self.plan, plan.parts))
            case "path" | "flow":
                return self._path(plan)
        assert_never(plan.kind)

    def _of_the_schema(self, plan: Plan) -> str:
        """Empty unless it asks only which labels or types there are."""
        asked = {each.operator for each in find(plan, Formula)} - {"items"}
        if not asked or asked - {"labels", "type"} or plan.subject != Match(None):
            return ""
        if any(find(plan, Test)) or any(x.target != Match(None) for x in find(plan, Step)):
            return ""
        if len(asked) > 1:
            return "the kinds of thing in the graph, and the kinds of link between them"
        kinds = f"the kinds of {'thing' if 'labels' in asked else 'link'} in the graph"
        return kinds + ", each with its number" * any(find(plan, Aggregate)) + self._kept(plan)

    def _group(self, plan: Plan, measure: Measure) -> str:
        key = words(plan.group_by.name) if plan.group_by else "value"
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

    def _columns(self, plan: Plan) -> str:
        subject, shown = plan.subject, [*plan.columns, *plan.by]
        figures = [each for each in shown if aggregates_in([each])]
        plain = [each for each in shown if each not in figures]
        if not plain or is_one_row(plan) or not things_in(plain):
            return self._all(plan.columns, subject)
        if figures or aggregates_in(row_parts(plan)):
            if SELF in plain:
                plain = [each for each in plain if each != SELF]
                each = self._all(plain + figures, THEM)
                nodes = self._nodes(subject)
                return f"for each of {nodes.enclosed}, {each}" if each else nodes.text
            keys = self._all(plain, subject)
            return f"{keys}, each with {self._all(figures, THEM)}" if figures else keys
        own = [each for each in plain if is_value(each) and not each.steps]
        rest = [each for each in plain if each not in own]
        if not own and len({each.steps if is_value(each) else each for each in rest}) == 1:
            return self._all(rest, subject)
        if not own:
            return f"for each of {self._nodes(subject).enclosed}, {self._all(rest, THEM)}"
        if SELF in own:
            own, rest = [SELF], [each for each in plain if each != SELF]
        return self._all(own, subject) + f", with {self._all(rest, THEM)}" * bool(rest)

    def _all(self, columns: Sequence[Expression], origin: Match) -> str:
        """Those that read one node share its words: "the name and price of their wines"."""

        def holder(column: Expression) -> object:
            read = column.of if isinstance(column, Aggregate) and not column.when else column
            if not is_value(read) or read.property is None or read.property == LINK:
                return column
            return read.steps, read.property.on_edge

        said = []
        for key, alike in groupby(columns, holder):
            first, *others = alike
            if others and isinstance(key, tuple):
                names = listed([heading(each) for each in (first, *others)], "and")
                whole = Measure("value", key[0], Property("@", on_edge=key[1]))
                said.append(self._measure(whole, origin).text.replace("@", names, 1))
            else:
                said.append(self._expression(first, origin).text)
        return (
            listed(said, "and")
            if len(said) < 2 or all(" " not in x[6:] for x in said)
            else ", and ".join(said)
        )

    def _kept(self, plan: Plan) -> str:
        text = "".join(
            f", {opening} those {' and '.join(self._clause(each, True) for each in clauses)}"
            for opening, clauses in (("taking only", plan.where), ("keeping", plan.having))
            if clauses
        )
        order, cut = list(plan.order), plan.cut
        if cut and order:
            first, count = order.pop(0), cut.count or 0
            rank = Rank(first.by, first.descending, count, cut.skip)
            text += (
                f", keeping {f'the {count}' if count > 1 else 'those'} with {self._extreme(rank)}"
            )
        elif cut:
            text += f", keeping {cut.count or 'all'}" + f" after the first {cut.skip}" * bool(
                cut.skip
            )
        keys = [
            self._expression(each.by, THEM).enclosed + ", highest first" * each.descending
            for each in order
        ]
        return text + f", sorted by {', then by '.join(keys)}" * bool(keys)
