"""Makes up the questions at the edge of the plan language: the barest, and those just past it."""

from dataclasses import replace

from clew.cypher.plan import Match, Measure, Not, Plan, Property, Test, Within
from training.english import plural, with_auxiliary
from training.notation import OTHER
from training.phrases import Phrase, Said, Unsayable, match_of, property_of
from training.questions import Asker

ABOUT = (
    "{}", "{}", "who is {}", "what is {}", "tell me about {}", "what do you know about {}",
    "describe {}", "show me {}", "look up {}", "details of {}", "info on {}", "who was {}",
    "everything about {}", "what do we have on {}", "find {}", "summarise {}", "{} profile",
)  # fmt: skip
EVERY = (
    "{}", "all {}", "list {}", "list all {}", "list the {}", "show all the {}",
    "what {} are there", "which {} do we have", "give me a list of {}", "what are the {}",
    "names of all {}", "what {} do you know about", "which {} are in the graph",
)  # fmt: skip
SMALL_TALK = (
    "hello", "hi there", "thanks", "thank you very much", "good morning", "help", "ok", "bye",
    "what can you do", "who are you", "how are you", "tell me a joke", "what time is it", "yes",
    "what's the weather like today", "never mind", "that's wrong", "why", "write me a poem",
    "test", "what should I ask", "no", "are you sure", "try again", "how does this work",
)  # fmt: skip
FAR = (
    "directly or indirectly", "transitively", "indirectly or directly", "at any depth",
    "recursively", "even indirectly", "through any number of steps", "all the way", "at any level",
    "directly or through others", "ultimately", "including indirectly", "directly or not",
)  # fmt: skip
COMMANDS = ("delete", "remove", "rename", "add", "create", "update", "forget", "email", "call")


class Oddities(Asker):
    def forms(self, chains: bool) -> dict:
        return {
            self.about: 8, self.every: 6, self.alike: 5, self.twofold: 12, self.ordinal: 4,
            self.statistic: 1, self.small_talk: 3, self.foreign: 10,
            self.kinds: 7, self.namesakes: 4, self.closure: 12,
        }  # fmt: skip

    def about(self, label):
        named = self.named(label)
        return self.pick(ABOUT).format(named.text), Plan("list", named.match)

    def every(self, label):
        return self.pick(EVERY).format(self.noun(label, True)), Plan("list", Match(label))

    def alike(self, label):
        attribute = self.attribute(self.domain.kinds[label], "cat", "year", "number", "date")
        other = self.named(label)
        same = f"the same {self.pick(attribute.nouns)} as {other.text}"
        frames = [f.replace("{}", same) for f in attribute.wordings.get("is", ()) if "{}" in f]
        test = Test(Measure("value", (), property_of(attribute)), "=", other.match)
        said = Said((test, OTHER), [f"have {same}"], [f"with {same}", *frames])
        return self.ask_for(label, [said]), Plan("list", match_of(label, [said]))

    def twofold(self, label):
        kind, phrase = self.domain.kinds[label], self.phrase(label, self.depth(3, 1))
        first, second = (self.attribute(kind, "number", "date", "cat", "text") for _ in "12")
        if first is second:
            raise Unsayable
        both = f"{self.pick(first.nouns)} and {self.pick(second.nouns)}"
        text = self.one(f"the {both} of {phrase.text}", f"{phrase.text}'s {both}")
        columns = tuple(Measure("value", (), property_of(each)) for each in (first, second))
        return self.request(Phrase(text, phrase.match)), Plan(
            "table", phrase.match, columns=columns
        )

    def ordinal(self, label):
        said, rank = self.ranked(label)
        place, slot = self.slot(self.one("second", "second", "third", "2nd", "fifth", "4th"))
        if said.before:
            text = f"the {place} {said.before[0]} {self.noun(label)}"
        else:
            extreme = self.pick(said.after).replace("the ", f"the {place} ", 1)
            text = f"the {self.noun(label)} {extreme}"
        match = Match(label, rank=replace(rank, skip=slot))
        return self.request(Phrase(text, match), self.pronoun(label)), Plan("list", match)

    def kinds(self, label):
        style, near = self.domain.kinds[label].style, {way.target for way in self.ways[label]}
        other = self.pick([x for x, kind in self.domain.kinds.items() if kind.style == style])
        within = Within(Match(other))
        if self.chance(0.6):
            named, noun = self.named(label, bare=True), self.noun(other)
            kind = self.one(f"a {noun}", f"a {noun}", f"one of our {plural(noun)}")
            match = replace(named.match, where=(within,) * (other != label))
            return f"is {named.text} {kind}", Plan("exists", match)
        if other in (label, *near):
            raise Unsayable
        word = self.one("not", "not", "also", "")
        clause = Not(within) if word == "not" else within
        said = Said(clause, [f"be {word} {self.noun(other, True)}"])
        return self.ask_for(label, [said]), Plan("list", match_of(label, [said]))

    def namesakes(self, label):
        name, slot = self.slot(self.names(self.domain, label, self.rng))
        called = self.one("named", "called", "with the name", "whose name is", "that are called")
        text = f"{self.noun(label, True)} {called} {name}"
        match = Match(label, where=(Test(Measure("value", (), Property("name")), "=", slot),))
        if self.chance(0.4):
            return f"how many {text} are there", Plan("measure", match, Measure("count"))
        return self.request(Phrase(text, match, True)), Plan("list", match)

    def closure(self, label):
        way = self.pick([way for way in self.ways[label] if way.target == label])
        named, is_far = self.named(label), self.chance(0.8)
        tail = self.pick(FAR) if is_far else "directly"
        step = replace(way.step(named.match), hops=(1, None if is_far else 1))
        if self.chance(0.3):
            other = self.named(label)
            auxiliary, rest = with_auxiliary(self.pick(way.verbs), False, self.rng)
            words = self.one((rest, named.text, tail), (tail, rest, named.text))
            plan = Plan("exists", replace(other.match, where=(step,)))
            return " ".join((auxiliary, other.text, *words)), plan
        said = self.related(label, way, named)
        said.clause, said.before = step, []
        text = self.ask_for(label, [said])
        return f"{text}{self.one(',', '')} {tail}", Plan("list", match_of(label, [said]))

    def statistic(self, label):
        noun = self.pick(self.attribute(self.domain.kinds[label], "number").nouns)
        figure = self.one("standard deviation of the", "variance of the", "forecast for the")
        return f"what is the {{{figure}}} {noun} of {self.noun(label, True)}", None

    def small_talk(self, label):
        if self.chance(0.3):
            return f"{{{self.pick(COMMANDS)}}} {self.named(label).text}", None
        return "{" + self.pick(SMALL_TALK) + "}", None

    def foreign(self, label):
        """Asks for a property that only other domains' nodes of this sort have."""
        attribute = self.borrow(self.domain, label)
        phrase, noun = self.phrase(label, self.depth(4, 2, 1)), self.pick(attribute.nouns)
        asks = [
            "{" + ask.replace("{}", "}" + phrase.text + "{") + "}"
            for ask in attribute.wordings.get("ask", ())
            if "{}" in ask
        ]
        if asks and self.chance(0.4):
            return self.pick(asks).replace("{}", ""), None
        text = self.one(f"the {{{noun}}} of {phrase.text}", f"{phrase.text}'s {{{noun}}}")
        return self.request(replace(phrase, text=text, many=False)), None


class Measures(Asker):
    """Asks only what is most, least or more."""

    def forms(self, chains: bool) -> dict:
        return {self.superlative: 6, self.comparison: 3, self.than: 1, self.property: 1}

    def ranked(self, label: str, comparing: bool = False):
        for _ in range(4):
            said, rank = super().ranked(label, comparing)
            if said.before:
                break
        return said, rank
