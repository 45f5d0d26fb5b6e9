"""A table as Cypher: its joins, its grouping, its order and its cut."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from clew.cypher.compiler.expressions import Place, Scope, aggregate
from clew.cypher.compiler.names import name_of
from clew.cypher.compiler.syntax import where
from clew.cypher.forms import Term
from clew.cypher.operations import has_several, is_one_row, kind_of
from clew.cypher.plan import (
    SELF,
    Aggregate,
    Cut,
    Expression,
    Formula,
    Measure,
    Nested,
    Part,
    Plan,
    PlanError,
)
from clew.cypher.rows import (
    OWN_SCOPE,
    Route,
    aggregates_in,
    all_things,
    as_table,
    fixed_by,
    is_grouped,
    keys_of,
    order_of,
    routes_in,
    row_parts,
    things_in,
)
from clew.cypher.traversal import find

if TYPE_CHECKING:
    from clew.cypher.compiler.sets import Rows, Sets

SAMPLE = 3
"""How many of its rows come back with a group, for evidence."""


@dataclass(frozen=True)
class Selection:
    """Clauses, and what the RETURN or WITH after them has to say."""

    lines: tuple[str, ...]
    cells: tuple[Term, ...]
    ending: tuple[str, ...] = ()
    """Its ORDER BY, SKIP and LIMIT."""
    samples: str = "[]"
    """Some rows, each a list of the subject and then every join's relationship and node."""


class Tables:
    def __init__(self, sets: Sets) -> None:
        self._sets, self._dialect, self._expressions = sets, sets.dialect, sets.expressions
        self._nested: dict[Nested, Term] = {}

    def nested(self, nested: Nested) -> Term:
        """A variable that holds its figure, or its list of values."""

        def query(name: str) -> list[str]:
            plan = as_table(nested.plan, self._dialect.catalog)
            selection, item = self.select(plan, first=True), self._dialect.fresh("item")
            term = selection.cells[0]
            value = term.shown if nested.function == "count" else term.value
            lines = [*selection.lines, f"WITH {value} AS {item}", *selection.ending]
            result = aggregate(nested.function, term.named(item))
            if nested.function == "value" and is_one_row(plan):
                result = term.named(f"{result}[0]")
            self._nested[nested] = result.named(name)
            return [*lines, f"RETURN {result} AS {name}"]

        kind_of(nested)
        self._sets.constant(nested, "values" if has_several(nested) else "figure", query)
        return self._nested[nested]

    def select(self, plan: Plan, rows: Rows | None = None, first: bool = False) -> Selection:
        """With `rows` for its subject it is sampled. `first` asks for the first column's items."""
        if plan.kind == "union":
            return self._union(plan, first)
        if not plan.columns:
            raise PlanError("A table needs a column.")
        if first and has_several(plan.columns[0]):
            plan = replace(plan, columns=(Formula("items", plan.columns[:1]), *plan.columns[1:]))
        plan = replace(plan, order=order_of(plan) if plan.cut or not first else ())
        lines: list[str] = []
        scope, trail = Scope({}, before=lines), None
        if things_in(row_parts(plan)) or aggregates_in(row_parts(plan)):
            scope = self._joined(plan, rows or self._sets.rows(plan.subject), lines)
            ways = (f"{place.edge or 'null'}, {place.node}" for place in scope.places.values())
            trail = f"[{', '.join(ways).removeprefix('null, ')}]" if rows else None
        self._unwind(plan.where, scope, lines)
        if plan.where:
            held = [self._sets.holds(each, replace(scope, before=None)) for each in plan.where]
            lines += ["WITH *", *where(held)]
        if is_grouped(plan):
            scope, samples = self._grouped(plan, scope, lines, trail)
        else:
            parts = (*plan.columns, *plan.order)
            trail = self._once(plan, things_in(parts), {}, scope, lines, trail)
            self._unwind(parts, scope, lines)
            samples = f"[{trail}]" if trail else "[]"
        cells = [self._expressions.cell(each, scope) for each in plan.columns]
        keys = [
            (self._expressions.term(x.by, scope, x.descending), x.descending) for x in plan.order
        ]
        return self.ordered(Selection(tuple(lines), tuple(cells), samples=samples), keys, plan.cut)

    def ordered(
        self, selection: Selection, keys: Sequence[tuple[Term, bool]], cut: Cut | None
    ) -> Selection:
        """Sorted by these keys, each with whether it descends, and then cut."""
        if cut is None:
            order = [f"{key} IS NULL, {key} DESC" if down else f"{key}" for key, down in keys]
            return replace(selection, ending=(f"ORDER BY {', '.join(order)}",) * bool(order))
        if (cut.count is not None and cut.count < 1) or cut.skip < 0:
            raise PlanError("A rank or a cut must keep at least one row.")
        named: dict[str, str] = {}

        def name(text: str, stem: str) -> str:
            if text not in named:
                named[text] = text if text.isidentifier() else self._dialect.fresh(stem)
            return named[text]

        scores = [(name(key.value, "score"), down) for key, down in keys]
        cells = tuple(
            replace(
                cell,
                value=name(cell.value, "cell"),
                stored=cell.stored and name(cell.stored, "cell"),
            )
            for cell in selection.cells
        )
        samples = (
            selection.samples if selection.samples == "[]" else name(selection.samples, "rows")
        )
        lines = [*selection.lines, f"WITH {_aliased(named)}"]
        lines += where([f"{score} IS NOT NULL" for score, _ in scores[:1]])
        order = [f"{score}{' DESC' * down}" for score, down in scores[:1]]
        order += [f"{x} IS NULL, {x} DESC" if down else x for x, down in scores[1:]]
        value = self._dialect.value
        if not (cut.ties and keys and keys[0][0].kind in ("number", "text", "date", "boolean")):
            order += [cell.shown for cell in cells if cell.shown not in dict(scores)]
            ending = [f"ORDER BY {', '.join(order)}", *[f"SKIP {value(cut.skip)}"] * bool(cut.skip)]
            ending += [f"LIMIT {value(cut.count)}"] if cut.count else []
            return Selection(tuple(lines), cells, tuple(ending), samples)
        (score, down), kept = scores[0], list(named.values())
        ranking, row = self._dialect.fresh("ranking"), self._dialect.fresh("row")
        worse, better = ("<=", ">=") if down else (">=", "<=")
        bounds = [f"{score} {worse} {ranking}[{value(cut.skip)}][0]"] if cut.skip else []
        if cut.count:
            bounds.append(f"{score} {better} last({ranking}[..{value(cut.skip + cut.count)}])[0]")
        lines += [
            f"WITH * ORDER BY {', '.join(order)}",
            f"WITH collect([{', '.join(kept)}]) AS {ranking}",
            f"UNWIND {ranking} AS {row}",
            f"WITH {ranking}, " + ", ".join(f"{row}[{at}] AS {x}" for at, x in enumerate(kept)),
            *where(bounds),
        ]
        return Selection(tuple(lines), cells, (f"ORDER BY {', '.join(order)}",), samples)

    def _union(self, plan: Plan, first: bool) -> Selection:
        parts = [as_table(part, self._dialect.catalog) for part in plan.parts]
        chosen = [self.select(part, first=first) for part in parts]
        width = min((len(each.cells) for each in chosen), default=0)
        if len(chosen) < 2:
            raise PlanError("A union needs two parts.")
        names = [self._dialect.fresh("cell") for _ in range(width)]
        kinds = [{each.cells[at].kind for each in chosen} for at in range(width)]
        lines: list[str] = []
        for each in chosen:
            cells = [
                name_of(cell.value, None, self._dialect.catalog)
                if cell.kind == "node" and len(kind) > 1
                else (cell.text if cell.native else cell.value if first else cell.shown)
                for cell, kind in zip(each.cells, kinds, strict=False)
            ]
            returned = ", ".join(f"{x} AS {name}" for x, name in zip(cells, names, strict=True))
            lines += ["UNION", *each.lines, f"RETURN {returned}", *each.ending]
        terms = (
            Term(name, next(iter(kind)) if len(kind) == 1 else "other")
            for name, kind in zip(names, kinds, strict=True)
        )
        return Selection((self._sets.call(lines[1:]),), tuple(terms))

    def _joined(self, plan: Plan, rows: Rows, lines: list[str]) -> Scope:
        lines += rows.lines
        places: dict[Route, Place] = {(): Place(rows.node, plan.subject.label)}
        for route in routes_in(plan):
            optional = any(step.optional for step in route)
            hop, places[route] = self._sets.hop(route[-1], places[route[:-1]])
            lines += [f"{'OPTIONAL ' * optional}{hop[0]}", *hop[1:]]
            if route[-1].repeats:
                held = (name for each in places.values() for name in (each.edge, each.node) if name)
                lines.append(f"WITH DISTINCT {', '.join(held)}")
        return Scope(places, before=lines)

    def _unwind(self, parts: Iterable[Part], scope: Scope, lines: list[str]) -> None:
        for part in parts:
            for formula in reversed([*find(part, Formula, OWN_SCOPE)]):
                if formula.operator == "items" and formula not in scope.terms:
                    [listed], item = formula.operands, self._dialect.fresh("item")
                    assert isinstance(listed, Expression)
                    several = self._expressions.several(listed, scope)
                    lines.append(f"UNWIND {several.items} AS {item}")
                    scope.terms[formula] = several.item(item)

    def _once(
        self,
        plan: Plan,
        things: Sequence[Measure],
        keys: dict[str, str],
        scope: Scope,
        lines: list[str],
        trail: str | None,
    ) -> str | None:
        """Leave one row for each combination of the keys and the things. Returns its trail."""
        things = list(dict.fromkeys([*things, *plan.per])) or [SELF]
        routes, known = routes_in(plan), [*things, *(keys_of(plan) if keys else ())]
        fixed = fixed_by(known, plan.subject, routes, self._dialect.catalog)
        if not routes or (fixed.issuperset(all_things(routes)) and not self._dialect.is_run):
            return trail
        held = [name for thing in things for name in self._expressions.variables(thing, scope)]
        held += [name for term in scope.terms.values() for name in _variables(term)]
        kept = _aliased(keys | {name: name for name in held})
        names = list(keys.values())
        keys.clear()
        keys.update(zip(names, names, strict=True))
        if trail is None:
            lines.append(f"WITH DISTINCT {kept}")
            return None
        name = self._dialect.fresh("trail")
        lines.append(f"WITH {kept}, min({trail}) AS {name}")
        return name

    def _grouped(
        self, plan: Plan, scope: Scope, lines: list[str], trail: str | None
    ) -> tuple[Scope, str]:
        fresh, aggregates = self._dialect.fresh, aggregates_in(row_parts(plan))
        grouped, keys = Scope({}, before=lines), dict[str, str]()
        self._unwind(keys_of(plan), scope, lines)
        for key in keys_of(plan):
            term = self._expressions.cell(key, scope)
            value, stored = (
                text and keys.setdefault(text, text if text.isidentifier() else fresh("key"))
                for text in (term.value, term.stored)
            )
            grouped.terms[key] = replace(term, value=value, stored=stored)
        if any(map(_counts_repeats, aggregates)):
            inside = {x for each in aggregates for x in find(each, Formula, OWN_SCOPE)}
            scope = replace(scope, terms={x: t for x, t in scope.terms.items() if x in inside})
            trail = self._once(plan, things_in(aggregates), keys, scope, lines, trail)
        self._unwind(aggregates, scope, lines)
        columns, items = dict(keys), [self._taken_in(each, scope) for each in aggregates]
        for each, item in zip(aggregates, items, strict=True):
            result = aggregate(each.function, item, each.distinct)
            grouped.terms[each] = result.named(columns.setdefault(result.value, fresh("figure")))
        samples = "[]"
        if trail:
            samples, best = fresh("rows"), aggregates[0].function if aggregates else ""
            extreme = best in ("min", "max")
            taken = f"CASE WHEN {items[0].shown} IS NOT NULL THEN {trail} END" if items else trail
            columns[f"collect({taken})[..{1 if extreme else SAMPLE}]"] = samples
            lines += [f"WITH * ORDER BY {items[0]}{' DESC' * (best == 'max')}"] if extreme else []
        if columns:
            lines.append(f"WITH {'DISTINCT ' * (len(columns) == len(keys))}{_aliased(columns)}")
        lines += where(
            [self._sets.holds(each, replace(grouped, before=None)) for each in plan.having]
        )
        return grouped, samples

    def _taken_in(self, each: Aggregate, scope: Scope) -> Term:
        term = self._expressions.term(each.of, scope)
        if each.when is None:
            return term
        value = term.shown if each.function == "count" else term.value
        return term.named(f"CASE WHEN {self._sets.holds(each.when, scope)} THEN {value} END")


def _counts_repeats(each: Aggregate) -> bool:
    return not each.distinct and each.function not in ("min", "max")


def _variables(term: Term) -> list[str]:
    return [text for text in (term.stored, term.value) if text.isidentifier()]


def _aliased(named: dict[str, str]) -> str:
    return ", ".join(name if text == name else f"{text} AS {name}" for text, name in named.items())
