"""The told facts that one turn has read, and when two things in them are the same."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import lru_cache

from clew.agent.english import taxonomy
from clew.agent.memory import meanings, topics
from clew.agent.memory.frames import Clause, Phrase
from clew.graph_store.folding import fold
from clew.graph_store.ledger import Ledger
from clew.graph_store.told import USER, Thing, Told

YOU = Thing(USER, USER)
NEWEST = 40
"""How many facts each cue brings."""
DEEPEST = 2_000
"""How many it brings where an answer must list or count them."""


def thing_id(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:20]


@lru_cache(maxsize=5_000)
def spelling(name: str) -> str:
    """C++ is not C#, and an article makes no difference."""
    return fold(name.replace("+", " plus ").replace("#", " sharp ")).removeprefix("the ") or name


@lru_cache(maxsize=5_000)
def bare(name: str, noun: str = "", named: bool = True) -> Thing:
    """Known only by these words. A bare Kim can be "my cousin Kim"; "my dentist Kim" cannot."""
    return Thing(thing_id(spelling(name)), name, noun, named)


def word_cues(*texts: str) -> set[str]:
    return {f"word:{stem}" for stem in meanings.stems(w for text in texts for w in text.split())}


def topic_cue(subject: Thing, topic: str) -> str:
    return f"{subject.id}:{topic}"


def link_cue(link: str) -> str:
    return f"link:{link}"


def cues_of(fact: Told) -> tuple[str, ...]:
    things = [part.thing for part in fact.parts]
    cues = word_cues(fact.relation, *(thing.name[:200] for thing in things if thing != YOU))
    cues |= {thing.id for thing in things} | {bare(thing.name).id for thing in things}
    nouns = {thing.noun for thing in things[1:] if thing.noun}
    cues |= word_cues(*(wider for noun in nouns for wider in taxonomy.broader(noun)))
    for topic in topics.lineage(fact.topic):
        cues |= {f"topic:{topic}", topic_cue(things[0], topic)}
    return tuple(sorted(cues | ({link_cue(fact.link)} if fact.link else set())))


def cues_for(phrases: Iterable[Phrase], clause: Clause | None = None) -> set[str]:
    """The cues of the facts that these phrases and this clause may be about."""
    cues: set[str] = set()
    for phrase in phrases:
        cues |= word_cues(*phrase.words, phrase.name[:200])
        cues |= {USER} if phrase.pronoun == "i" else set()
        cues |= {phrase.thing.id} if phrase.thing else set()
        cues |= {bare(phrase.name or " ".join(phrase.words)).id}
        cues |= cues_for((), phrase.clause)
        if wording := topics.of_noun(phrase.words)[0]:
            cues |= _topic_cues(wording.topic)
    if clause:
        cues |= word_cues(clause.verb)
        cues = cues.union(*map(_topic_cues, topics.of_head(clause.verb)))
    return cues


def _topic_cues(name: str) -> set[str]:
    related = {*topics.lineage(name)[:2], topics.converse(name)} - {""}
    return {cue for topic in related for cue in (f"topic:{topic}", topic_cue(YOU, topic))}


class Notebook:
    """Reads each cue once. A turn's cost follows its words, not the size of the memory."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._read: set[str] = set()
        self._facts: dict[str, Told] = {}
        self._names: dict[str, list[Told]] = {}
        self.capped: set[str] = set()

    def __iter__(self) -> Iterator[Told]:
        """Newest first."""
        return iter(list(self._facts.values()))

    def __bool__(self) -> bool:
        return bool(self._facts)

    def fork(self) -> "Notebook":
        """A copy in which a reading can pencil its facts."""
        copy = Notebook(self._ledger)
        copy._read, copy.capped = set(self._read), set(self.capped)
        copy.add(self)
        return copy

    def read(self, cues: Iterable[str], limit: int = NEWEST) -> None:
        wanted = set(cues) - (self._read if limit == NEWEST else set())
        self._read |= wanted
        facts, capped = self._ledger.cued(wanted, limit)
        self.capped = (self.capped - wanted) | capped
        if facts:
            self.add(facts)

    def add(self, facts: Iterable[Told]) -> None:
        merged = self._facts | {fact.id: fact for fact in facts}
        self._facts = dict(sorted(merged.items(), key=lambda item: -item[1].order))
        self._names = {}
        for fact in self:
            if fact.topic == "name" and fact.current and not fact.negated:
                self._names.setdefault(fact.parts[0].thing.id, []).append(fact)

    def read_about(self, things: Iterable[Thing]) -> None:
        """All that is said of these things, under any of their names."""
        things = list(things)[:NEWEST]
        for _ in range(2):
            names = (bare(name).id for thing in things for name in self.names(thing))
            self.read({*(thing.id for thing in things), *names})

    def things(self) -> list[Thing]:
        found = (part.thing for fact in self for part in fact.parts if part.role != "when")
        return list({thing.id: thing for thing in reversed(list(found))}.values())[::-1]

    def naming(self, thing: Thing) -> list[Told]:
        """The facts that gave it a name after it was first spoken of."""
        return self._names.get(thing.id, [])

    def names(self, thing: Thing) -> list[str]:
        own = [thing.name] if thing.named and thing != YOU else []
        return [fact.object for fact in self.naming(thing)] + own

    def same(self, one: Thing, other: Thing) -> bool:
        if one.id == other.id:
            return True
        return any(
            bare(name).id == second.id
            for first, second in ((one, other), (other, one))
            for name in self.names(first)
        )
