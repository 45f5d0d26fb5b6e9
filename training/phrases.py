"""Makes up noun phrases over a domain, each with the match that it means."""

from dataclasses import dataclass, field, replace
from random import Random

from clew.cypher.plan import Match, Property
from training.domains import Attribute, Domain
from training.english import finite, plural, reduced
from training.notation import OTHER, PROPERTY_KINDS, Slot
from training.ways import Way


class Unsayable(Exception):
    """The domain lacks what this form of question needs."""


@dataclass
class Phrase:
    text: str
    match: Match
    many: bool = False
    simple: bool = False
    """Short enough to take 's."""


@dataclass
class Said:
    """A clause, with the ways to say it: as a verb phrase, after a noun, or before one."""

    clause: object
    verbs: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)


def property_of(attribute: Attribute, on_edge: bool = False) -> Property:
    kind = PROPERTY_KINDS.get(attribute.kind, "text")
    return Property(attribute.names[0], kind, on_edge, attribute.kind == "list")


class Phraser:
    def __init__(self, domain: Domain, ways, names, borrow, rng: Random) -> None:
        """`names` gives a name for a node, and `borrow` a property that its label lacks."""
        self.domain, self.ways, self.rng = domain, ways, rng
        self.names, self.borrow = names, borrow
        self.slots = 0
        self.labelled: list[tuple[Slot, str]] = []
        self.by_role = rng.choice((0.25, 0.55, 0.55, 0.97))
        """How often this speaker says "the maker of X" rather than "the firm that makes X"."""
        self.doubling_back = rng.choice((0.2, 1.0))

    def pick(self, options):
        if not options:
            raise Unsayable
        return self.rng.choice(options)

    def one(self, *options):
        return self.rng.choice(options)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def slot(self, text) -> tuple[str, Slot]:
        self.slots += 1
        return f"[{self.slots - 1}|{text}]", Slot(self.slots - 1)

    def noun(self, label: str, many: bool = False) -> str:
        noun = self.pick(self.domain.kinds[label].nouns)
        return plural(noun) if many else noun

    def role(self, way: Way, many: bool = False) -> str:
        role = self.pick(way.roles)
        return plural(role) if many else role

    def attribute(self, owner, *kinds: str) -> Attribute:
        held = owner.attributes.values()
        return self.pick([a for a in held if a.nouns and (not kinds or a.kind in kinds)])

    def adjective(self, attribute: Attribute, high: bool, superlative: bool) -> str:
        pairs = [p.split("/") for p in attribute.wordings.get("high" if high else "low", [])]
        return self.pick([pair[superlative] for pair in pairs if len(pair) == 2])

    def named(self, label: str, bare: bool = False) -> Phrase:
        text, slot = self.slot(self.names(self.domain, label, self.rng))
        self.labelled.append((slot, label))
        if self.domain.kinds[label].style in ("number", "code") and self.chance(0.8):
            text = f"{self.noun(label)} {text}"
        elif not bare and self.chance(0.18):
            noun = self.noun(label)
            text = self.one(f"the {noun} {text}", f"{noun} {text}", f"the {text} {noun}")
        return Phrase(text, Match(label, (slot,)), simple=True)

    def phrase(
        self, label: str, depth: int, many: bool | None = None, but: Way | None = None
    ) -> Phrase:
        """A phrase for nodes `depth` hops from a named one."""
        if depth == 0:
            return self.named(label)
        if depth >= 2 and self.by_role < 0.9 and self.chance(0.15):
            return self.sharing(label, depth)
        way = self.way(label, depth, but)
        many = (way.many and self.chance(0.7)) if many is None else many
        target = self.phrase(way.target, depth - 1, but=way.back)
        match = Match(label, where=(way.step(target.match),))
        if way.roles and self.chance(self.by_role):
            role = self.role(way, many)
            if target.simple and self.chance(0.55):
                return Phrase(f"{target.text}'s {role}", match, many, simple=True)
            if depth == 1 and self.chance(0.15):
                return Phrase(f"{self.one('the ', '')}{target.text} {role}", match, many)
            return Phrase(
                f"the {role} {self.one('of', 'of', 'of', 'for')} {target.text}", match, many
            )
        return self.modified(label, [self.related(label, way, target)], many)

    def way(self, label: str, depth: int, but: Way | None = None) -> Way:
        ways = [w for w in self.ways[label] if w is not but or self.chance(self.doubling_back)]
        ways = [w for w in ways if depth < 2 or len(self.ways[w.target]) > 1 or self.chance(0.3)]
        return self.pick(ways)

    def related(self, label: str, way: Way, target: Phrase) -> Said:
        said = Said(way.step(target.match), [f"{self.pick(way.verbs)} {target.text}"])
        inverse = finite(self.pick(way.back.verbs), target.many, self.rng)
        said.after.append(f"{self.one('that ', '', 'which ')}{target.text} {inverse}")
        if way.roles and self.chance(0.25):
            article = self.one("a", "the")
            said.verbs = [
                f"be {article} {self.role(way)} {self.one('of', 'of', 'for', 'on')} {target.text}"
            ]
        if way.back.roles and self.chance(0.3):
            role = self.role(way.back)
            said.after = [
                self.one(f"whose {role} is {target.text}", f"with {target.text} as {role}")
            ]
        if sum(w.target == way.target for w in self.ways[label]) == 1 and label != way.target:
            said.after.append(
                f"{self.one('of', 'for', 'in', 'from', 'with', 'on', 'at')} {target.text}"
            )
            if target.match.nodes and self.chance(0.5):
                said.before.append(target.text[target.text.index("[") : target.text.index("]") + 1])
        return said

    def link(self, label: str, depth: int) -> Said:
        """A clause that reaches a named node in `depth` hops."""
        if depth >= 2 and self.chance(0.5):
            return self.one(self.whose, self.skipping, self.skipping, self.shares)(label, depth)
        way = self.way(label, depth)
        return self.related(label, way, self.phrase(way.target, depth - 1, but=way.back))

    def whose(self, label: str, depth: int) -> Said:
        way = self.way(label, depth)
        inner = self.link(way.target, depth - 1)
        many = way.back.many and self.chance(0.6)
        verb = finite(self.pick(inner.verbs), many, self.rng)
        clause = way.step(Match(way.target, where=(inner.clause,)))
        return Said(clause, after=[f"whose {self.role(way.back, many)} {verb}"])

    def skipping(self, label: str, depth: int) -> Said:
        """Two hops said as one."""
        way = self.way(label, depth)
        second = self.way(way.target, depth)
        routes = sum(
            b.target == second.target for a in self.ways[label] for b in self.ways[a.target]
        )
        near = {label, *(w.target for w in self.ways[label])}
        onward = sum(w.target == second.target for w in self.ways[way.target])
        if onward > 1 or second.target in near:
            raise Unsayable
        target = self.phrase(second.target, depth - 2)
        clause = way.step(Match(way.target, where=(second.step(target.match),)))
        if routes > 1:
            # "Born in Chile", where one is born in a town: the verb tells the routes apart.
            if second.back.many or self.domain.kinds[second.target].style not in (
                "place",
                "term",
                "org",
            ):
                raise Unsayable
            return Said(clause, [f"{self.pick(way.verbs)} {target.text}"])
        said = self.related(label, self.one(way, second), target)
        said.after.append(f"{self.one('of', 'for', 'in', 'from', 'with')} {target.text}")
        said.clause = clause
        return said

    def shares(self, label: str, depth: int) -> Said:
        way = self.pick([w for w in self.ways[label] if w.many])
        target = self.phrase(label, depth - 2)
        shared = self.pick(way.back.roles or self.domain.kinds[way.target].nouns)
        common = self.one(f"a {shared}", plural(shared))
        verbs = [
            f"share {common} with {target.text}",
            f"have the same {shared} as {target.text}",
            f"have {common} in common with {target.text}",
            (
                f"{self.pick(way.verbs)} the same "
                f"{self.noun(way.target, self.chance(0.4))} as {target.text}"
            ),
        ]
        after = [f"with the same {shared} as {target.text}"]
        also = f"also {finite(self.pick(way.back.verbs), False, self.rng)} {target.text}"
        after.append(f"whose {shared} {also}")
        clause = way.step(Match(way.target, where=(way.back.step(target.match),)))
        return Said((clause, OTHER), verbs, after)

    def sharing(self, label: str, depth: int) -> Phrase:
        if depth == 2 and self.chance(0.3):
            way = self.pick([w for w in self.ways[label] if w.many and w.target != label])
            target, role = self.named(label), self.one("co-", "fellow ") + self.role(way, True)
            clause = way.step(Match(way.target, where=(way.back.step(target.match),)))
            text = self.one(f"{target.text}'s {role}", f"the {role} of {target.text}")
            return Phrase(text, Match(label, where=(clause,), excluding=OTHER), True)
        return self.modified(label, [self.shares(label, depth)], True)

    def modified(self, label: str, clauses: list[Said], many: bool, article: str = "the") -> Phrase:
        """The label's noun with each clause said before or after it."""
        person = self.domain.kinds[label].style == "person"
        text, joiner = self.noun(label, many), ""
        for said in clauses:
            if said.before and self.chance(0.35):
                text = f"{self.pick(said.before)} {text}"
                continue
            that = self.one("who", "that") if person else self.one("that", "that", "which")
            forms = [[f"{that} {finite(v, many, self.rng)}", reduced(v)] for v in said.verbs]
            options = self.pick([o for o in (sum(forms, []), said.after) if o])  # noqa: RUF017
            text, joiner = f"{text} {joiner}{self.pick(options)}", self.one("and ", "")
        article = self.one("the", "") if many and article else article
        return Phrase(f"{article} {text}".strip(), match_of(label, clauses), many)


def match_of(label: str, clauses: list[Said]) -> Match:
    match = Match(label)
    for said in clauses:
        if isinstance(said.clause, tuple):
            match = replace(match, where=(*match.where, said.clause[0]), excluding=OTHER)
        elif said.clause is not None:
            match = replace(match, where=(*match.where, said.clause))
    return match
