"""Makes up noun phrases over a domain, each with the match that it means."""

from dataclasses import dataclass, field, replace
from random import Random

from clew.cypher.plan import Match, Mean, Measure, Not, Property, Rank, Step, Test
from training.domains import Attribute, Domain, Relation
from training.english import finite, inflected, negated, plural, reduced
from training.notation import OTHER, PROPERTY_KINDS, Slot, flip

NUMBER_TESTS = {
    ">": ("above", "over", "more than", "greater than", "higher than", "exceeding"),
    "<": ("below", "under", "less than", "lower than", "fewer than"),
    ">=": ("at least", "no less than"),
    "<=": ("at most", "no more than", "up to"),
    "=": ("exactly", "equal to"),
}
TIME_TESTS = {
    ">": ("after", "later than"),
    "<": ("before", "earlier than", "prior to"),
    ">=": ("since", "in or after"),
    "<=": ("no later than", "in or before"),
    "=": ("in", "in", "during"),
}


class Unsayable(Exception):
    """The domain lacks what this form of question needs."""


@dataclass
class Way:
    """A relationship seen from one of its ends."""

    relation: Relation
    direction: str
    target: str
    verbs: list[str]
    roles: list[str]
    """What this end is to the other."""
    many: bool
    back: "Way" = None

    def step(self, target: Match, tests=()) -> Step:
        return Step(self.relation.names[0], self.direction, target, tests)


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


def ways_of(domain: Domain) -> dict[str, list[Way]]:
    ways = {label: [] for label in domain.kinds}
    for relation in domain.relations:
        said, mutual = relation.wordings, relation.cardinality == "sym"
        forward, backward = said.get("fwd", []), said.get("back", [])
        if not forward and not backward:
            continue
        direction = "both" if mutual else "out"
        many = [mutual or side == "n" for side in relation.cardinality[::2]]
        out = Way(
            relation,
            direction,
            relation.end,
            _both(forward, backward),
            said.get("start", []),
            many[0],
        )
        into = Way(
            relation,
            flip(direction),
            relation.start,
            _both(backward, forward),
            said.get("end", []),
            many[1],
        )
        out.back, into.back = into, out
        if out.verbs and into.verbs:
            ways[relation.start].append(out)
            ways[relation.end].append(into)
    return ways


def _both(own: list[str], inverse: list[str]) -> list[str]:
    passives = [f"be {inflected(v, 'VBN')} by" for v in inverse if " " not in v and v != "have"]
    return own + passives[:2]


def property_of(attribute: Attribute, on_edge: bool = False) -> Property:
    kind = PROPERTY_KINDS.get(attribute.kind, "text")
    return Property(attribute.names[0], kind, on_edge, attribute.kind == "list")


class Phraser:
    def __init__(self, domain: Domain, ways, names, rng: Random) -> None:
        self.domain, self.ways, self.names, self.rng = domain, ways, names, rng
        self.slots = 0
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
        """Two hops said as one, where only one route joins the two labels."""
        way = self.way(label, depth)
        second = self.way(way.target, depth)
        routes = sum(
            b.target == second.target for a in self.ways[label] for b in self.ways[a.target]
        )
        near = {label, *(w.target for w in self.ways[label])}
        if routes > 1 or second.target in near:
            raise Unsayable
        target = self.phrase(second.target, depth - 2)
        said = self.related(label, self.one(way, second), target)
        said.after.append(f"{self.one('of', 'for', 'in', 'from', 'with')} {target.text}")
        said.clause = way.step(Match(way.target, where=(second.step(target.match),)))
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
            f"{self.pick(way.verbs)} the same {self.noun(way.target, self.chance(0.4))} as {target.text}",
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

    def tested(self, owner, on_edge: bool = False) -> Said:
        """A clause that tests a property."""
        attribute = self.attribute(owner)
        noun, measure = (
            self.pick(attribute.nouns),
            Measure("value", (), property_of(attribute, on_edge)),
        )
        frames = [frame for frame in attribute.wordings.get("is", []) if "{}" in frame]
        if attribute.kind == "bool":
            test = Test(measure, "=", True)
            if self.chance(0.3) and not on_edge:
                return Said(Not(test), [f"be not {noun}"])
            return Said(test, [f"be {noun}"], before=[noun] * (" " not in noun))
        if not on_edge and self.chance(0.08):
            none = [f"with no {noun}", f"without a {noun}", f"whose {noun} is missing"]
            return Said(Not(Test(measure, "present")), [f"have no {noun}", f"lack a {noun}"], none)
        if attribute.kind in ("cat", "list"):
            text, slot = self.slot(self.pick(attribute.wordings.get("values")))
            after = [
                f"with {noun} {text}",
                f"whose {noun} is {text}",
                *(f.replace("{}", text) for f in frames * 2),
            ]
            return Said(Test(measure, "=", slot), [f"have {text} as {noun}"], after, [text])
        if attribute.kind == "text":
            word = self.pick(self.pick([*self.domain.kinds.values()]).nouns).split()[-1]
            text, slot = self.slot(word)
            text = self.one(text, text, f"'{text}'", f'"{text}"', f"the word {text}")
            verb, operator = self.one(
                *[(v, "contains") for v in ("mentions", "contains", "includes", "says")],
                ("starts with", "starts"),
                ("begins with", "starts"),
                ("ends with", "ends"),
            )
            after = [f"whose {noun} {verb} {text}"] + [f"with {text} in the {noun}"] * (
                operator == "contains"
            )
            return Said(Test(measure, operator, slot), after=after)
        tests = NUMBER_TESTS if attribute.kind == "number" else TIME_TESTS
        operator = self.rng.choices([*tests], (4, 4, 1, 1, 1 if tests is NUMBER_TESTS else 6))[0]
        text, value = self.literal(attribute.kind)
        if tests is NUMBER_TESTS and operator in "<>" and self.chance(0.1):
            text, value = self.one("average", "the average"), Mean()
        compared = f"{self.pick(tests[operator])} {text}"
        after = [
            f"with a {noun} {compared}",
            f"whose {noun} is {compared}",
            f"with {noun} {compared}",
        ]
        if tests is NUMBER_TESTS and noun.endswith("s"):
            after.append(f"with {compared} {noun}")
        for frame in frames * 3:
            frame = (
                frame.replace("in {}", "{}").replace("on {}", "{}")
                if tests is TIME_TESTS
                else frame
            )
            after.append(frame.replace("{}", compared))
        return Said(Test(measure, operator, value), [f"have a {noun} {compared}"], after)

    def literal(self, kind: str) -> tuple[str, Slot]:
        rng = self.rng
        if kind == "number":
            return self.slot(
                self.one(
                    rng.randrange(2, 100),
                    rng.randrange(1, 20) * 50,
                    "ten",
                    "five",
                    f"{rng.random() * 10:.1f}",
                )
            )
        year = rng.randrange(1900, 2026)
        if self.chance(0.12):
            text, slot = self.slot(f"{year // 10 * 10}s")
            return f"the {text}", slot
        month = self.one("January", "March", "June", "Sept", "November")
        dates = (f"{month} {year}", f"{rng.randrange(1, 28)} {month} {year}", f"{year}-04-17")
        return self.slot(self.pick(dates) if kind == "date" and self.chance(0.3) else year)

    def lacking(self, label: str) -> Said:
        way = self.way(label, 1)
        if self.chance(0.5):
            said = self.link(label, self.one(1, 1, 2))
            if isinstance(said.clause, tuple):
                raise Unsayable
            return Said(
                Not(said.clause), after=["that " + negated(self.pick(said.verbs), True, self.rng)]
            )
        noun = self.pick(way.back.roles or self.domain.kinds[way.target].nouns)
        verb = f"{self.pick(way.verbs)} any {self.noun(way.target)}"
        nobody = (
            f"that no {self.noun(way.target)} {finite(self.pick(way.back.verbs), False, self.rng)}"
        )
        after = [
            "that " + negated(verb, True, self.rng),
            f"with no {noun}",
            f"without a {noun}",
            nobody,
        ]
        return Said(Not(way.step(Match(way.target))), [f"have no {noun}"], after)

    def counted(self, label: str) -> Said:
        way = self.pick([w for w in self.ways[label] if w.back.many])
        operator, words = self.one(
            (">", "more than"), (">=", "at least"), ("<", "fewer than"), ("=", "exactly")
        )
        text, slot = self.slot(self.one(2, 3, 5, 10, "two", "three", "one"))
        test = Test(Measure("count", (way.step(Match(way.target)),)), operator, slot)
        after = [f"with {words} {text} {plural(role)}" for role in way.back.roles]
        return Said(
            test, [f"{self.pick(way.verbs)} {words} {text} {self.noun(way.target, True)}"], after
        )

    def condition(self, label: str) -> Said:
        form = self.rng.choices(
            ("link", "test", "lack", "count", "far", "edge"), (6, 6, 2, 1, 2, 1)
        )[0]
        if form in ("far", "edge"):
            way = self.way(label, 1)
            if form == "far":
                inner = [self.tested(self.domain.kinds[way.target])]
                return self.related(
                    label, way, self.modified(way.target, inner, self.chance(0.5), "a")
                )
            test, target = self.tested(way.relation, True), self.named(way.target)
            if self.chance(0.4):
                target = Phrase(f"a {self.noun(way.target)}", Match(way.target))
            verb = f"{self.pick(way.verbs)} {target.text} {self.pick(test.after)}"
            return Said(way.step(target.match, (test.clause,)), [verb])
        if form == "link":
            return self.link(label, self.one(1, 1, 1, 2))
        return (
            self.tested(self.domain.kinds[label])
            if form == "test"
            else (self.lacking if form == "lack" else self.counted)(label)
        )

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

    def ranked(self, label: str, comparing: bool = False) -> tuple[Said, Rank]:
        """A superlative, or a comparative for a choice between two."""
        high = self.chance(0.65)
        if self.chance(0.5):
            attribute = self.attribute(self.domain.kinds[label], "number", "year", "date")
            rank = Rank(Measure("value", (), property_of(attribute)), high)
            if self.chance(0.6):
                adjective = self.adjective(attribute, high, not comparing)
                return Said(
                    None, [f"be {'' if comparing else 'the '}{adjective}"], before=[adjective]
                ), rank
            if attribute.kind == "number":
                words = ("high", "larg", "great", "bigg") if high else ("low", "small")
            else:
                words = ("lat",) if high else ("earli",)
            extreme = (
                f"the {self.pick(words)}{'er' if comparing else 'est'} {self.pick(attribute.nouns)}"
            )
            return Said(None, [f"have {extreme}"], [f"with {extreme}"]), rank
        way = self.pick([w for w in self.ways[label] if w.back.many])
        steps = (way.step(Match(way.target)),)
        if self.chance(0.3):
            on_edge = bool(way.relation.attributes) and self.chance(0.7)
            attribute = self.attribute(
                way.relation if on_edge else self.domain.kinds[way.target], "number"
            )
            function, word = self.one(
                ("sum", "total"), ("avg", "average"), ("sum", "combined"), ("avg", "mean")
            )
            across = "" if on_edge else f" across its {self.role(way.back, True)}"
            extreme = f"the {'high' if high else 'low'}{'er' if comparing else 'est'} {word} {self.pick(attribute.nouns)}{across}"
            rank = Rank(Measure(function, steps, property_of(attribute, on_edge)), high)
            return Said(None, [f"have {extreme}"], [f"with {extreme}"]), rank
        amounts = {
            (True, False): ("the most", "the most", "the largest number of"),
            (False, False): ("the fewest", "the least", "the smallest number of"),
            (True, True): ("more", "more", "the greater number of"),
            (False, True): ("fewer", "less"),
        }
        amount = self.pick(amounts[high, comparing])
        verbs = [f"{self.pick(way.verbs)} {amount} {self.noun(way.target, True)}"]
        roles = [f"{amount} {plural(role)}" for role in way.back.roles[:1]]
        said = Said(None, verbs + [f"have {r}" for r in roles], [f"with {r}" for r in roles])
        return said, Rank(Measure("count", steps), high)


def match_of(label: str, clauses: list[Said]) -> Match:
    match = Match(label)
    for said in clauses:
        if isinstance(said.clause, tuple):
            match = replace(match, where=(*match.where, said.clause[0]), excluding=OTHER)
        elif said.clause is not None:
            match = replace(match, where=(*match.where, said.clause))
    return match
