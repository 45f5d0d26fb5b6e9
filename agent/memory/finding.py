"""Finds the told things that a phrase means, following one fact for each possessive."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from clew.agent.memory import fitting, meanings, timing, topics
from clew.agent.memory.frames import Clause, Phrase
from clew.agent.memory.notebook import YOU, Notebook, bare, spelling
from clew.agent.memory.propositions import KIND, VALUE
from clew.graph_store.told import Thing, Told

AskGraph = Callable[[str], Sequence[str]]
NOW = Clause()
_USING = (
    *("go", "attend", "use", "ride", "drive", "play", "wear", "take", "bank", "shop", "buy", "get"),
    *("study", "work", "live", "stay", "support", "run", "manage", "join", "rent", "sit", "see"),
)
"""Verbs that make something one's own: "my gym" is the one that I go to."""
_CLOSE = 0.06
"""A fit this far below the best is not taken."""


@dataclass(frozen=True)
class Found:
    thing: Thing
    path: tuple[Told, ...] = ()
    score: float = 1.0

    def then(self, fact: Told, thing: Thing, score: float = 1.0) -> "Found":
        return Found(thing, (*self.path, fact), self.score * score)


class Finder(ABC):
    def __init__(self, notebook: Notebook, now: datetime, ask_graph: AskGraph | None = None):
        self.notebook, self.now = notebook, now
        self._ask_graph = ask_graph
        self._known: dict[int, tuple[Phrase, list[Found]]] = {}

    @abstractmethod
    def solve(self, clause: Clause) -> list[Found]:
        """What fills the gap of a question or a relative clause."""

    def things(self, phrase: Phrase) -> list[Found]:
        """What a phrase means now, with all that is told of it read into the notebook."""
        if id(phrase) not in self._known:
            found = self.things_at(phrase, NOW)
            self.notebook.read_about(each.thing for each in found)
            self._known[id(phrase)] = phrase, found
        return self._known[id(phrase)][1]

    def things_at(self, phrase: Phrase, clause: Clause) -> list[Found]:
        if phrase.thing or phrase.pronoun:
            known = phrase.thing or (YOU if phrase.pronoun == "i" else None)
            return [Found(known)] if known else []
        if phrase.clause and phrase.clause.gap and not phrase.name and not phrase.owner:
            return self.solve(phrase.clause) or self._from_graph(phrase)
        if not phrase.owner:
            return self._called(phrase.name) if phrase.name else self._described(phrase, clause)
        found = self.related(self.things(phrase.owner), phrase, clause)
        if phrase.name:
            named = [each for each in found if self.is_called(each.thing, phrase.name)]
            return named or [Found(bare(phrase.name))]
        if not found and phrase.owner.pronoun == "i":
            return [each for each in self._alike(phrase) if not self._owner_of(each.thing)]
        return found or self._from_graph(phrase)

    def related(
        self, owners: Sequence[Found], role: Phrase, clause: Clause = NOW, once: bool = True
    ) -> list[Found]:
        """Each owner's so-and-so; with `once`, by one fact each."""
        found: list[Found] = []
        for owner in owners if role.words else ():
            for steps in (self._by_noun, self._by_verb):
                taken = [each for each in steps(owner, role.words) if not each.path[-1].negated]
                if chosen := self.in_time(best(taken, across_time=True), clause, role):
                    found += chosen
                    break
        return distinct(found) if once else found

    def in_time(self, found: Sequence[Found], clause: Clause, *about: Phrase) -> list[Found]:
        past = any("past" in phrase.marks for phrase in about)
        facts = timing.wanted([each.path[-1] for each in found], clause, self.now, past)
        return [each for each in found if each.path[-1] in facts]

    def is_called(self, thing: Thing, name: str) -> bool:
        said = set(spelling(name).split())
        return any(said <= set(spelling(each).split()) for each in self.notebook.names(thing))

    def said_of(self, thing: Thing, *wanted: str) -> list[Told]:
        """The standing facts of these topics that have it as their subject."""
        facts = (f for f in self.notebook if f.topic in wanted and f.current and not f.negated)
        return [fact for fact in facts if self.notebook.same(fact.parts[0].thing, thing)]

    def kind_fit(self, words: Sequence[str], thing: Thing) -> float:
        kinds = [fact.parts[1].thing.noun for fact in self.said_of(thing, KIND, "job")]
        roles = (role for fact in self.notebook for role in fitting.roles_in(fact))
        kinds += [r.words[-1] for r in roles if r.words and self.notebook.same(r.value, thing)]
        return fitting.kind_fit(words, thing, kinds)

    def _by_noun(self, owner: Found, words: Sequence[str]) -> Iterator[Found]:
        for fact in self.notebook:
            for role in fitting.roles_in(fact):
                if self.notebook.same(role.owner, owner.thing):
                    if fit := fitting.role_fit(words, role):
                        yield owner.then(fact, role.value, fit)

    def _by_verb(self, owner: Found, words: Sequence[str]) -> Iterator[Found]:
        wording, _ = topics.of_noun(words)
        noun, asked = words[-1], fitting.modifiers(words)
        for fact in self.notebook:
            subject, *others = (part.thing for part in fact.parts)
            verb, said = fact.relation.split()[0], meanings.stems(fact.quote.split())
            if "favourit" in asked and fact.topic == "like":
                if self.notebook.same(subject, owner.thing) and fitting.resembles(words, others[0]):
                    yield owner.then(fact, others[0], 0.75)
            elif fact.nominal or not asked <= said:
                continue
            elif any(self.notebook.same(other, owner.thing) for other in others):
                converse = wording and wording.swapped and wording.topic == fact.topic
                if converse or meanings.does(noun, verb):
                    yield owner.then(fact, subject, 0.9)
            elif not self.notebook.same(subject, owner.thing):
                continue
            elif noun == "hobby" and (fact.topic == "like" or verb in ("play", "collect", "do")):
                is_pastime = fact.topic != "like" or fitting.is_pastime(others[0])
                yield from (owner.then(fact, o, 0.8) for o in others[:1] if is_pastime)
            elif verb in _USING or fact.topic in (KIND, VALUE):
                fits = (other for other in others if fitting.resembles(words, other))
                yield from (owner.then(fact, other, 0.85) for other in fits)

    def _called(self, name: str) -> list[Found]:
        things, names = self.notebook.things(), self.notebook.names
        exact = [t for t in things if spelling(name) in map(spelling, [*names(t), t.name])]
        coded = any(character.isdigit() for character in name)
        near = [t for t in things if self.is_called(t, name) and (not coded or len(name) > 2)]
        found = [Found(each, tuple(self.notebook.naming(each))) for each in exact]
        return found or [Found(each, score=0.9) for each in near] or [Found(bare(name))]

    def _described(self, phrase: Phrase, clause: Clause) -> list[Found]:
        """A phrase such as "the boiler", or a name that the tagger took for one."""
        words = " ".join(phrase.words)
        things, names = self.notebook.things(), self.notebook.names
        said = (spelling(words), spelling(phrase.text))
        exact = [t for t in things if any(spelling(n) in said for n in (*names(t), t.name))]
        if phrase.determiner and phrase.indefinite:
            return [Found(each) for each in exact]
        own = self.related([Found(YOU)], phrase, clause)
        return own + [Found(each) for each in exact] or self._alike(phrase)

    def _alike(self, phrase: Phrase) -> list[Found]:
        said = meanings.stems(phrase.words)
        return [
            Found(thing, score=0.9)
            for thing in self.notebook.things()
            if said and said <= meanings.stems([*thing.name.split(), thing.noun])
            if thing.named or meanings.same_noun(thing.noun, phrase.noun)
        ]

    def _owner_of(self, thing: Thing) -> bool:
        return any(f.nominal and f.parts[1].thing.id == thing.id for f in self.notebook)

    def _from_graph(self, phrase: Phrase) -> list[Found]:
        """The domain graph is asked only about a name, and only if the answer could lead on."""
        inner = list(phrase.walk())
        is_public = any(each.name for each in inner) and not any(each.pronoun for each in inner)
        if not self._ask_graph or not is_public or not self.notebook:
            return []
        text = f"{phrase.text} {phrase.clause.text}" if phrase.clause else phrase.text
        return [Found(bare(name), score=0.9) for name in self._ask_graph(text)]


def best(found: Sequence[Found], across_time: bool = False) -> list[Found]:
    top = max((each.score for each in found if not across_time or each.path[-1].current), default=0)
    return [each for each in found if each.score >= top - _CLOSE]


def distinct(found: Iterable[Found]) -> list[Found]:
    kept: dict[str, Found] = {}
    for each in found:
        kept.setdefault(each.thing.id, each)
    return list(kept.values())


def scaled(found: Iterable[Found], score: float) -> list[Found]:
    return [replace(each, score=each.score * score) for each in found]
