"""Makes up the questions at the edge of the plan language: the barest, and those just past it."""

import re
from dataclasses import replace

from clew.cypher.plan import Match, Measure, Plan, Test
from training.english import with_auxiliary
from training.notation import OTHER
from training.phrases import Phrase, Said, match_of, property_of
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
COMMANDS = ("delete", "remove", "rename", "add", "create", "update", "forget", "email", "call")


class Oddities(Asker):
    """Angle quotes mark a second thing asked for, which the plan leaves out."""

    def forms(self, chains: bool) -> dict:
        return {
            self.about: 8, self.every: 6, self.alike: 5, self.twofold: 12, self.ordinal: 4,
            self.arithmetic: 4, self.small_talk: 2, self.foreign: 14,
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
        if self.chance(0.5):
            kind, phrase = self.domain.kinds[label], self.phrase(label, self.depth(3, 1))
            first, second = (self.attribute(kind, "number", "date", "cat", "text") for _ in "12")
            both = f"{self.pick(first.nouns)} «and {self.pick(second.nouns)}»"
            text = self.one(f"the {both} of {phrase.text}", f"{phrase.text}'s {both}")
            plan = Plan("measure", phrase.match, Measure("value", (), property_of(first)))
            return self.request(Phrase(text, phrase.match)), plan
        text, plan = self.one(self.chain, self.property, self.superlative)(label)
        way = self.way(plan.subject.label, 1)
        auxiliary, rest = with_auxiliary(self.pick(way.verbs), True, self.rng)
        seconds = (
            self.one("when", "where", "why", "how many", "in which year"),
            f"{self.wh(way.target, True)} {auxiliary} they {rest}",
            f"what is their {self.role(way.back)}",
            self.chain(label)[0].replace("[", "<").replace("]", ">"),
        )
        second = re.sub(r"<\d+\||>", "", self.pick(seconds))
        if text.startswith(("when ", "where ")) and self.chance(0.7):
            first, rest = text.split(" ", 1)
            return f"{first} «and {'where' if first == 'when' else 'when'}» {rest}", plan
        return f"{text}{self.one('', ',', '?')} «and {second}»", plan

    def ordinal(self, label):
        said, _ = self.ranked(label)
        place = "{" + self.one("second", "third", "2nd", "fifth", "next") + "}"
        if said.before:
            text = f"the {place} {said.before[0]} {self.noun(label)}"
        else:
            extreme = self.pick(said.after).replace("the ", f"the {place} ", 1)
            text = f"the {self.noun(label)} {extreme}"
        return self.request(Phrase(text, Match(label)), self.pronoun(label)), None

    def arithmetic(self, label):
        noun = self.pick(self.attribute(self.domain.kinds[label], "number").nouns)
        nouns, (one, other) = self.noun(label, True), (self.named(label).text for _ in "12")
        figure = self.one("median", "standard deviation of the", "variance of the", "trend in")
        gap = self.one("difference in", "ratio of")
        frames = (
            f"what is the {{{figure}}} {noun} of {nouns}",
            f"what is the {{{gap}}} {noun} between {one} and {other}",
            f"what {{{self.one('percentage', 'share', 'fraction')}}} of {nouns} have a {noun}",
        )
        return self.pick(frames), None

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
