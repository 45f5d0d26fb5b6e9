"""A table as an English phrase: its columns, then which rows are kept, then their order."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from clew.cypher.clauses import chained
from clew.cypher.describe.english import is_plural, listed, plural
from clew.cypher.describe.figures import Figures
from clew.cypher.describe.headings import heading, kind_or_other
from clew.cypher.operations import is_one_row, is_value
from clew.cypher.plan import (
    LINK,
    SELF,
    Aggregate,
    Clause,
    Constant,
    Expression,
    Formula,
    Match,
    Measure,
    Order,
    Plan,
    Property,
    Rank,
    Step,
    Test,
)
from clew.cypher.rows import aggregates_in, as_step, route_of, routes_in, row_parts, things_in
from clew.cypher.shape import is_named
from clew.cypher.traversal import find

_DESCENDING = {"date": ", latest first", "text": ", from Z to A"}


class Tables(Figures):
    def _table(self, plan: Plan) -> str:
        if about := _of_the_schema(plan):
            return about + self._kept(plan)
        plan = _as_told(plan)
        self._heard += [each for each in plan.subject.where if isinstance(each, Step)]
        shown = [*plan.columns, *plan.by]
        figures = [each for each in shown if aggregates_in([each])]
        plain = [each for each in shown if each not in figures]
        if not plain or is_one_row(plan) or not things_in(plain):
            return self._summary(plan.columns, plan.subject) + self._kept(plan)
        if not aggregates_in(row_parts(plan)):
            return self._rows(plain, plan.subject) + self._kept(plan)
        if SELF in plain:
            others = [each for each in plain if each != SELF] + figures
            return self._for_each(plan.subject, others) + self._kept(plan)
        if commonest := self._commonest(plan):
            return commonest
        return self._groups(plain, figures, plan.subject) + self._kept(plan)

    def _summary(self, columns: Sequence[Expression], subject: Match) -> str:
        """Columns that read different things name their subject once."""
        is_short = subject == Match(subject.label)
        if is_short or len({_holder(each) for each in columns}) == 1:
            return self._all(columns, subject)
        return f"for {self._nodes(subject).enclosed}, {self._all(columns, self._them)}"

    def _for_each(self, subject: Match, columns: Sequence[Expression]) -> str:
        nodes = self._nodes(subject)
        if not columns:
            return nodes.text
        if is_named(subject) and subject.nodes and not subject.excluding:
            nodes = replace(nodes, text=self._named(subject.label, subject.nodes, "and"))
            if len(subject.nodes) == 1:
                return f"for {nodes.text}, {self._all(columns, self._them)}"
        return f"for each of {nodes.text}, {self._all(columns, self._them)}"

    def _rows(self, columns: list[Expression], subject: Match) -> str:
        own = [each for each in columns if is_value(each) and not each.steps]
        own = [SELF] if SELF in own else own
        rest = [each for each in columns if each not in own]
        if own:
            return self._all(own, subject) + f", with {self._all(rest, self._them)}" * bool(rest)
        if len({each.steps if is_value(each) else each for each in rest}) == 1:
            return self._all(rest, subject)
        return self._for_each(subject, rest)

    def _groups(self, keys: list[Expression], figures: list[Expression], subject: Match) -> str:
        if not figures:
            return self._rows(keys, subject)
        if things_in(keys) != [SELF]:
            return f"{self._rows(keys, subject)}, each with {self._all(figures, self._them)}"
        names = listed([_key(each) for each in keys], "and")
        return f"for each {names}, {self._summary(figures, subject)}"

    def _commonest(self, plan: Plan) -> str:
        """Empty unless it keeps just the values that most or fewest of their holders have."""
        cut = plan.cut
        if not (cut and cut.count) or cut.skip or plan.where or plan.having or plan.by:
            return ""
        match plan.columns, plan.order:
            case [key], [Order(Aggregate("count", of, _, None), most)]:
                holder = SELF if isinstance(of, Constant) else of
                if things_in([key]) == [holder] and key != holder and not plan.per:
                    common = f"{'most' if most else 'least'} common"
                    several = f"{cut.count} {common} {plural(_key(key))}"
                    said = several if cut.count > 1 else f"{common} {_key(key)}"
                    return f"the {said} among {self._expression(holder, plan.subject).text}"
        return ""

    def _all(self, columns: Sequence[Expression], origin: Match) -> str:
        """Those that read one node share its words: "the name and price of their wines"."""
        said = []
        for holder, alike in groupby(columns, _holder):
            first, *others = alike
            if others and isinstance(holder, Measure):
                names = ["number" if _is_count(x) else heading(x) for x in (first, *others)]
                whole = self._measure(holder, origin).text
                said.append(whole.replace("@", listed(names, "and"), 1))
            else:
                said.append(self._expression(first, origin).text)
        is_short = all(each.count(" ") < 3 for each in said)
        return listed(said, "and") if is_short else ", and ".join(said)

    def _kept(self, plan: Plan) -> str:
        text = "".join(
            f", {opening} those {self._all_of(clauses, bool(plan.cut))}"
            for opening, clauses in (("taking only", plan.where), ("keeping", plan.having))
            if clauses
        )
        order, cut = list(plan.order), plan.cut
        if cut and order:
            first = order.pop(0)
            text += self._keeping(Rank(first.by, first.descending, cut.count or 0, cut.skip))
        elif cut:
            text += f", keeping {f'any {cut.count}' if cut.count else 'all'}"
            text += f" after the first {cut.skip}" * bool(cut.skip)
        keys = [self._sort_key(each, plan.columns) for each in order]
        return text + f", sorted by {', then by '.join(keys)}" * bool(keys)

    def _sort_key(self, order: Order, columns: Sequence[Expression]) -> str:
        name, said = _short(order.by), self._expression(order.by, self._them).text
        if order.by == SELF:
            said = "name"
        elif order.by in columns and [_short(each) for each in columns].count(name) == 1:
            said = (
                said
                if said == f"their {name}"
                else f"{'those' if is_plural(name) else 'that'} {name}"
            )
        return said + _DESCENDING.get(kind_or_other(order.by), ", highest first") * order.descending


def _holder(column: Expression) -> Expression:
    """What columns have in common that read one node or relationship: its property "@"."""
    read = column.of if isinstance(column, Aggregate) and not column.when else column
    if _is_count(column):
        return Measure("value", read.steps if isinstance(read, Measure) else (), Property("@"))
    if not isinstance(read, Measure) or read.property is None or read.property == LINK:
        return column
    if read is not column and read.function != "value":
        return column
    return Measure("value", read.steps, Property("@", on_edge=read.property.on_edge))


def _is_count(column: Expression) -> bool:
    """Whether it counts nodes."""
    match column:
        case Aggregate("count", Constant() | Measure("value", _, None, None), _, None):
            return True
        case Measure("count", _, None, None):
            return True
    return False


def _key(expression: Expression) -> str:
    """A heading leaves out which date a month or a year is of."""
    match expression:
        case Formula(_, [Measure() as date]) if kind_or_other(date) == "date":
            return f"{heading(expression).partition(' of ')[0]} of the {heading(date)}"
    return heading(expression)


def _short(expression: Expression) -> str:
    name = heading(expression)
    if isinstance(expression, Formula) and len(expression.operands) > 1:
        return "figure"
    return "number" if name == "count" or name.startswith("number of ") else name


def _of_the_schema(plan: Plan) -> str:
    """Empty unless it asks only which labels or types there are."""
    asked = {each.operator for each in find(plan, Formula)} - {"items"}
    if not asked or asked - {"labels", "type"} or plan.subject != Match(None):
        return ""
    if any(find(plan, Test)) or any(x.target != Match(None) for x in find(plan, Step)):
        return ""
    if len(asked) > 1:
        return "the kinds of thing in the graph, and the kinds of link between them"
    kinds = f"the kinds of {'thing' if 'labels' in asked else 'link'} in the graph"
    return kinds + ", each with its number" * any(find(plan, Aggregate))


def _as_told(plan: Plan) -> Plan:
    """With a clause for each join that no column reads, whose conditions would else go unsaid,
    and without the tests that only keep Cypher's own rules."""
    plan = replace(plan, where=tuple(each for each in plan.where if not _is_bookkeeping(each)))
    read = routes_in(replace(plan, per=()))
    unread = [route for route in map(route_of, plan.per) if route and route not in read]
    clauses = [
        chained(tuple(map(as_step, route)))
        for route in unread
        if not any(other[: len(route)] == route != other for other in unread)
        and not route[0].optional
        and not route[0].apart
    ]
    where = tuple(dict.fromkeys((*plan.subject.where, *clauses)))
    return replace(plan, subject=replace(plan.subject, where=where))


def _is_bookkeeping(clause: Clause) -> bool:
    """That a join was taken, or that a pattern uses no relationship twice."""
    match clause:
        case Test(Measure("value", steps, read, None), "present") if read in (None, LINK):
            route = route_of(Measure("value", steps))
            return route == steps and not any(step.optional for step in route)
        case Test(Measure("value", [*_, one], read), "<>", Measure("value", [*_, other], same)):
            ends = one.target, other.target
            is_told_apart = ends[0] != ends[1] and all(end.where for end in ends)
            return read == same and (read == LINK or (read is None and is_told_apart))
    return False
