"""Makes up whole questions over a domain, each with its plan."""

from dataclasses import replace

from clew.cypher.plan import AnyOf, Match, Measure, Not, Plan, Step, Test
from training.conditions import Conditioner
from training.english import finite, negated, plural, reduced, with_auxiliary
from training.notation import OTHER
from training.phrases import Phrase, Said, Unsayable, match_of, property_of
from training.reading import Question

REQUESTS = (
    "list {}",
    "show me {}",
    "name {}",
    "find {}",
    "give me {}",
    "{}",
    "{}",
    "{}",
    "tell me {}",
    "I need {}",
    "I'm looking for {}",
    "can you list {}",
    "could you please find {}",
    "get {}",
)
AGGREGATES = {
    "sum": ("total", "combined", "overall"),
    "avg": ("average", "mean", "avg"),
    "max": ("highest", "maximum", "largest"),
    "min": ("lowest", "minimum", "smallest"),
}


class Asker(Conditioner):
    def forms(self, chains: bool) -> dict:
        """Each form of question with its weight. With `chains`, mostly walks of several hops."""
        return {
            self.chain: 330 if chains else 32,
            self.property: 90 if chains else 14,
            self.filtered: 11,
            self.count: 6,
            self.aggregate: 4,
            self.superlative: 6,
            self.comparison: 4,
            self.yes_or_no: 6,
            self.both: 4,
            self.edge_property: 3,
            self.table: 2,
            self.route: 1,
            self.than: 1,
        }

    def question(self, chains: bool = False) -> Question:
        forms = self.forms(chains)
        labels = [*self.domain.kinds, *(label for label, ways in self.ways.items() for _ in ways)]
        for _ in range(20):
            form = self.rng.choices([*forms], [*forms.values()])[0]
            for _ in range(8):
                try:
                    text, plan = form(self.pick(labels))
                except Unsayable:
                    continue
                text = " ".join(text.split())
                labels = tuple(pair for pair in self.labelled if f"[{pair[0].index}|" in text)
                return Question(text[0].upper() + text[1:] + self.one("?", ""), plan, labels)
        raise Unsayable

    def depth(self, *weights: int) -> int:
        return self.rng.choices(range(len(weights)), weights)[0]

    def pronoun(self, label: str) -> str:
        style = self.domain.kinds[label].style
        return {"person": "who", "org": self.one("who", "what")}.get(style, "what")

    def wh(self, label: str, many: bool) -> str:
        if self.chance(0.45 if self.domain.kinds[label].style == "person" else 0.12):
            return self.pronoun(label)
        return f"{self.one('which', 'which', 'what')} {self.noun(label, many)}"

    def request(self, phrase: Phrase, pronoun: str = "what") -> str:
        if self.chance(0.04):
            return f"what is the name of {phrase.text}"
        if self.chance(0.5):
            verb = self.one(("is", "are"), ("is", "are"), ("was", "were"))[phrase.many]
            return f"{self.one(pronoun, pronoun, 'what')} {verb} {phrase.text}"
        return self.pick(REQUESTS).format(phrase.text.removeprefix(self.one("the ", "")))

    def ask_for(self, label: str, clauses: list[Said]) -> str:
        """Asks for the nodes that meet the clauses, with the last as the main verb if it can be."""
        *others, last = clauses
        many = self.chance(0.7)
        if not last.verbs or self.chance(0.4):
            return self.request(self.modified(label, clauses, True), self.pronoun(label))
        verb = finite(self.pick(last.verbs), many, self.rng)
        if not others:
            return f"{self.wh(label, many)} {verb}"
        return f"{self.one('which', 'what')} {self.modified(label, others, many, '').text} {verb}"

    def chain(self, label):
        depth = self.depth(0, 2, 4, 5)
        form = self.rng.random()
        if form < (0.7 if self.by_role > 0.9 else 0.2):
            phrase = self.phrase(label, depth)
            return self.request(phrase, self.pronoun(label)), Plan("list", phrase.match)
        if form < 0.45:
            clauses = [self.link(label, depth)]
            return self.ask_for(label, clauses), Plan("list", match_of(label, clauses))
        way = self.way(label, depth)
        target = self.phrase(way.target, depth - 1, but=way.back)
        if depth > 1 and self.chance(0.3):
            target = self.modified(way.target, [self.link(way.target, depth - 1)], self.chance(0.7))
        match = Match(label, where=(way.step(target.match),))
        many, verb = way.many and self.chance(0.7), self.pick(way.back.verbs)
        wh = self.wh(label, many)
        if way.roles and self.chance(0.2):
            wh = f"{self.one('which', 'what')} {self.role(way, many)}"
        also = ""
        if depth == 2 and target.match.where and self.chance(0.5):
            inner = target.match.where[0]
            if isinstance(inner, Step) and inner.target.label == label:
                match = replace(match, excluding=OTHER)
                also = self.one("also ", "")
                wh = (
                    wh
                    if also
                    else self.one(
                        f"{self.pronoun(label)} else", f"which other {self.noun(label, True)}"
                    )
                )
        auxiliary, rest = with_auxiliary(verb, target.many, self.rng)
        forms = [f"{wh} {auxiliary} {target.text} {also}{rest}"] * 3
        forms.append(f"{target.text} {also}{finite(verb, target.many, self.rng)} {wh}")
        forms.append(f"{wh} {also}{finite(self.pick(way.verbs), many, self.rng)} {target.text}")
        if depth == 1 and not target.many and self.chance(0.3):
            forms.append(
                f"{target.text}, {wh} {auxiliary} {self.one('it', 'it', 'that one')} {rest}"
            )
        if way.back.roles and not also:
            role, of = (
                f"{self.one('a', 'the')} {self.role(way.back)}",
                self.one("of", "of", "for", "in", "on"),
            )
            forms.append(
                self.one(
                    f"{wh} {self.one('is', 'was')} {target.text} {role} {of}",
                    f"{target.text} is {role} {of} {wh}",
                )
            )
        if " " in rest and rest.split()[-1] in ("in", "at", "to", "for", "on", "from", "with"):
            front, preposition = rest.rsplit(" ", 1)
            forms.append(f"{preposition} {wh} {auxiliary} {target.text} {also}{front}")
            if self.domain.kinds[label].style == "place" and not match.excluding:
                forms += [f"where {auxiliary} {target.text} {front}"] * 2
        return self.pick(forms), Plan("list", match)

    def property(self, label):
        attribute = self.attribute(
            self.domain.kinds[label], "number", "year", "date", "cat", "text", "list"
        )
        phrase, noun = self.phrase(label, self.depth(4, 4, 4)), self.pick(attribute.nouns)
        plan = Plan("measure", phrase.match, Measure("value", (), property_of(attribute)))
        asks = [ask for ask in attribute.wordings.get("ask", []) if "{}" in ask]
        if asks and self.chance(0.45):
            return self.pick(asks).replace("{}", phrase.text), plan
        noun = plural(noun) if phrase.many and self.chance(0.5) else noun
        forms = [f"the {noun} {self.one('of', 'of', 'for')} {phrase.text}"] * 2
        forms += [
            f"{phrase.text}'s {noun}",
            f"{phrase.text}'s {noun}",
            f"{phrase.text} {noun}",
        ] * phrase.simple
        if self.chance(0.2):
            return self.one(
                f"what {noun} does {phrase.text} have",
                f"what {noun} is {phrase.text}",
                f"{phrase.text} has which {noun}",
            ), plan
        return self.request(Phrase(self.pick(forms), phrase.match)), plan

    def edge_property(self, label):
        way = self.pick([w for w in self.ways[label] if w.relation.attributes])
        attribute = self.attribute(way.relation)
        subject, target, noun = (
            self.named(label),
            self.named(way.target),
            self.pick(attribute.nouns),
        )
        if attribute.kind == "number" and self.chance(0.5):
            function = self.pick([*AGGREGATES])
            word, nouns = self.pick(AGGREGATES[function]), self.noun(way.target, True)
            text = self.one(
                f"the {word} {noun} {self.one('of', 'for')} {subject.text}",
                f"{subject.text}'s {word} {noun}",
                (
                    f"the {word} {noun} over the {nouns} that {subject.text} "
                    f"{finite(self.pick(way.verbs), False, self.rng)}"
                ),
            )
            measure = Measure(
                function, (way.step(Match(way.target)),), property_of(attribute, True)
            )
            return self.request(Phrase(text, subject.match)), Plan(
                "measure", subject.match, measure
            )
        auxiliary, rest = with_auxiliary(self.pick(way.verbs), False, self.rng)
        wh = "when" if attribute.kind in ("year", "date") else f"with what {noun}"
        text = self.one(
            f"{wh} {auxiliary} {subject.text} {rest} {target.text}",
            f"what is {subject.text}'s {noun} {self.one('for', 'in', 'on')} {target.text}",
            f"{noun} of {subject.text} {self.one('for', 'in', 'at')} {target.text}",
        )
        return text, Plan(
            "measure",
            subject.match,
            Measure("value", (way.step(target.match),), property_of(attribute, True)),
        )

    def conditions(self, label, *weights):
        return [self.condition(label) for _ in range(self.depth(*weights))]

    def filtered(self, label):
        clauses = self.conditions(label, 0, 5, 5, 1)
        return self.ask_for(label, clauses), Plan("list", match_of(label, clauses))

    def count(self, label):
        clauses = self.conditions(label, 1, 7, 2)
        if self.chance(0.25):
            way = self.way(label, 1)
            target = self.phrase(way.target, self.depth(3, 1))
            auxiliary, rest = with_auxiliary(self.pick(way.back.verbs), target.many, self.rng)
            text = f"how many {self.noun(label, True)} {auxiliary} {target.text} {rest}"
            if way.roles and self.chance(0.4):
                text = self.one(
                    f"how many {self.role(way, True)} does {target.text} have",
                    f"{target.text} {self.role(way)} count",
                )
            return text, Plan(
                "measure", Match(label, where=(way.step(target.match),)), Measure("count")
            )
        if clauses and clauses[-1].verbs and self.chance(0.6):
            noun = self.modified(label, clauses[:-1], True, "").text
            text = (
                f"how many {self.one('', '', 'different ')}{noun} "
                f"{finite(self.pick(clauses[-1].verbs), True, self.rng)}"
            )
        else:
            frame = self.one(
                "how many {} are there",
                "number of {}",
                "count the {}",
                "what is the total number of {}",
                "how many {}",
            )
            text = frame.format(self.modified(label, clauses, True, "").text)
        return text, Plan("measure", match_of(label, clauses), Measure("count"))

    def aggregate(self, label):
        attribute = self.attribute(self.domain.kinds[label], "number", "year", "date")
        words = (
            AGGREGATES
            if attribute.kind == "number"
            else {"min": ("earliest",), "max": ("latest",), "avg": ("average", "mean")}
        )
        function = self.pick([f for f in words if f != "avg" or attribute.kind != "date"])
        phrase = self.modified(label, self.conditions(label, 1, 6, 1), True)
        text = (
            f"the {self.pick(words[function])} {self.pick(attribute.nouns)} "
            f"{self.one('of', 'of', 'across', 'among', 'for')} {phrase.text}"
        )
        return self.request(Phrase(text, phrase.match)), Plan(
            "measure", phrase.match, Measure(function, (), property_of(attribute))
        )

    def superlative(self, label):
        clauses = self.conditions(label, 5, 4)
        said, rank = self.ranked(label)
        match = replace(match_of(label, clauses), rank=rank)
        if said.verbs and self.chance(0.45):
            wh = (
                f"which {self.modified(label, clauses, False, '').text}"
                if clauses
                else self.wh(label, False)
            )
            return f"{wh} {finite(self.pick(said.verbs), False, self.rng)}", Plan("list", match)
        number = ""
        if self.chance(0.2):
            number, slot = self.slot(self.one(3, 5, 10, "three", "five", "two"))
            number, match = (
                self.one("top ", "") + number,
                replace(match, rank=replace(rank, count=slot)),
            )
        if said.before:
            text = (
                f"{self.pick(said.before)} {self.modified(label, clauses, bool(number), '').text}"
            )
        else:
            text = self.modified(label, [*clauses, said], bool(number), "").text
        phrase = Phrase(f"the {number} {text}", match, bool(number))
        if self.chance(0.25):
            way = self.way(label, 1).back
            outer = way.back.target
            clauses = [self.related(outer, way, phrase)]
            clauses[0].before = []
            return self.ask_for(outer, clauses), Plan("list", match_of(outer, clauses))
        return self.request(phrase, self.pronoun(label)), Plan("list", match)

    def comparison(self, label):
        said, rank = self.ranked(label, comparing=True)
        one, other = self.named(label, True), self.named(label, True)
        verb, wh = (
            finite(self.pick(said.verbs), False, self.rng),
            self.one("which", self.wh(label, False)),
        )
        frames = (
            "{wh} {v}, {a} or {b}",
            "{wh} {v}: {a} or {b}",
            "between {a} and {b}, {wh} {v}",
            "{a} or {b}, {wh} {v}",
            "tell me whether {a} or {b} {v}",
            "of {a} and {b}, which one {v}",
        )
        text = self.pick(frames).format(wh=wh, v=verb, a=one.text, b=other.text)
        return text, Plan("list", Match(label, one.match.nodes + other.match.nodes, rank=rank))

    def than(self, label):
        attribute, high = (
            self.attribute(self.domain.kinds[label], "number", "year", "date"),
            self.chance(0.5),
        )
        adjective, other = self.adjective(attribute, high, False), self.named(label)
        test = Test(Measure("value", (), property_of(attribute)), ">" if high else "<", other.match)
        if self.chance(0.5):
            one = self.named(label)
            return f"is {one.text} {adjective} than {other.text}", Plan(
                "exists", replace(one.match, where=(test,))
            )
        clauses = [Said(test, [f"be {adjective} than {other.text}"])]
        return self.ask_for(label, clauses), Plan("list", match_of(label, clauses))

    def yes_or_no(self, label):
        said = self.condition(label)
        if self.chance(0.2):
            nouns = self.modified(label, [said], True, "").text
            return self.one(f"are there any {nouns}", f"do we have any {nouns}"), Plan(
                "exists", match_of(label, [said])
            )
        if self.chance(0.15):
            way = self.way(label, 1)
            said = self.related(
                label,
                way,
                Phrase(f"{self.one('a', 'any')} {self.noun(way.target)}", Match(way.target)),
            )
        subject, verb = self.named(label), self.pick(said.verbs)
        if isinstance(said.clause, tuple):
            said.clause = said.clause[0]
        auxiliary, rest = with_auxiliary(verb, False, self.rng)
        text = f"{auxiliary} {subject.text} {'ever ' * self.chance(0.1)}{rest}"
        if self.chance(0.2):
            frame = self.one(
                "is it true that", "can you confirm whether", "do you know if", "check whether"
            )
            text = f"{frame} {subject.text} {finite(verb, False, self.rng)}"
        return text, Plan("exists", replace(subject.match, where=(said.clause,)))

    def both(self, label):
        form = self.one("and", "and", "or", "but", "and verb", "or verb")
        if form.endswith("verb"):
            one, other = self.link(label, 1), self.link(label, 1)
            verbs = (finite(self.pick(s.verbs), True, self.rng) for s in (one, other))
            where = (one.clause, other.clause)
            text = f"{self.wh(label, True)} " + f" {form.split()[0]} ".join(verbs)
            return text, Plan(
                "list", Match(label, where=where if form == "and verb" else (AnyOf(where),))
            )
        way = self.way(label, 1)
        second = self.way(way.target, 1) if self.chance(0.25) else None
        one, other = (self.named((second or way).target, True) for _ in range(2))

        def clause(match):
            return way.step(Match(way.target, where=(second.step(match),)) if second else match)

        joined = {
            "and": self.one("both {} and {}", "both {} and {}", "{} as well as {}"),
            "or": self.one("{} or {}", "either {} or {}"),
            "but": self.one("{} but not {}", "{} and not {}"),
        }[form].format(one.text, other.text)
        if second:
            joined = (
                f"{self.noun(way.target, True)} that "
                f"{finite(self.pick(second.verbs), True, self.rng)} {joined}"
            )
        where = {
            "and": (clause(one.match), clause(other.match)),
            "or": (clause(replace(one.match, nodes=one.match.nodes + other.match.nodes)),),
            "but": (clause(one.match), Not(clause(other.match))),
        }[form]
        verb = f"{self.pick(way.verbs)} {joined}"
        if form == "but" and not second and self.chance(0.4):
            verb = (
                f"{self.pick(way.verbs)} {one.text} but "
                f"{negated(f'{self.pick(way.verbs)} {other.text}', True, self.rng)}"
            )
        return self.ask_for(label, [Said(None, [verb])]), Plan("list", Match(label, where=where))

    def table(self, label):
        nouns = self.noun(label, True)
        if self.chance(0.5):
            way = self.pick([w for w in self.ways[label] if w.back.many])
            counted, each = self.role(way.back, True), self.noun(label)
            steps = (way.step(Match(way.target)),)
            if self.chance(0.4):
                steps, far = self.beyond(label, way)
                counted = self.noun(far.target, True)
                if self.chance(0.6):
                    verb = reduced(self.pick(far.back.verbs))
                    text = f"{self.one('number of', 'how many')} {counted} {verb} each {each}"
                    return text, Plan("each", Match(label), Measure("count", steps))
            text = self.one(
                f"how many {counted} does each {each} have",
                f"number of {counted} per {each}",
                f"count the {counted} for every {each}",
                f"{counted} by {each}, as a count",
            )
            return text, Plan(
                "each", Match(label), Measure("count", (way.step(Match(way.target)),))
            )
        attribute = self.attribute(self.domain.kinds[label], "cat", "year")
        by, noun = property_of(attribute), self.pick(attribute.nouns)
        form = self.one("count", "keep", "aggregate")
        if form == "keep":
            keep = self.one("most", "most", "fewest")
            text = self.one(
                f"which {noun} has the {keep} {nouns}",
                f"what is the {'most' if keep == 'most' else 'least'} common {noun} among {nouns}",
            )
            return text, Plan("group", Match(label), Measure("count"), by, keep)
        if form == "count":
            text = self.one(
                f"how many {nouns} are there per {noun}",
                f"break down the {nouns} by {noun}",
                f"number of {nouns} for each {noun}",
            )
            return text, Plan("group", Match(label), Measure("count"), by)
        measured, function = (
            self.attribute(self.domain.kinds[label], "number"),
            self.pick([*AGGREGATES]),
        )
        text = (
            f"{self.pick(AGGREGATES[function])} {self.pick(measured.nouns)} "
            f"of {nouns} {self.one('by', 'per', 'for each')} {noun}"
        )
        return text, Plan("group", Match(label), Measure(function, (), property_of(measured)), by)

    def route(self, label):
        one, other = self.named(label), self.named(self.pick([*self.domain.kinds]))
        frames = {
            "path": (
                "how is {} connected to {}",
                "how are {} and {} related",
                "what links {} and {}",
                "what is the connection between {} and {}",
                "shortest path between {} and {}",
                "what does {} have to do with {}",
                "how is {} linked to {}",
            ),
            "flow": (
                "the flow from {} to {}",
                "trace the route from {} to {}",
                "how does it flow from {} to {}",
                "show the chain from {} through to {}",
            ),
        }
        kind = self.one("path", "path", "flow")
        return self.pick(frames[kind]).format(one.text, other.text), Plan(
            kind, one.match, goal=other.match
        )
