"""Triples of texts in 12 bytes each, and set operations on them."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Mapping
from itertools import compress

import numpy as np
from numpy.typing import NDArray

Triple = tuple[str, str, str]
Table = NDArray[np.int32]
"""A row for each triple, holding the numbers of its three texts."""
Mask = NDArray[np.bool_]

_CHUNK = 2**16


class Triples:
    """A list of triples in which each distinct text is kept once, under a number."""

    def __init__(self, triples: Iterable[Triple] = ()) -> None:
        self._numbers: dict[str, int] = {}
        self._cells = array("i")
        self.extend(triples)

    def __len__(self) -> int:
        return len(self._cells) // 3

    def __iter__(self) -> Iterator[Triple]:
        return self.spelled(self.table)

    @property
    def texts(self) -> list[str]:
        """By number. Some may no longer be in any triple."""
        return list(self._numbers)

    @property
    def table(self) -> Table:
        """A view. Nothing can be added while one is held."""
        return np.frombuffer(self._cells, np.int32).reshape(-1, 3)

    def distinct(self, *columns: int) -> list[str]:
        """The texts in those columns."""
        is_there = np.zeros(len(self._numbers), np.bool_)
        for column in columns:
            is_there[self.table[:, column]] = True
        return list(compress(self._numbers, is_there))

    def append(self, triple: Triple) -> None:
        self.extend((triple,))

    def extend(self, triples: Iterable[Triple]) -> None:
        if isinstance(triples, Triples):
            self.add_rows(self.numbered(triples.texts)[triples.table])
            return
        numbers, add = self._numbers, self._cells.append
        for triple in triples:
            for text in triple:
                add(numbers.setdefault(text, len(numbers)))

    def add_rows(self, rows: Table) -> None:
        self._cells.frombytes(rows.tobytes())

    def keep(self, kept: Mask) -> None:
        self._cells = array("i", self.table[kept].tobytes())

    def numbered(self, texts: Iterable[str]) -> Table:
        """The number of each text. One that is new gets a number."""
        numbers = self._numbers
        return np.fromiter((numbers.setdefault(text, len(numbers)) for text in texts), np.int32)

    def spelled(self, rows: Table) -> Iterator[Triple]:
        texts = np.array(self.texts, object)
        for at in range(0, len(rows), _CHUNK):
            yield from zip(*texts[rows[at : at + _CHUNK].T], strict=True)

    def renamed(self, names: Mapping[str, str], *, ends_only: bool = False) -> Triples:
        result = Triples()
        rows = result.numbered(names.get(x, x) for x in self._numbers)[self.table]
        if ends_only:
            rows[:, 1] = result.numbered(self._numbers)[self.table[:, 1]]
        result.add_rows(rows)
        return result

    def among(self, other: Triples) -> Mask:
        """Which of these the other has too."""
        if not self or not other:
            return np.zeros(len(self), np.bool_)
        known = np.fromiter((self._numbers.get(text, -1) for text in other._numbers), np.int32)
        shared = known[other.table]
        shared = shared[(shared >= 0).all(axis=1)]
        return firsts(np.concatenate([shared, self.table]))[len(shared) :] < len(shared)


def firsts(table: Table) -> NDArray[np.int32]:
    """For each row, the position of the first that equals it."""
    ends = table[:, 0].astype(np.int64) << 32 | table[:, 2]
    order = np.lexsort((table[:, 1], ends)).astype(np.int32)
    ends, types = ends[order], table[order, 1]
    is_new = np.ones(len(table), np.bool_)
    is_new[1:] = (ends[1:] != ends[:-1]) | (types[1:] != types[:-1])
    found = np.empty_like(order)
    found[order] = order[is_new][np.cumsum(is_new, dtype=np.int32) - 1]
    return found


def repeated(table: Table) -> Mask:
    """Which rows equal an earlier one."""
    return firsts(table) < np.arange(len(table), dtype=np.int32)


def grouped(codes: NDArray[np.integer]) -> Iterator[tuple[int, NDArray[np.int32]]]:
    """Each distinct code, in order, with the positions that hold it."""
    order = np.argsort(codes, kind="stable").astype(np.int32)
    for positions in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
        if len(positions):
            yield int(codes[positions[0]]), positions
