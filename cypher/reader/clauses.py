"""A query's clauses, followed one by one without running them, until its RETURN gives a plan."""

from dataclasses import replace
from typing import Self

from clew.cypher.catalog import Catalog
from clew.cypher.compiler import Without, to_cypher
from clew.cypher.operations import has_several, kind_of
from clew.cypher.patterns import At, Pattern
from clew.cypher.plan import Cut, Formula, Nested, Plan, PlanError
from clew.cypher.reader import subqueries
from clew.cypher.reader.matching import add_match
from clew.cypher.reader.projections import project
from clew.cypher.reader.rows import Rows
from clew.cypher.reader.symbols import Gathered, Names, Symbol, Way
from clew.cypher.syntax import CypherError, parse, tree

MAX_CHARACTERS = 20_000


def read_cypher(cypher: str, catalog: Catalog, without: Without = ()) -> Plan:
    """The plan that gives what a read query gives on the catalog's graph.

    It raises `CypherError`, which names what stopped it. Conditions that keep the query off the
    facts `without` are left out, since a plan is run without them.
    """
    if len(cypher) > MAX_CHARACTERS:
        raise CypherError(f"it has more than {MAX_CHARACTERS:,} characters")
    query = parse(cypher)
    try:
        plan = _Query(Pattern(catalog), without).run(query, needs_return=True).plan()
        to_cypher(plan, catalog)
    except PlanError as error:
        raise CypherError(f"no plan can say it: {error}") from error
    except RecursionError:
        raise CypherError("it has an expression that is too long") from None
    return plan


class _Query(Rows):
    def run(self, query: tree.Query, needs_return: bool = False) -> Self:
        if len(query.parts) > 1:
            subqueries.unite(self, query)
            return self
        [clauses] = query.parts
        if any(isinstance(each, tree.Setting | tree.Creating) for each in clauses):
            raise CypherError("it writes to the graph")
        if needs_return and not (isinstance(clauses[-1], tree.Projection) and clauses[-1].is_last):
            raise CypherError("it does not end in RETURN")
        for clause in clauses:
            match clause:
                case tree.Matching():
                    self._match(clause)
                case tree.Projection():
                    project(self, clause)
                case tree.Unwinding():
                    item = self._item_of(clause.source)
                    self.names[clause.variable] = item
                case tree.Calling():
                    subqueries.call(self, clause.query)
        return self

    def subquery(self, tree: tree.Subquery, names: Names) -> Symbol:
        return subqueries.subquery(self, tree, names)

    def _match(self, clause: tree.Matching) -> None:
        self.settle()
        add_match(clause, self, names := self.scope)
        self.names = {k: x for k, x in names.items() if k in self.names or k not in self.imported}
        self.table = Plan("table")

    def _item_of(self, source: tree.Tree) -> Symbol:
        """Give the rows one for each item of a list."""
        match found := self.symbol(source, self.scope):
            case Way(part="stops"):
                return replace(found, part="stop")
            case Gathered(item, Rows() as rows, count) if self._can_resume(found):
                self.adopt(rows.twin())
                self.table = (
                    replace(self.table, cut=Cut(count, ties=False)) if count else self.table
                )
                return item
        self.settle()
        listed = self.expression(source, self.scope)
        if isinstance(listed, Nested) and kind_of(listed) == "node":
            return self.node_in(listed)
        if not has_several(listed):
            raise CypherError("it unwinds something that is no list of the graph's")
        return Formula("items", (listed,))

    def _can_resume(self, gathered: Gathered) -> bool:
        """Whether its rows are all that there is. Nodes may yet be paired with another list's."""
        is_one_of_several = isinstance(gathered.item, At) and len(self.scope) > 1
        return not self.pattern.nodes and self.keys is None and not is_one_of_several
