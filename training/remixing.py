"""Makes new domains from parts of the corpus's, with many relationships between few labels.

There the labels cannot tell which relationship is meant, so only words and their order can.
"""

from collections import defaultdict
from dataclasses import replace
from random import Random

from clew.agent.english.words import FUNCTION_WORDS, name_words, stem
from clew.agent.parser.lexicon import lexicon
from training.domains import Attribute, Domain, Kind
from training.phrases import Unsayable
from training.reading import CORPUS, read_file
from training.reifying import ORDERED

MAIN_STYLES = (
    ("person",),
    ("person",),
    ("person", "title"),
    ("person", "title"),
    ("person", "title"),
    ("person", "org"),
    ("org", "title"),
    ("person", "place"),
    ("org", "code"),
    ("person", "number"),
)


def stems_of(wordings) -> frozenset[str]:
    words = (word for wording in wordings for word in name_words(wording))
    return frozenset(stem(word) for word in words if word not in FUNCTION_WORDS)


def is_unlike(name: str, said: list[str]) -> bool:
    own = [word for word in name_words(name) if word not in FUNCTION_WORDS]
    near = lexicon().vectors(own) @ lexicon().vectors(said).T
    return not (near > 0.55).any() and not {*map(stem, own)} & {*map(stem, said)}


class Remixer:
    def __init__(self, domains: list[Domain], rng: Random) -> None:
        self.rng = rng
        [self.everyday], _ = read_file(CORPUS / "everyday.txt")
        self.relations, self.attributes, self.kinds = (defaultdict(list) for _ in range(3))
        for domain in domains:
            for kind in domain.kinds.values():
                self.kinds[kind.style].append(kind)
                for attribute in kind.attributes.values():
                    self.attributes[kind.style].append(
                        (attribute, stems_of(attribute.names + attribute.nouns))
                    )
            for relation in domain.relations:
                said = [w for wordings in relation.wordings.values() for w in wordings]
                start, end = domain.kinds[relation.start], domain.kinds[relation.end]
                if end.style not in ("term", "place") or start.style == end.style:
                    self.relations[start.style, end.style].append(
                        (relation, None, stems_of(relation.names + said))
                    )
                if end.style in ("term", "place", "org"):
                    self.relations[start.style].append(
                        (relation, end, stems_of(relation.names + said + end.nouns))
                    )

    def with_everyday(self, domain: Domain) -> Domain:
        """The domain with one everyday measure for each label, in place of its numbers and dates.

        "Oldest" is the highest age but the lowest date of birth, which takes many examples to see.
        """
        kinds = {}
        for label, kind in domain.kinds.items():
            pool = self.everyday.kinds["Person" if kind.style == "person" else "Thing"]
            chosen = self.rng.choice([*pool.attributes.values()][: self.rng.choice((3, 99))])
            kept = {n: a for n, a in kind.attributes.items() if a.kind not in ORDERED}
            kinds[label] = replace(kind, attributes=kept | {chosen.names[0]: chosen})
        return replace(domain, kinds=kinds)

    def borrow(self, domain: Domain, label: str) -> Attribute:
        """Another domain's property that is unlike anything in this one."""
        attribute, _ = self.rng.choice(self.attributes[domain.kinds[label].style])
        owners = [*domain.kinds.values(), *domain.relations]
        own = [w for k in domain.kinds.values() for w in k.nouns]
        own += [w for r in domain.relations for said in r.wordings.values() for w in said]
        own += [w for o in owners for a in o.attributes.values() for w in a.names + a.nouns]
        said = [word for wording in own for word in name_words(wording)]
        if attribute.kind == "bool" or not all(is_unlike(n, said) for n in attribute.nouns):
            raise Unsayable
        return attribute

    def domain(self) -> Domain:
        rng, domain, taken = self.rng, Domain("remix"), set()
        styles = rng.choice(MAIN_STYLES)
        for style in styles:
            kind = (
                Kind(["Person"], style, ["person"])
                if style == "person"
                else rng.choice(self.kinds[style])
            )
            domain.kinds[style] = replace(kind, attributes={})
        joining = [
            e for a in styles for b in styles if a != b or len(styles) == 1 for e in [(a, b)]
        ]
        for _ in range(rng.randint(4, 8)):
            ends = rng.choice(joining)
            if self.relations[ends]:
                relation, _, stems = rng.choice(self.relations[ends])
                if len(stems & taken) <= len(stems) // 8 and all(
                    r.names[0] != relation.names[0] for r in domain.relations
                ):
                    taken |= stems
                    domain.relations.append(
                        replace(relation, start=ends[0], end=ends[1], attributes={})
                    )
        for _ in range(rng.randint(3, 8)):
            style = rng.choice((styles[-1], *styles))
            if rng.random() < 0.5:
                attribute, stems = rng.choice(self.attributes[style])
                if not stems & taken:
                    domain.kinds[style].attributes[attribute.names[0]] = attribute
            else:
                relation, end, stems = rng.choice(self.relations[style])
                if not stems & taken and end.names[0] not in domain.kinds:
                    domain.kinds[end.names[0]] = replace(end, attributes={})
                    domain.relations.append(
                        replace(relation, start=style, end=end.names[0], attributes={})
                    )
            taken |= stems
        return domain
