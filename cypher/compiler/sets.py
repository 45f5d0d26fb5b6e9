"""A match as Cypher: as rows that produce its nodes, or as conditions on a node already in hand."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import assert_never

from clew.cypher.compiler.dialects import Dialect
from clew.cypher.compiler.expressions import Expressions, Place, Scope
from clew.cypher.compiler.syntax import all_of, any_of, arrow, block, where
from clew.cypher.compiler.tables import Selection, Tables
from clew.cypher.earlier import Earlier
from clew.cypher.forms import Term
from clew.cypher.plan import (
    AllOf,
    AnyOf,
    Clause,
    Cut,
    Direction,
    Join,
    Match,
    Measure,
    Not,
    PlanError,
    Rank,
    Step,
    Test,
    Within,
)
from clew.cypher.shape import OPPOSITE, is_anchored, is_direct, pins_a_value
from clew.cypher.text import identifier
from clew.cypher.traversal import find


@dataclass(frozen=True)
class Rows:
    """Clauses that open a query and yield each node of a set once."""

    lines: tuple[str, ...]
    node: str
    paths: str = "1"
    """How many paths lead to the node, where the dialect counts them."""
    score: str | None = None
    """The node's value by the rank's measure."""
    conditions: tuple[str, ...] = ()
    """What remains to go into a WHERE after `lines`."""
    witness: str | None = None
    """One of the relationships that led to the node."""


class Sets:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.expressions = Expressions(self)
        self.tables = Tables(self)
        self._constants: dict[Hashable, str] = {}
        self._preamble: list[str] = []

    def rows(self, match: Match, witnessed: bool = False) -> Rows:
        """Start at what is named and go outward. Only if nothing is, read a whole label.

        `witnessed` asks for a witness, which there is where the match's only step leads the way.
        """
        leading = self._leading(match)
        if isinstance(match, Earlier) and match.nodes is None:
            raise PlanError(f"The answers to sub-question {match.number} are not known yet.")
        steps = [clause for clause in match.where if isinstance(clause, Step)]
        if (
            witnessed
            and len(steps) == 1
            and leading == steps
            and not match.rank
            and _is_plain(steps[0])
        ):
            rows = self._outward(steps[0], match.label, witnessed=True)
        elif leading:
            rows = self._combined(leading, match.label, required=len(leading))
        else:
            node = self.dialect.node_variable(match.label)
            if match.nodes is None:
                pattern = self.dialect.scanned(node, match.label)
                rows = Rows((f"MATCH ({pattern.text})",), node, conditions=pattern.conditions)
            else:
                start = self.dialect.start(node, match, match.nodes)
                rows = Rows(start.lines, node, start.paths, conditions=start.conditions)
        rest = replace(match, where=tuple(c for c in match.where if c not in leading))
        conditions = [*rows.conditions, *self._filters(rest, rows.node)]
        rows = Rows((*rows.lines, *where(conditions)), rows.node, rows.paths, witness=rows.witness)
        return self._ranked(rows, match.rank, match.label) if match.rank else rows

    def hop(self, step: Step, place: Place) -> tuple[list[str], Place]:
        """Follow a step from a node in hand, one row for each relationship. Rows of a repeated
        step must be made distinct next, or Neo4j lists every path."""
        target, far = step.target, self.dialect.node_variable(step.target.label)
        is_apart = isinstance(step, Join) and step.apart
        # A subquery between a repeated step and its DISTINCT would have Neo4j list every path.
        if self._is_worked_out_once(target) or (step.repeats and _has_subquery(target)):
            end, conditions = far, [f"{far} IN {self.members(target)}"]
        else:
            pattern = (self.dialect.scanned if is_apart else self.dialect.reached)(
                far, target.label
            )
            end, conditions = pattern.text, [*pattern.conditions]
            if target.nodes is not None:
                conditions.append(self.dialect.among(far, target.nodes))
            conditions += self._filters(target, far)
        if is_apart:
            return [f"MATCH ({end})", *where(conditions)], Place(far, target.label)
        lines, edge = self._link(step, step.direction, place, end, far, conditions)
        return lines, Place(far, target.label, edge, step)

    def chain(self, step: Step, direction: Direction, near: str, end: str) -> str:
        """The pattern of a repeated step."""
        (least, most), edge = step.hops, self.dialect.fresh("r")
        if least < 0 or (least > 1 if most is None else most < max(least, 1)):
            raise PlanError("A step repeats from 0 or 1 times up, or between two numbers.")
        conditions = [*self.dialect.usable(edge, step.types)]
        conditions += self._edge_tests(step, Place("", None, edge, step))
        for side in ("startNode", "endNode"):
            conditions += self.dialect.reached(f"{side}({edge})", None).conditions
        types = "|".join(map(identifier, step.types))
        link = " ".join([f"{edge * bool(conditions)}:{types}", *where(conditions)])
        times = "+" if step.hops == (1, None) else f"{{{least},{most or ''}}}"
        return f"({near}){arrow(direction, link)}{times}({end})"

    def holds(self, clause: Clause, scope: Scope) -> str:
        match clause:
            case Step():
                return self.expressions.subquery("EXISTS", self.hop(clause, scope.here)[0], scope)
            case Test():
                return self.expressions.test(clause, scope)
            case Not(Step() as step):
                return f"NOT {self.holds(step, scope)}"
            case Not():
                return f"NOT coalesce({self.holds(clause.clause, scope)}, false)"
            case AnyOf():
                return any_of([self.holds(option, scope) for option in clause.clauses])
            case AllOf():
                return f"({all_of([self.holds(each, scope) for each in clause.clauses])})"
            case Within(Match(label, None, (), (), None) as match) if (
                label and type(match) is Match
            ):
                return f"{scope.here.node}:{identifier(label)}"
            case Within():
                return f"{scope.here.node} IN {self.members(clause.match)}"
        assert_never(clause)

    def members(self, match: Match) -> str:
        """The name of a list of the match's nodes."""

        def collect(name: str) -> list[str]:
            rows = self.rows(match)
            return [*rows.lines, f"RETURN collect({rows.node}) AS {name}"]

        return self.constant(match, "found", collect)

    def constant(self, key: Hashable, stem: str, query: Callable[[str], list[str]]) -> str:
        """The name of a value that `query` works out once, before the rest of the statement."""
        if key not in self._constants:
            name = self.dialect.fresh(stem)
            self._preamble.append(self.call(query(name)))
            self._constants[key] = name
        return self._constants[key]

    def call(self, lines: Sequence[str], *imports: str) -> str:
        """A subquery. What it imports stays in scope across every WITH inside it."""
        words = set(re.findall(r"\w+", " ".join(lines)))
        used = [*imports, *(name for name in self._constants.values() if name in words)]
        return block(f"CALL ({', '.join(used)})", lines)

    def finish(self, lines: Sequence[str], columns: Sequence[str]) -> list[str]:
        """The whole statement, from clauses that end by returning `columns`."""
        if not self._preamble:
            return list(lines)
        return [*self._preamble, self.call(lines), f"RETURN {', '.join(columns)}"]

    def _leading(self, match: Match) -> list[Clause]:
        """The clauses to walk outward along; the others filter what those reach.

        Checking for a relationship with a named node is cheap and walking out from a hub is not,
        so such a clause leads only where there is no longer chain, and then only the narrowest.
        """
        if match.nodes is not None:
            return []
        anchored = [clause for clause in dict.fromkeys(match.where) if is_anchored(clause)]
        if not self.dialect.is_run:  # People read one walk with filters more easily than several.
            anchored = [clause for clause in anchored if not any(find(clause, AnyOf, Step))]
        if anchored:
            chains = [clause for clause in anchored if not is_direct(clause)]
            return chains[: None if self.dialect.is_run else 1] or [
                min(anchored, key=self._fan_out)
            ]
        pinned = [clause for clause in match.where if pins_a_value(clause)]
        return [] if any(isinstance(clause, Test) for clause in pinned) else pinned[:1]

    def _fan_out(self, clause: Clause) -> float:
        if isinstance(clause, AnyOf):
            return sum(map(self._fan_out, clause.clauses))
        assert isinstance(clause, Step)
        label, total = clause.target.label, 0.0
        for pattern in self.dialect.catalog.patterns:
            if pattern.type in clause.types:
                if clause.direction != "in" and label in (None, pattern.end):
                    total += pattern.count / max(pattern.ends, 1)
                if clause.direction != "out" and label in (None, pattern.start):
                    total += pattern.count / max(pattern.starts, 1)
        return total * len(clause.target.nodes or ())

    def _combined(self, clauses: Sequence[Clause], label: str | None, required: int) -> Rows:
        """The nodes that `required` of the clauses reach: all for a join, one for a union."""
        if len(clauses) == 1:
            return self._outward(clauses[0], label)
        branches = [self._outward(clause, label) for clause in clauses]
        node, paths = self.dialect.node_variable(label), self.dialect.fresh("paths")
        lines: list[str] = []
        for branch in branches:
            counted = f", {branch.paths} AS {paths}" if self.dialect.is_run else ""
            lines += ["UNION ALL", *branch.lines, *where(branch.conditions)]
            lines.append(f"RETURN {branch.node} AS {node}{counted}")
        union = Rows((self.call(lines[1:]),), node, paths)
        return self._distinct(union, met=required)

    def _outward(self, clause: Clause, label: str | None, witnessed: bool = False) -> Rows:
        if isinstance(clause, AnyOf):
            return self._combined(clause.clauses, label, required=1)
        if isinstance(clause, Within):
            rows = self.rows(clause.match)
            labelled = [Within(Match(label))] * (label not in (None, clause.match.label))
            conditions = tuple(self._filters(Match(label, where=tuple(labelled)), rows.node))
            return Rows((*rows.lines, f"WITH {rows.node}"), rows.node, conditions=conditions)
        assert isinstance(clause, Step)
        source, node = self.rows(clause.target), self.dialect.node_variable(label)
        near, end = Place(source.node, clause.target.label), self.dialect.reached(node, label)
        if clause.repeats:  # It may reach every node, and a written label is quicker to check.
            end = Dialect.reached(self.dialect, node, label)
        hop, edge = self._link(clause, OPPOSITE[clause.direction], near, end.text, source.node, [])
        if clause.repeats:
            lines = (*source.lines, f"WITH DISTINCT {source.node}", *hop, f"WITH DISTINCT {node}")
            return Rows(lines, node, conditions=end.conditions)
        reached = Rows((*source.lines, *hop), node, source.paths, conditions=end.conditions)
        return self._distinct(replace(reached, witness=edge) if witnessed else reached)

    def _link(
        self, step: Step, direction: Direction, near: Place, end: str, target: str, more: list[str]
    ) -> tuple[list[str], str | None]:
        """The MATCH that takes a step, either way round, and its relationship if it takes one."""
        if step.repeats:
            return [f"MATCH {self.chain(step, direction, near.node, end)}", *where(more)], None
        edge = self.dialect.fresh("r")
        link = self.dialect.relationship(edge, step.types, near.label, direction)
        written, pointed = self.dialect.pointing(near.node, edge, direction)
        tests = self._edge_tests(step, Place(target, step.target.label, edge, step))
        line = f"MATCH ({near.node}){arrow(written, link.text)}({end})"
        return [line, *where([*link.conditions, *pointed, *tests, *more])], edge

    def _distinct(self, rows: Rows, met: int = 1) -> Rows:
        """One row for each node, or with `met` for each that has that many rows."""
        totals, paths, conditions = [], "1", rows.conditions
        if self.dialect.is_run:
            paths = self.dialect.fresh("paths")
            totals.append(f"sum({rows.paths}) AS {paths}")
        witness = rows.witness and self.dialect.fresh("witness")
        if witness:
            totals.append(f"max({rows.witness}) AS {witness}")
        if met > 1:
            branches = self.dialect.fresh("branches")
            totals.append(f"count(*) AS {branches}")
            conditions = (f"{branches} = {met}", *conditions)
        kept = ", ".join([rows.node, *totals]) if totals else f"DISTINCT {rows.node}"
        lines = (*rows.lines, f"WITH {kept}")
        return Rows(lines, rows.node, paths, conditions=conditions, witness=witness)

    def _ranked(self, rows: Rows, rank: Rank, label: str | None) -> Rows:
        lines = list(rows.lines)
        scope = Scope.at(Place(rows.node, label), lines)
        score = self.expressions.term(rank.measure, scope, greatest=rank.descending)
        cells = Term(rows.node, "node"), score.named(score.value), Term(rows.paths, "number")
        selection = self.tables.ordered(
            Selection(tuple(lines), cells[: 2 + self.dialect.is_run]),
            [(score, rank.descending)],
            Cut(rank.count, rank.skip, rank.ties),
        )
        node, best, *paths = (cell.value for cell in selection.cells)
        kept = f"WITH {', '.join(dict.fromkeys([node, best, *paths]))}"
        return Rows((*selection.lines, kept, *selection.ending), node, [*paths, "1"][0], best)

    @staticmethod
    def _is_worked_out_once(match: Match) -> bool:
        """Whether to list its nodes up front, rather than search inward from each candidate."""
        if isinstance(match, Earlier) or match.rank:
            return True
        return match.nodes is None and is_anchored(match)

    def _filters(self, match: Match, node: str) -> list[str]:
        scope = Scope.at(Place(node, match.label))
        conditions = [self.holds(clause, scope) for clause in match.where]
        if match.excluding:
            conditions.append(self.dialect.not_among(node, match.excluding))
        return conditions

    def _edge_tests(self, step: Step, place: Place) -> list[str]:
        return [self.holds(test, Scope.at(place)) for test in step.tests]


def _has_subquery(match: Match) -> bool:
    figures = (each for each in find(match, Measure) if each.function != "value" or each.steps)
    return any(figures) or any(each.repeats for each in find(match, Step))


def _is_plain(step: Step) -> bool:
    return not step.repeats and not step.also
