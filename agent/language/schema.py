"""The catalog as the parser sees it: a flat list of labels, patterns and properties."""

from dataclasses import dataclass
from enum import IntEnum

from clew.agent.english.words import name_words
from clew.cypher.catalog import Catalog, PropertyInfo
from clew.cypher.plan import Direction, Property

FAR = 4
"""The distance between labels that are more than three hops apart."""
_MANY = 1.15


class Sort(IntEnum):
    """What an item of the parser's input is."""

    WORD = 0
    NODE = 1
    VALUE = 2
    NUMBER_MENTION = 3
    YEAR_MENTION = 4
    DATE_MENTION = 5
    QUOTED = 6
    LABEL = 7
    ONE_TO_ONE = 8
    ONE_TO_MANY = 9
    MANY_TO_ONE = 10
    MANY_TO_MANY = 11
    NAME = 12
    TEXT = 13
    LIST = 14
    NUMBER = 15
    YEAR = 16
    DATE = 17
    BOOLEAN = 18


@dataclass(frozen=True)
class Element:
    """A label, a pattern or a property. `first` and `second` are indexes of other elements."""

    sort: Sort
    name: str
    title: str
    """Tells it from every other element, and stays the same when the graph grows."""
    first: int = -1
    """A pattern's start label, or a property's owner."""
    second: int = -1
    """A pattern's end label."""
    prop: Property | None = None

    @property
    def words(self) -> tuple[str, ...]:
        return name_words(self.name)[:6]


@dataclass(frozen=True)
class Hop:
    pattern: int
    direction: Direction
    target: int


class Schema:
    def __init__(self, catalog: Catalog) -> None:
        self.elements = [Element(Sort.LABEL, label.name, label.name) for label in catalog.labels]
        self.labels = {label.name: index for index, label in enumerate(catalog.labels)}
        self.hops: dict[int, list[Hop]] = {index: [] for index in self.labels.values()}
        self.properties: dict[int, list[int]] = {}
        for index, label in enumerate(catalog.labels):
            self._add_properties(index, label.properties, label.name_properties)
        for pattern in catalog.patterns:
            index, start, end = (
                len(self.elements),
                *map(self.labels.get, (pattern.start, pattern.end)),
            )
            if start is None or end is None:
                continue
            many_starts = pattern.count > _MANY * pattern.ends
            many_ends = pattern.count > _MANY * pattern.starts
            sort = Sort(Sort.ONE_TO_ONE + 2 * many_starts + many_ends)
            title = f"{pattern.start}-{pattern.type}->{pattern.end}"
            self.elements.append(Element(sort, pattern.type, title, start, end))
            self.hops[start].append(Hop(index, "out", end))
            self.hops[end].append(Hop(index, "in", start))
            if start == end:
                self.hops[start].append(Hop(index, "both", end))
            self._add_properties(index, pattern.properties, ())
        types = [pattern.type for pattern in catalog.patterns]
        self.is_polymorphic = len(set(types)) < len(types)
        """Whether any type joins more than one pair of labels."""
        self.distances = [self._distances_from(label) for label in self.hops]

    def _add_properties(
        self, owner: int, properties: tuple[PropertyInfo, ...], names: tuple[str, ...]
    ) -> None:
        holder = self.elements[owner]
        self.properties[owner] = []
        for info in properties:
            self.properties[owner].append(len(self.elements))
            prop = Property(info.name, info.kind, holder.sort != Sort.LABEL, info.is_list)
            sort = Sort.NAME if info.name in names else _sort_of(info)
            title = f"{holder.title}.{info.name}"
            self.elements.append(Element(sort, info.name, title, owner, prop=prop))

    def _distances_from(self, label: int) -> list[int]:
        distances = [FAR] * len(self.hops)
        reached = {label}
        for distance in range(FAR):
            for index in reached:
                distances[index] = distance
            reached = {
                h.target for i in reached for h in self.hops[i] if distances[h.target] == FAR
            }
        return distances


def _sort_of(info: PropertyInfo) -> Sort:
    if info.kind == "number":
        is_year = 1000 <= (info.low or 0) <= (info.high or 0) <= 2200
        return Sort.YEAR if is_year else Sort.NUMBER
    if info.is_list:
        return Sort.LIST
    return {"date": Sort.DATE, "boolean": Sort.BOOLEAN}.get(info.kind, Sort.TEXT)
