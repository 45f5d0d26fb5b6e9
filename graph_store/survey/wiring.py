"""A graph's relationships as arrays of numbers, for the parts of a survey that count them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from clew.graph_store.graph import Graph
from clew.graph_store.triples import Table, Triples, grouped

Labels = tuple[str, ...]


@dataclass(frozen=True)
class Wiring:
    keys: list[str]
    """Of the nodes, sorted. A node's number is its place here."""
    types: dict[int, str]
    table: Table
    """Start, type and end: first of the graph's `edges` in order, then of the bare ones."""

    @classmethod
    def of(cls, graph: Graph) -> Self:
        keys, all = sorted(graph.nodes), Triples()
        all.numbered(keys)
        all.extend(edge[:3] for edge in graph.edges.values())
        all.extend(graph.bare)
        texts, table = all.texts, all.table
        return cls(keys, {type: texts[type] for type in np.unique(table[:, 1]).tolist()}, table)

    @cached_property
    def degrees(self) -> dict[str, int]:
        counts = np.bincount(self.table[:, 0], minlength=len(self.keys))
        counts += np.bincount(self.table[:, 2], minlength=len(self.keys))
        return dict(zip(self.keys, counts.tolist(), strict=True))

    def shapes(self, graph: Graph) -> Iterator[tuple[Labels, str, Labels, Table]]:
        """The table's rows, by their start's labels, their type and their end's labels."""
        known: dict[Labels, int] = {}
        numbers = (known.setdefault(graph.nodes[key].labels, len(known)) for key in self.keys)
        sets, labels = np.fromiter(numbers, np.int64), list(known)
        for type, rows in grouped(self.table[:, 1]):
            ends = sets[self.table[rows, 0]] * len(labels) + sets[self.table[rows, 2]]
            for code, positions in grouped(ends):
                start, end = divmod(code, len(labels))
                yield labels[start], self.types[type], labels[end], rows[positions]
