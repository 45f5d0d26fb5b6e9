"""Makes up the conditions and superlatives of a question, each with its clause."""

from clew.cypher.plan import Match, Mean, Measure, Not, Rank, Step, Test
from training.english import finite, negated, plural
from training.notation import Slot
from training.phrases import Phrase, Phraser, Said, Unsayable, property_of
from training.ways import Way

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


class Conditioner(Phraser):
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
            return self.link(label, self.one(1, 1, 2))
        return (
            self.tested(self.domain.kinds[label])
            if form == "test"
            else (self.lacking if form == "lack" else self.counted)(label)
        )

    def beyond(self, label: str, way: Way) -> tuple[tuple[Step, Step], Way]:
        """Two steps to a label that is not next to this one, and the second's way."""
        near = {label, *(w.target for w in self.ways[label])}
        if sum(w.target == way.target for w in self.ways[label]) > 1:
            raise Unsayable
        far = self.pick([w for w in self.ways[way.target] if w.target not in near])
        return (way.step(Match(way.target)), far.step(Match(far.target))), far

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
            extreme = (
                f"the {'high' if high else 'low'}{'er' if comparing else 'est'} "
                f"{word} {self.pick(attribute.nouns)}{across}"
            )
            rank = Rank(Measure(function, steps, property_of(attribute, on_edge)), high)
            return Said(None, [f"have {extreme}"], [f"with {extreme}"]), rank
        amounts = {
            (True, False): ("the most", "the most", "the largest number of"),
            (False, False): ("the fewest", "the least", "the smallest number of"),
            (True, True): ("more", "more", "the greater number of"),
            (False, True): ("fewer", "less"),
        }
        amount = self.pick(amounts[high, comparing])
        if self.chance(0.2):
            steps, far = self.beyond(label, way)
            counted = f"{amount} {self.noun(far.target, True)}"
            verbs = [f"{self.pick(far.verbs)} {counted}", f"have {counted}"]
            return Said(None, verbs, [f"with {counted}"]), Rank(Measure("count", steps), high)
        verbs = [f"{self.pick(way.verbs)} {amount} {self.noun(way.target, True)}"]
        roles = [f"{amount} {plural(role)}" for role in way.back.roles[:1]]
        said = Said(None, verbs + [f"have {r}" for r in roles], [f"with {r}" for r in roles])
        return said, Rank(Measure("count", steps), high)
