"""The made-up schemas of the corpus, with their wordings. `corpus/README.md` gives the format."""

from dataclasses import dataclass, field

KINDS = {"number", "year", "date", "bool", "cat", "text", "list"}
STYLES = {"person", "org", "place", "title", "term", "code", "number"}
CARDINALITIES = {"1-1", "1-n", "n-1", "n-n", "sym"}


class CorpusError(ValueError):
    """A line of the corpus is wrong."""


@dataclass
class Attribute:
    names: list[str]
    kind: str
    nouns: list[str]
    wordings: dict[str, list[str]] = field(default_factory=dict)


@dataclass
class Kind:
    names: list[str]
    style: str
    nouns: list[str]
    attributes: dict[str, Attribute] = field(default_factory=dict)


@dataclass
class Relation:
    start: str
    names: list[str]
    end: str
    cardinality: str
    wordings: dict[str, list[str]]
    attributes: dict[str, Attribute] = field(default_factory=dict)


@dataclass
class Domain:
    name: str
    kinds: dict[str, Kind] = field(default_factory=dict)
    relations: list[Relation] = field(default_factory=list)
    questions: list = field(default_factory=list)

    def relation(self, label: str, type_: str, direction: str, target: str) -> Relation:
        ends = (target, label) if direction == "in" else (label, target)
        for relation in self.relations:
            if relation.names[0] == type_ and (relation.start, relation.end) == ends:
                return relation
        raise CorpusError(f"no relationship {ends[0]} {type_} {ends[1]}")

    def add(self, line: str, owner: Kind | Relation | None) -> Kind | Relation:
        """Take in one schema line, and return what the next property line would belong to."""
        head, *rest = (part.strip() for part in line.split(";"))
        words = head.split()
        if line.startswith("N "):
            _expect(
                len(words) == 2 and len(rest) >= 2 and rest[0] in STYLES, "N names; style; nouns"
            )
            names = words[1].split("|")
            self.kinds[names[0]] = Kind(names, rest[0], _items(rest[1]))
            return self.kinds[names[0]]
        if line.startswith("R "):
            _expect(len(words) == 5 and words[4] in CARDINALITIES, "R start names end cardinality")
            _expect(not words[2].startswith("~"), "a first name without ~")
            relation = Relation(words[1], words[2].split("|"), words[3], words[4], _wordings(rest))
            self.relations.append(relation)
            return relation
        _expect(owner is not None and len(words) == 2 and words[1] in KINDS, "names kind; nouns")
        names = words[0].split("|")
        nouns = _items(rest[0]) if rest and "=" not in rest[0] else []
        owner.attributes[names[0]] = Attribute(names, words[1], nouns, _wordings(rest))
        return owner


def _expect(holds: bool, form: str) -> None:
    if not holds:
        raise CorpusError(f"expected: {form}")


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _wordings(parts: list[str]) -> dict[str, list[str]]:
    pairs = (part.split("=", 1) for part in parts if "=" in part)
    return {key.strip(): _items(value) for key, value in pairs if _items(value)}
