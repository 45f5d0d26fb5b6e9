"""A match as Cypher: as rows that produce its nodes, or as conditions on a node already in hand."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

from clew.cypher.compiler.dialects import Dialect
from clew.cypher.compiler.measures import Measures
from clew.cypher.compiler.syntax import PlanError, any_of, arrow, block, top, where
from clew.cypher.earlier import Earlier
from clew.cypher.plan import AnyOf, Clause, Match, Not, Rank, Step, Test
from clew.cypher.shape import OPPOSITE, is_anchored, is_direct, pins_a_value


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


@dataclass(frozen=True)
class Hop:
    lines: tuple[str, ...]
    edge: str
    node: str


class Sets:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.measures = Measures(self)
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
        if witnessed and len(steps) == 1 and leading == steps and not match.rank:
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

    def hop(self, step: Step, node: str, label: str | None) -> Hop:
        """Follow a step from a node in hand, one row for each relationship."""
        target = step.target
        edge, far = self.dialect.fresh("r"), self.dialect.node_variable(target.label)
        link = self.dialect.relationship(edge, step.type, label, step.direction)
        written, pointed = self.dialect.pointing(node, edge, step.direction)
        conditions = [*link.conditions, *pointed, *self._edge_tests(step, edge, far)]
        if self._is_worked_out_once(target):
            end = far
            conditions.append(f"{far} IN {self.members(target)}")
        else:
            pattern = self.dialect.reached(far, target.label)
            end = pattern.text
            conditions += pattern.conditions
            if target.nodes is not None:
                conditions.append(self.dialect.among(far, target.nodes))
            conditions += self._filters(target, far)
        line = f"MATCH ({node}){arrow(written, link.text)}({end})"
        return Hop((line, *where(conditions)), edge, far)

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
        if anchored:
            chains = [clause for clause in anchored if not is_direct(clause)]
            return chains or [min(anchored, key=self._fan_out)]
        pinned = [clause for clause in match.where if pins_a_value(clause)]
        return [] if any(isinstance(clause, Test) for clause in pinned) else pinned[:1]

    def _fan_out(self, clause: Clause) -> float:
        if isinstance(clause, AnyOf):
            return sum(map(self._fan_out, clause.clauses))
        assert isinstance(clause, Step)
        label, total = clause.target.label, 0.0
        for pattern in self.dialect.catalog.patterns:
            if pattern.type == clause.type:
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
            counted = f", {branch.paths} AS {paths}" if self.dialect.counts_paths else ""
            lines += ["UNION ALL", *branch.lines, *where(branch.conditions)]
            lines.append(f"RETURN {branch.node} AS {node}{counted}")
        union = Rows((self.call(lines[1:]),), node, paths)
        return self._distinct(union, met=required)

    def _outward(self, clause: Clause, label: str | None, witnessed: bool = False) -> Rows:
        if isinstance(clause, AnyOf):
            return self._combined(clause.clauses, label, required=1)
        assert isinstance(clause, Step)
        source, direction = self.rows(clause.target), OPPOSITE[clause.direction]
        edge, node = self.dialect.fresh("r"), self.dialect.node_variable(label)
        link = self.dialect.relationship(edge, clause.type, clause.target.label, direction)
        written, pointed = self.dialect.pointing(source.node, edge, direction)
        end = self.dialect.reached(node, label)
        lines = (
            *source.lines,
            f"MATCH ({source.node}){arrow(written, link.text)}({end.text})",
            *where([*link.conditions, *pointed, *self._edge_tests(clause, edge, source.node)]),
        )
        reached = Rows(lines, node, source.paths, conditions=end.conditions)
        return self._distinct(replace(reached, witness=edge) if witnessed else reached)

    def _distinct(self, rows: Rows, met: int = 1) -> Rows:
        """One row for each node, or with `met` for each that has that many rows."""
        totals, paths, conditions = [], "1", rows.conditions
        if self.dialect.counts_paths:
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
        if rank.count < 1:
            raise PlanError("A rank must keep at least one node.")
        fresh = self.dialect.fresh
        score, paths, best, row = fresh("score"), fresh("paths"), fresh("ranking"), fresh("row")
        fields = {"node": rows.node, "score": score}
        kept = [rows.node]
        if self.dialect.counts_paths:
            fields["paths"] = paths
            kept.append(f"{rows.paths} AS {paths}")
        packed = ", ".join(f"{field}: {variable}" for field, variable in fields.items())
        lines = (
            *rows.lines,
            self.measures.score(rank, rows.node, label, score),
            f"WITH {', '.join(kept)}, {score}",
            f"ORDER BY {score}{' DESC' * rank.descending}",
            f"WHERE {score} IS NOT NULL",
            f"WITH collect({{{packed}}}) AS {best}",
            top(row, best, self.dialect.value(rank.count)),
            "WITH " + ", ".join(f"{row}.{field} AS {name}" for field, name in fields.items()),
        )
        return Rows(lines, rows.node, fields.get("paths", "1"), score)

    @staticmethod
    def _is_worked_out_once(match: Match) -> bool:
        """Whether to list its nodes up front, rather than search inward from each candidate."""
        if isinstance(match, Earlier) or match.rank:
            return True
        return match.nodes is None and is_anchored(match)

    def _filters(self, match: Match, node: str) -> list[str]:
        conditions = [self._holds(clause, node, match.label) for clause in match.where]
        if match.excluding:
            conditions.append(self.dialect.not_among(node, match.excluding))
        return conditions

    def _holds(self, clause: Clause, node: str, label: str | None) -> str:
        match clause:
            case Step():
                return block("EXISTS", self.hop(clause, node, label).lines)
            case Test():
                return self.measures.test(clause, node, label)
            case Not(Step() as step):
                return f"NOT {self._holds(step, node, label)}"
            case Not():
                return f"NOT coalesce({self._holds(clause.clause, node, label)}, false)"
            case AnyOf():
                return any_of([self._holds(option, node, label) for option in clause.clauses])

    def _edge_tests(self, step: Step, edge: str, target: str) -> list[str]:
        return [self.measures.edge_test(test, step, edge, target) for test in step.tests]
