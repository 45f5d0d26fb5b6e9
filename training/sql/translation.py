"""A SQL query as Cypher for the graph of its database."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

import sqlglot
from sqlglot import exp

from clew.cypher.text import literal
from training.sql.joins import Cell, Joins
from training.sql.tables import Table, Untranslatable

_SIGNS = {exp.EQ: "=", exp.NEQ: "<>", exp.GT: ">", exp.GTE: ">=", exp.LT: "<", exp.LTE: "<="}
_SIGNS |= {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/", exp.And: "AND", exp.Or: "OR"}
_AGGREGATES = {exp.Count: "count", exp.Sum: "sum", exp.Avg: "avg", exp.Min: "min", exp.Max: "max"}


@dataclass
class _Select:
    tree: exp.Select
    joins: Joins
    conditions: list[exp.Expression]
    further: list[str] = field(default_factory=list)
    """Conditions that are Cypher already."""


def translations(sql: str, tables: dict[str, Table]) -> Iterator[str]:
    """The likeliest first. They differ in whether they compare rows as nodes or as values."""
    try:
        tree = sqlglot.parse_one(
            sql.replace("! =", "!=").replace("> =", ">=").replace("< =", "<="), read="sqlite"
        )
    except sqlglot.errors.SqlglotError as error:
        raise Untranslatable("SQL that does not parse") from error
    with suppress(Untranslatable):
        yield _Translator(tables, as_nodes=True).query(tree, None)
    yield _Translator(tables, as_nodes=False).query(tree, None)


class _Translator:
    def __init__(self, tables: dict[str, Table], as_nodes: bool) -> None:
        self._tables, self._as_nodes = tables, as_nodes
        self._names = (f"v{number}" for number in count())

    def query(self, tree: exp.Expression, outer: Joins | None) -> str:
        tree = tree.unnest()
        if isinstance(tree, exp.SetOperation):
            return self._combined(tree, outer)
        source = tree.args.get("from_")
        if source and isinstance(source.this, exp.Subquery):
            if [type(each) for each in tree.expressions] != [exp.Count] or tree.args.get("where"):
                raise Untranslatable("a subquery in FROM")
            return f"RETURN COUNT {{ {self.query(source.this, outer)} }}"
        return self._written(self._opened(tree, outer))

    def _opened(self, tree: exp.Expression, outer: Joins | None) -> _Select:
        if not isinstance(tree, exp.Select) or not tree.args.get("from_"):
            raise Untranslatable("nested set operations")
        joins, joined = Joins(self._tables, self._names, outer), tree.args.get("joins") or []
        for source in (tree.args["from_"].this, *(each.this for each in joined)):
            if not isinstance(source, exp.Table):
                raise Untranslatable("a subquery in FROM")
            joins.aliases[source.alias_or_name.lower()] = joins.add(source.name.lower())
        where = tree.args.get("where")
        wholes = [*(each.args.get("on") for each in joined), where and where.this]
        select = _Select(tree, joins, [])
        for whole in filter(None, wholes):
            for each in whole.flatten() if isinstance(whole, exp.And) else [whole]:
                cells = (
                    [joins.find(x) for x in each.args.values()] if isinstance(each, exp.EQ) else []
                )
                if not (cells and all(cells) and joins.join(*cells)) and each != exp.true():
                    select.conditions.append(each)
        return select

    def _written(self, select: _Select, returns: bool = True, distinct: bool = False) -> str:
        tree, joins = select.tree, select.joins
        columns = [x for each in tree.expressions for x in self._columns(each.unalias(), joins)]
        order = [
            (x.this, x.args.get("desc"))
            for x in (tree.args.get("order") or exp.Order()).expressions
        ]
        limit = tree.args.get("limit") and tree.args["limit"].expression.name
        group, having = tree.args.get("group"), tree.args.get("having")
        figures = [each for each in columns if _figures(each)]
        if (
            not group
            and len(figures) == 1 < len(columns)
            and isinstance(figures[0], exp.Min | exp.Max)
        ):
            # SQLite takes the other columns from the row that holds the extreme.
            columns = [each.this if each is figures[0] else each for each in columns]
            order, limit = [(figures[0].this, isinstance(figures[0], exp.Max))], "1"
        conditions = [*(self._spelt(each, joins) for each in select.conditions), *select.further]
        lines = [*joins.matches(), *[f"WITH * WHERE {' AND '.join(conditions)}"] * bool(conditions)]
        named: dict[str, str] = {}
        if group:
            parts = [
                *columns * returns,
                *(key for key, _ in order),
                *([having.this] if having else []),
            ]
            bare = [x for each in parts for x in _bare(each) if joins.find(x)]
            keys = [self._key(each, bare, joins) for each in group.expressions]
            items = [
                *keys,
                *(self._spelt(x, joins) for x in (*bare, *(f for p in parts for f in _figures(p)))),
            ]
            named = {text: text if text.isidentifier() else next(self._names) for text in items}
            lines.append("WITH " + ", ".join(f"{text} AS {name}" for text, name in named.items()))
            lines += [f"WHERE {self._spelt(having.this, joins, named)}"] if having else []
        if returns:
            shown = ", ".join(
                f"{self._spelt(x, joins, named)} AS c{n}" for n, x in enumerate(columns)
            )
            lines.append(
                f"RETURN {'DISTINCT ' * bool(distinct or tree.args.get('distinct'))}{shown}"
            )
            keys = [self._spelt(key, joins, named) + " DESC" * bool(down) for key, down in order]
            lines += [f"ORDER BY {', '.join(keys)}"] * bool(keys) + [f"LIMIT {limit}"] * bool(limit)
        elif limit:
            raise Untranslatable("a LIMIT inside a join")
        joins.release()
        return " ".join(lines)

    def _key(self, key: exp.Expression, bare: list[exp.Expression], joins: Joins) -> str:
        """A key that tells a table's rows apart is its node."""
        cell = joins.find(key)
        if cell and joins.is_unique(cell):
            row, column = joins.settled(cell)
            if self._as_nodes or any(joins.settled(joins.find(x)) != (row, column) for x in bare):
                return row.name
        return self._spelt(key, joins)

    def _columns(self, tree: exp.Expression, joins: Joins) -> list[exp.Expression]:
        if not isinstance(tree, exp.Star) and not (isinstance(tree, exp.Column) and tree.is_star):
            return [tree.unnest()]
        rows = [(alias, self._tables[row.table]) for alias, row in joins.aliases.items()]
        return [
            exp.column(name, alias)
            for alias, table in rows
            if getattr(tree, "table", "").lower() in ("", alias)
            for name in {**table.properties, **(table.foreign_keys if table.type else {})}
        ]

    def _combined(self, tree: exp.SetOperation, outer: Joins | None) -> str:
        left, right = tree.this.unnest(), tree.expression.unnest()
        negation = "NOT " * isinstance(tree, exp.Except)
        if isinstance(tree, exp.Union) and not self._as_nodes:
            return f"{self.query(left, outer)} UNION {self.query(right, outer)}"
        select = self._opened(left, outer)
        columns = [x for each in left.expressions for x in self._columns(each, select.joins)]
        if not self._as_nodes:
            shown = ", ".join(self._spelt(each, select.joins) for each in columns)
            other = self.query(right, outer)
            if len(columns) > 1:
                cells = ", ".join(f"c{n}" for n in range(len(columns)))
                shown, other = (
                    f"[{shown}]",
                    f"CALL () {{ {other} }} RETURN [{cells}]",
                )
            select.further.append(f"{negation}{shown} IN COLLECT {{ {other} }}")
            return self._written(select, distinct=True)
        cells = [select.joins.find(each) for each in columns]
        rows = {select.joins.settled(cell)[0] for cell in cells if cell}
        if (
            not all(cells)
            or len(rows) > 1
            or not (len(cells) > 1 or select.joins.is_unique(cells[0]))
        ):
            raise Untranslatable("a set operation on values")
        [row], joins = rows, Joins(self._tables, self._names, outer)
        joins.aliases["kept"] = kept = joins.add(row.table)
        names = [select.joins.settled(cell)[1] for cell in cells]
        one, other = (self._exists((kept, names[0]), side, joins, True) for side in (left, right))
        sign = "OR" if isinstance(tree, exp.Union) else "AND"
        shown = exp.select(*(exp.column(name, "kept") for name in names))
        return self._written(_Select(shown, joins, [], [f"({one} {sign} {negation}{other})"]))

    def _exists(self, cell: Cell, tree: exp.Expression, outer: Joins, is_same: bool = False) -> str:
        """That the subquery has a row that is joined to the cell's."""
        select = self._opened(tree.unnest(), outer)
        first = select.joins.find(self._columns(select.tree.expressions[0], select.joins)[0])
        own = first and select.joins.settled(first)
        if own and is_same and (own[0].table, own[1]) == (cell[0].table, cell[1]):
            select.joins.merge(cell[0], own[0])
        elif not first or not select.joins.join(cell, first):
            raise Untranslatable("a subquery that no foreign key joins")
        lines = self._written(select, returns=False)
        return f"EXISTS {{ {lines} }}" if lines else "true"

    def _spelt(
        self, tree: exp.Expression, joins: Joins, named: dict[str, str] | None = None
    ) -> str:
        def inner(part: exp.Expression) -> str:
            return self._spelt(part, joins, named)

        def beside(part: exp.Expression) -> str:
            """SQLite converts a value to the type of the column that it is compared with."""
            cell, text = joins.find(tree.this), inner(part)
            if cell and isinstance(part, exp.Literal | exp.Column) and not joins.find(part):
                info = joins.info(cell)
                if info.kind == "number" and part.name.replace(".", "", 1).isdigit():
                    return part.name.lstrip("0") or "0"
                return literal(part.name) if info.kind in ("text", "date") else text
            return text

        match tree:
            case exp.Paren():
                return inner(tree.this)
            case exp.Column():
                text = joins.spelt(cell) if (cell := joins.find(tree)) else literal(tree.name)
                if not cell and not tree.this.quoted:
                    raise Untranslatable("a column that has no values")
                return (named or {}).get(text, text)
            case exp.Literal():
                return literal(tree.name) if tree.is_string else tree.name
            case exp.Neg():
                return f"-{inner(tree.this)}"
            case exp.AggFunc() if type(tree) in _AGGREGATES:
                is_distinct = isinstance(tree.this, exp.Distinct)
                of = tree.this.expressions[0] if is_distinct else tree.this
                spelt = "*" if of is None or of.is_star else self._spelt(of, joins)
                text = f"{_AGGREGATES[type(tree)]}({'DISTINCT ' * is_distinct}{spelt})"
                return (named or {}).get(text, text)
            case exp.Not():
                return f"(NOT {inner(tree.this)})"
            case exp.Is():
                return f"({inner(tree.this)} IS {'NOT ' * bool(tree.args.get('negate'))}NULL)"
            case exp.Between():
                low, high = (beside(tree.args[side]) for side in ("low", "high"))
                return f"({low} <= {inner(tree.this)} <= {high})"
            case exp.Like():
                return (
                    "(NOT " * bool(tree.args.get("negate"))
                    + _like(inner(tree.this), tree.expression.name)
                    + ")" * bool(tree.args.get("negate"))
                )
            case exp.In() if query := tree.args.get("query"):
                if self._as_nodes and (cell := joins.find(tree.this)) and not named:
                    with suppress(Untranslatable):
                        return self._exists(cell, query, joins)
                return f"({inner(tree.this)} IN COLLECT {{ {self.query(query, joins)} }})"
            case exp.In():
                return f"({inner(tree.this)} IN [{', '.join(map(beside, tree.expressions))}])"
            case exp.Binary() if isinstance(tree.expression, exp.Subquery) and type(tree) in _SIGNS:
                values = f"COLLECT {{ {self.query(tree.expression, joins)} }}"
                return f"any(x IN {values} WHERE {inner(tree.this)} {_SIGNS[type(tree)]} x)"
            case exp.Binary() if type(tree) in _SIGNS:
                return f"({inner(tree.this)} {_SIGNS[type(tree)]} {beside(tree.expression)})"
        raise Untranslatable(f"SQL's {tree.key.upper()}")


def _like(value: str, pattern: str) -> str:
    inside = pattern.strip("%").lower()
    if "%" in inside:
        return f"({value} =~ {literal('(?i)' + pattern.replace('%', '.*'))})"
    ends = pattern.startswith("%"), pattern.endswith("%")
    operator = {(False, True): "STARTS WITH", (True, False): "ENDS WITH"}.get(ends, "CONTAINS")
    return f"(toLower(toString({value})) {operator} {literal(inside)})"


def _figures(tree: exp.Expression) -> list[exp.Expression]:
    own = tree.walk(prune=lambda each: isinstance(each, exp.Subquery | exp.AggFunc))
    return [each for each in own if isinstance(each, exp.AggFunc)]


def _bare(tree: exp.Expression) -> list[exp.Expression]:
    own = tree.walk(prune=lambda each: isinstance(each, exp.Subquery | exp.AggFunc))
    return [each for each in own if isinstance(each, exp.Column)]
