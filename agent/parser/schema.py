"""The catalog as the parser sees it: a flat list of labels, patterns and properties."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from clew.agent.english.words import name_words
from clew.cypher.catalog import Catalog, LabelInfo, Pattern, PropertyInfo
from clew.cypher.describe.abbreviations import spelt_out
from clew.cypher.plan import Direction, Property

FAR = 9
"""The distance between labels that no walk joins."""
FEW_VALUES = 12
_MANY = 1.15
_NAME_WORDS, _DESCRIBING_WORDS = 6, 10


class Sort(IntEnum):
    """What an item of the parser's input is."""

    WORD = 0
    NODE = 1
    VALUE = 2
    NUMBER_MENTION = 3
    YEAR_MENTION = 4
    DATE_MENTION = 5
    QUOTED = 6
    ORDINAL = 7
    HINTED = 8
    LABEL = 9
    ONE_TO_ONE = 10
    ONE_TO_MANY = 11
    MANY_TO_ONE = 12
    MANY_TO_MANY = 13
    MUTUAL = 14
    NAME = 15
    NAME_PART = 16
    TEXT = 17
    CATEGORY = 18
    LONG_TEXT = 19
    LIST = 20
    KEY = 21
    CODE = 22
    NUMBER = 23
    YEAR = 24
    FLAG = 25
    DATE = 26
    BOOLEAN = 27
    POINT = 28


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
    info: PropertyInfo | None = None
    prop: Property | None = None
    description: str = ""

    @property
    def words(self) -> tuple[str, ...]:
        return name_words(spelt_out(self.name))[:_NAME_WORDS]

    @property
    def describing(self) -> tuple[str, ...]:
        """The owner's words for it."""
        return name_words(self.description)[:_DESCRIBING_WORDS] if self.description else ()


@dataclass(frozen=True)
class Hop:
    source: int
    pattern: int
    direction: Direction
    target: int


class Schema:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.elements = [
            Element(Sort.LABEL, each.name, each.name, description=each.description)
            for each in catalog.labels
        ]
        self.labels = {label.name: index for index, label in enumerate(catalog.labels)}
        self.hops: dict[int, list[Hop]] = {index: [] for index in self.labels.values()}
        self.properties: dict[int, list[int]] = {}
        for index, label in enumerate(catalog.labels):
            self._add_properties(index, label)
        for pattern in catalog.patterns:
            if pattern.start in self.labels and pattern.end in self.labels:
                self._add_pattern(pattern)
        types = [pattern.type for pattern in catalog.patterns]
        self.is_polymorphic = len(set(types)) < len(types)
        """Whether any type joins more than one pair of labels."""
        self.distances = [self._distances_from(label) for label in self.hops]

    @cached_property
    def titled(self) -> dict[str, int]:
        return {element.title: index for index, element in enumerate(self.elements)}

    def held(self, owner: str, name: str) -> list[int]:
        """The property of that label, or of each pattern of that type."""
        return self._held.get((owner, name), [])

    def holds(self, title: str) -> bool:
        """Whether it has that label or property, where the title may leave the owner open."""
        name = title.rpartition(".")[2]
        is_open = "None" in title.partition(".")[0] or "->" in title
        return title in self.titled or (is_open and any(name == own for _, own in self._held))

    def onward(self, hop: Hop) -> Iterator[Hop]:
        """The hops that can follow it in the same type and direction."""
        type, seen, waiting = self.elements[hop.pattern].name, {hop.target}, [hop.target]
        while waiting:
            for each in self.hops[waiting.pop()]:
                if each.direction == hop.direction and self.elements[each.pattern].name == type:
                    yield each
                    waiting += [each.target] * (each.target not in seen)
                    seen.add(each.target)

    @cached_property
    def _held(self) -> dict[tuple[str, str], list[int]]:
        found: dict[tuple[str, str], list[int]] = {}
        for index, each in enumerate(self.elements):
            if each.prop:
                found.setdefault((self.elements[each.first].name, each.name), []).append(index)
        return found

    def _add_pattern(self, pattern: Pattern) -> None:
        index, start, end = len(self.elements), self.labels[pattern.start], self.labels[pattern.end]
        many_starts = pattern.count > _MANY * pattern.ends
        many_ends = pattern.count > _MANY * pattern.starts
        sort = (
            Sort.MUTUAL if pattern.mutual else Sort(Sort.ONE_TO_ONE + 2 * many_starts + many_ends)
        )
        title = f"{pattern.start}-{pattern.type}->{pattern.end}"
        self.elements.append(
            Element(sort, pattern.type, title, start, end, description=pattern.description)
        )
        self.hops[start].append(Hop(start, index, "out", end))
        self.hops[end].append(Hop(end, index, "in", start))
        if start == end:
            self.hops[start].append(Hop(start, index, "both", end))
        self._add_properties(index, pattern)

    def _add_properties(self, index: int, owner: LabelInfo | Pattern) -> None:
        title, self.properties[index] = self.elements[index].title, []
        for info in (each for each in owner.properties if each.kind != "other"):
            self.properties[index].append(len(self.elements))
            self.elements.append(
                Element(
                    _sort_of(info, owner),
                    info.name,
                    f"{title}.{info.name}",
                    index,
                    info=info,
                    prop=info.as_property(on_edge=isinstance(owner, Pattern)),
                    description=info.description,
                )
            )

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


def _sort_of(info: PropertyInfo, owner: LabelInfo | Pattern) -> Sort:
    if isinstance(owner, LabelInfo) and info.name in owner.name_properties:
        return Sort.NAME if len(owner.name_properties) == 1 else Sort.NAME_PART
    is_category = info.kind == "text" and info.distinct <= min(FEW_VALUES, info.count - 1)
    if (info.is_code or info.identifies) and not is_category:
        return (
            Sort.KEY if isinstance(owner, LabelInfo) and info.distinct == info.count else Sort.CODE
        )
    if info.kind == "number":
        low, high = info.low or 0, info.high or 0
        if (low, high) == (0, 1) and info.distinct == 2:
            return Sort.FLAG
        return Sort.YEAR if 1000 <= low <= high <= 2200 else Sort.NUMBER
    if info.kind != "text":
        return {"date": Sort.DATE, "boolean": Sort.BOOLEAN}.get(info.kind, Sort.POINT)
    if info.is_list or info.is_long:
        return Sort.LIST if info.is_list else Sort.LONG_TEXT
    return Sort.CATEGORY if is_category else Sort.TEXT
