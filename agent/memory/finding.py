"""Finds the told things that a phrase means, following one fact for each possessive."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from clew.agent.english import taxonomy
from clew.agent.language.kinship import STEPS
from clew.agent.memory import fitting, meanings, timing, topics
from clew.agent.memory.frames import Clause, Phrase
from clew.agent.memory.notebook import YOU, Notebook, bare, cues_for, spelling
from clew.agent.memory.propositions import KIND, VALUE
from clew.graph_store.told import Thing, Told

AskGraph = Callable[[str], Sequence[str]]
NOW = Clause()
USING = (
    *("go", "attend", "use", "ride", "drive", "play", "wear", "take", "bank", "shop", "buy", "get"),
    *("study", "work", "live", "stay", "support", "run", "manage", "join", "rent", "sit", "see"),
    *("speak", "be", "move", "graduate"),
)
"""Verbs that make something one's own: "my gym" is the one that I go to."""
_USED_FOR = (("ride", "bike"), ("ride", "bicycle"), ("ride", "motorbike"))
_CLOSE = 0.06
"""A fit this far below the best is not taken."""
_ENCLOSURES = 3
"""How many told steps lead from a room to its building, its town and its country."""


@dataclass(frozen=True)
class Found:
    thing: Thing
    path: tuple[Told, ...] = ()
    score: float = 1.0

    def then(self, fact: Told, thing: Thing | None = None, score: float = 1.0) -> "Found":
        """By default, to the fact's value."""
        return Found(thing or fact.parts[1].thing, (*self.path, fact), self.score * score)


def noun(*words: str) -> Phrase:
    return Phrase(" ".join(words), words=words)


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
            self._known[id(phrase)] = phrase, self.things_at(phrase, NOW)
        return self._known[id(phrase)][1]

    def things_at(self, phrase: Phrase, clause: Clause) -> list[Found]:
        """What it means at the time of a clause."""
        found = self._meant(phrase, clause)
        self.notebook.read_about(each.thing for each in found)
        return found

    def related(
        self, owners: Sequence[Found], role: Phrase, clause: Clause = NOW, once: bool = True
    ) -> list[Found]:
        """Each owner's so-and-so; with `once`, by one fact each."""
        found: list[Found] = []
        for owner in owners if role.words else ():
            for steps in (self._by_noun, self._by_verb, self._by_kinship):
                taken = [each for each in steps(owner, role.words) if not each.path[-1].negated]
                if chosen := best(self.in_time(taken, clause, role)):
                    found += chosen
                    break
        return distinct(found) if once else found

    def in_time(self, found: Sequence[Found], clause: Clause, *about: Phrase) -> list[Found]:
        past = any("past" in phrase.marks for phrase in about)
        facts = timing.wanted([each.path[-1] for each in found], clause, self.now, past)
        ids = {fact.id for fact in facts}
        return [each for each in found if each.path[-1].id in ids]

    def of_kind(self, found: Sequence[Found], gap: Phrase) -> list[Found]:
        """Those of the kind that is asked for; for a place, the one around it that is."""
        if not gap.words or gap.gap in ("when", "long"):
            return list(found)
        if gap.owner:  # "which of my sisters"
            among = self.things_at(replace(gap, gap=""), NOW)
            return [f for f in found if any(self.notebook.same(f.thing, a.thing) for a in among)]
        if taxonomy.is_a(gap.noun, "location", "building", senses=2):
            found = [self._enclosing(each, gap) for each in found]
        fits = [(each.thing, self.kind_fit(gap.words, each.thing)) for each in found]
        sure = [thing for thing, fit in fits if fit == 1 and meanings.is_being(gap.noun)]
        kept = sure or fitting.best_fitting(gap.words, fits)
        return [each for each in found if each.thing in kept]

    def kind_fit(self, words: Sequence[str], thing: Thing) -> float:
        kinds = [fact.parts[1].thing.noun for fact in self.said_of(thing, KIND, "job")]
        kinds += [f.relation.split()[-1] for f in self.links_to(thing)]
        return fitting.kind_fit(words, thing, kinds)

    def is_called(self, thing: Thing, name: str) -> bool:
        said = set(spelling(name).split())
        return any(said <= set(spelling(each).split()) for each in self.notebook.names(thing))

    def facts_of(self, thing: Thing) -> list[Told]:
        """Those that have it as their subject, denials aside."""
        facts = (fact for fact in self.notebook if not fact.negated and fact.confidence)
        return [fact for fact in facts if self.notebook.same(fact.parts[0].thing, thing)]

    def said_of(self, thing: Thing, *wanted: str) -> list[Told]:
        """The standing facts of these topics."""
        return [f for f in self.facts_of(thing) if f.topic in wanted and f.current and f.parts[1:]]

    def links_to(self, thing: Thing) -> list[Told]:
        """The standing facts that make it someone's so-and-so."""
        facts = (f for f in self.notebook if f.nominal and f.current and not f.negated)
        return [
            f for f in facts if f.topic != "name" and self.notebook.same(f.parts[1].thing, thing)
        ]

    def _meant(self, phrase: Phrase, clause: Clause) -> list[Found]:
        if phrase.thing or phrase.pronoun:
            known = phrase.thing or (YOU if phrase.pronoun == "i" else None)
            return [Found(known)] if known else []
        if phrase.clause and phrase.clause.gap and not phrase.name and not phrase.owner:
            return self.solve(phrase.clause) or self._from_graph(phrase)
        if not phrase.owner:
            return self._called(phrase) if phrase.name else self._described(phrase, clause)
        found = self.related(self.things(phrase.owner), phrase, clause)
        if phrase.name:
            named = [each for each in found if self.is_called(each.thing, phrase.name)]
            return named or [Found(bare(phrase.name))]
        if not found and phrase.owner.pronoun == "i":
            return [each for each in self._alike(phrase) if self._may_be_mine(each.thing)]
        return found or self._from_graph(phrase)

    def _by_noun(self, owner: Found, words: Sequence[str]) -> Iterator[Found]:
        for fact in self.notebook:
            for role in fitting.roles_in(fact):
                is_theirs = self.notebook.same(role.owner, owner.thing)
                if is_theirs and (fit := fitting.role_fit(words, role)):
                    yield owner.then(fact, role.value, fit)

    def _by_verb(self, owner: Found, words: Sequence[str]) -> Iterator[Found]:
        wording, _ = topics.of_noun(words)
        asked, same = fitting.modifiers(words), self.notebook.same
        for fact in self.notebook:
            subject, *others = (part.thing for part in fact.parts if part.role != "when")
            verb = fact.relation.split()[0]
            liked = fact.topic == "like" and asked >= fitting.FAVOURITE
            if fact.nominal or not (liked or asked <= meanings.stems(fact.quote.split())):
                continue
            if any(same(other, owner.thing) for other in others):
                is_converse = wording and wording.swapped and wording.topic == fact.topic
                if is_converse or meanings.does(words[-1], verb):
                    yield owner.then(fact, subject, 0.9)
            elif same(subject, owner.thing):
                own = (each for each in others if _is_own(words, each, fact, liked))
                yield from (owner.then(fact, each, 0.75 if liked else 0.85) for each in own)

    def _by_kinship(self, owner: Found, words: Sequence[str]) -> Iterator[Found]:
        wording, before = topics.of_noun(words)
        for chain in () if before else STEPS.get(wording.topic if wording else words[-1], ()):
            first, second = map(noun, chain)
            self.notebook.read(cues_for([first, second]))
            between = self.related([owner], first)
            self.notebook.read_about(each.thing for each in between)
            yield from scaled(self.related(between, second), 0.95)

    def _called(self, phrase: Phrase) -> list[Found]:
        name, things, names = phrase.name, self.notebook.things(), self.notebook.names
        exact = [t for t in things if spelling(name) in map(spelling, [*names(t), t.name])]
        exact = [each for each in exact if each.noun and each.noun == phrase.noun] or exact
        found = [Found(each, tuple(self.notebook.naming(each))) for each in exact]
        near = [Found(each, score=0.9) for each in things if self.is_called(each, name)]
        return found or near or [Found(bare(name))]

    def _described(self, phrase: Phrase, clause: Clause) -> list[Found]:
        """A phrase such as "the boiler", or a name that the tagger took for one."""
        things, names = self.notebook.things(), self.notebook.names
        said = (spelling(" ".join(phrase.words)), spelling(phrase.text))
        exact = [Found(t) for t in things if any(spelling(n) in said for n in (*names(t), t.name))]
        if phrase.determiner and phrase.indefinite:
            return exact
        return self.related([Found(YOU)], phrase, clause) + exact or self._alike(phrase)

    def _alike(self, phrase: Phrase) -> list[Found]:
        said = meanings.stems(phrase.words)
        return [
            Found(thing, score=0.9)
            for thing in self.notebook.things()
            if said and said <= meanings.stems([*thing.name.split(), thing.noun])
            if thing.named or meanings.same_noun(thing.noun, phrase.noun)
        ]

    def _may_be_mine(self, thing: Thing) -> bool:
        """ "The boiler" can be "my boiler", unless it is someone else's or only spoken of."""
        facts = [f for f in self.notebook if any(part.thing.id == thing.id for part in f.parts)]
        is_subject = any(fact.parts[0].thing.id == thing.id for fact in facts)
        return is_subject and not any(f.nominal and f.parts[1].thing.id == thing.id for f in facts)

    def _enclosing(self, start: Found, gap: Phrase) -> Found:
        here = start
        for _ in range(_ENCLOSURES + 1):
            if self.kind_fit(gap.words, here.thing) == 1:
                return here
            self.notebook.read_about([here.thing])
            beside = [part.thing for part in here.path[-1].parts[2:] if part.role == "in"]
            if facts := self.said_of(here.thing, "location", "home"):
                here = here.then(facts[0])
            elif beside and beside[0] != here.thing:
                here = replace(here, thing=beside[0])
        return here if self.kind_fit(gap.words, here.thing) else start

    def _from_graph(self, phrase: Phrase) -> list[Found]:
        """The domain graph is asked only about a name, and only if the answer could lead on."""
        inner = list(phrase.walk())
        is_public = any(each.name for each in inner) and not any(each.pronoun for each in inner)
        if not self._ask_graph or not is_public or not self.notebook:
            return []
        text = f"{phrase.text} {phrase.clause.text}" if phrase.clause else phrase.text
        return [Found(bare(name), score=0.9) for name in self._ask_graph(text)]


def _is_own(words: Sequence[str], thing: Thing, fact: Told, liked: bool) -> bool:
    """Whether what someone does with a thing makes it their so-and-so."""
    verb = fact.relation.split()[0]
    if words[-1] == "hobby":
        return verb in ("play", "collect") or (fact.topic == "like" and fitting.is_pastime(thing))
    is_unknown = thing.named or taxonomy.is_name(thing.noun)
    if is_unknown and (verb == words[-1] or (verb, words[-1]) in _USED_FOR):  # "I bank with"
        return True
    return (liked or verb in USING or fact.topic in (KIND, VALUE)) and fitting.resembles(
        words, thing
    )


def best(found: Sequence[Found]) -> list[Found]:
    top = max((each.score for each in found), default=0)
    return [each for each in found if each.score >= top - _CLOSE]


def distinct(found: Iterable[Found]) -> list[Found]:
    kept: dict[str, Found] = {}
    for each in found:
        kept.setdefault(each.thing.id, each)
    return list(kept.values())


def scaled(found: Iterable[Found], score: float) -> list[Found]:
    return [replace(each, score=each.score * score) for each in found]
