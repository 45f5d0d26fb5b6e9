"""A SELECT's tables and the equalities between them, as a Cypher pattern."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from sqlglot import exp

from clew.cypher.catalog import PropertyInfo
from clew.cypher.text import identifier
from training.sql.tables import Table, Untranslatable


@dataclass(eq=False)
class Row:
    """A variable that stands for one row of a table."""

    name: str
    table: str
    parents: dict[str, Row] = field(default_factory=dict)
    """By foreign key, the rows that it was joined to."""
    same: Row | None = None
    """Another that turned out to be this very row."""

    @property
    def itself(self) -> Row:
        return self.same.itself if self.same else self


Cell = tuple[Row, str]


class Joins:
    def __init__(self, tables: dict[str, Table], names: Iterator[str], outer: Joins | None) -> None:
        self.tables, self._names, self._outer = tables, names, outer
        self.aliases: dict[str, Row] = {}
        self._rows: list[Row] = []
        self._links: list[tuple[Row, str]] = []

    def add(self, table: str) -> Row:
        if table not in self.tables:
            raise Untranslatable("a table that the graph lacks")
        self._rows.append(row := Row(next(self._names), table))
        if self.tables[table].type:
            for column in self.tables[table].foreign_keys:
                self.parent((row, column))
        return row

    def find(self, column: exp.Expression) -> Cell | None:
        if not isinstance(column, exp.Column):
            return None
        name, alias = column.name.lower(), column.table.lower()
        rows = (row for each, row in self.aliases.items() if alias in ("", each, row.table))
        own = next(((row, name) for row in rows if self.tables[row.table].has(name)), None)
        return own or (self._outer and self._outer.find(column))

    def settled(self, cell: Cell) -> Cell:
        """A foreign key that was followed is its parent's key."""
        row, column = cell[0].itself, cell[1]
        if parent := cell[0].parents.get(column) or row.parents.get(column):
            return parent.itself, self.tables[row.table].foreign_keys[column].key
        return row, column

    def info(self, cell: Cell) -> PropertyInfo:
        row, column = self.settled(cell)
        if column not in self.tables[row.table].properties:
            raise Untranslatable("a column that has no values")
        return self.tables[row.table].properties[column]

    def spelt(self, cell: Cell) -> str:
        return f"{self.settled(cell)[0].name}.{identifier(self.info(cell).name)}"

    def is_unique(self, cell: Cell) -> bool:
        info = self.info(cell)
        return info.distinct == info.count and bool(self.tables[self.settled(cell)[0].table].label)

    def parent(self, cell: Cell) -> Row:
        row, column = cell[0].itself, cell[1]
        if column not in row.parents:
            row.parents[column] = self.add(self.tables[row.table].foreign_keys[column].table)
            self._links.append((row, column))
        return row.parents[column].itself

    def join(self, one: Cell, other: Cell) -> bool:
        """Have two cells be equal by way of foreign keys, if they can be."""
        for mine in self._keys(one):
            for theirs in self._keys(other):
                if mine[-1] == theirs[-1] and (len(mine) + len(theirs) > 2 or self.is_unique(one)):
                    self.merge(self._follow(one, mine), self._follow(other, theirs))
                    return True
        return False

    def merge(self, one: Row, other: Row) -> None:
        kept, gone = sorted((one.itself, other.itself), key=lambda row: row in self._rows)
        if kept is not gone:
            if gone not in self._rows:
                raise Untranslatable("a join between two outer tables")
            gone.same = kept

    def matches(self) -> list[str]:
        """A MATCH for each relationship, as one MATCH would not use a relationship twice."""
        found = []
        for row in self._rows:
            table = self.tables[row.table]
            if table.type:
                start, end = (parent.itself.name for parent in row.parents.values())
                found.append(f"({start})-[{row.name}:{identifier(table.type)}]->({end})")
            elif row.same is None:
                found.insert(
                    sum("-" not in x for x in found),
                    f"({row.name}:{identifier(table.label or '')})",
                )
        for row, column in self._links:
            if type := self.tables[row.table].foreign_keys[column].type:
                end = row.parents[column].itself.name
                found.append(f"({row.itself.name})-[:{identifier(type)}]->({end})")
        return [f"MATCH {each}" for each in dict.fromkeys(found)]

    def release(self) -> None:
        """What a subquery joined to the rows around it is not theirs."""
        for row, column in self._links:
            if row not in self._rows:
                del row.parents[column]

    def _keys(self, cell: Cell) -> Iterator[list[tuple[str, str]]]:
        """The column, and each longer chain of the keys that it refers to."""
        chain = [(cell[0].table, cell[1])]
        while len(chain) < 4:
            yield list(chain)
            key = self.tables[chain[-1][0]].foreign_keys.get(chain[-1][1])
            if key is None or not self.tables[key.table].label:
                return
            chain.append((key.table, key.key))

    def _follow(self, cell: Cell, chain: list[tuple[str, str]]) -> Row:
        row = cell[0]
        for _, column in chain[:-1]:
            row = self.parent((row, column))
        return row
