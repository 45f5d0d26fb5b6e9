"""Matches a proposition with told facts, role by role."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clew.agent.memory import fitting, meanings, topics
from clew.agent.memory.finding import Finder, Found
from clew.agent.memory.frames import PLACES, Phrase
from clew.agent.memory.propositions import KIND, VALUE, Proposition, Slot
from clew.graph_store.told import Part, Thing, Told

_LOOSE = ("before", "after", "when", "long")


class Match(NamedTuple):
    fact: Told
    found: Found
    """What fills the gap, or the subject if there is none."""


class Matcher:
    def __init__(self, finder: Finder) -> None:
        self._finder, self._notebook = finder, finder.notebook

    def matches(self, asked: Proposition, any_verb: bool = False) -> Iterator[Match]:
        """Whatever their time, and denials too."""
        for phrase in (asked.subject, *(phrase for _, phrase in asked.parts)):
            if not phrase.gap:
                self._finder.things(phrase)
        for fact in self._notebook:
            for parts, score, by_topic in self._views(asked, fact, any_verb):
                if found := self._bound(asked, fact, parts, score, by_topic):
                    yield Match(fact, found)

    def _views(
        self, asked: Proposition, fact: Told, any_verb: bool
    ) -> Iterator[tuple[Sequence[Part], float, bool]]:
        """The fact's parts in each order in which it has the relation that is asked for."""
        is_topic = bool(topics.topic(asked.topic))
        for role in fitting.roles_in(fact) if asked.nominal or is_topic else ():
            if asked.nominal:
                score = fitting.role_fit(asked.relation.split(), role)
            else:
                score = role.score * (asked.topic in topics.lineage(role.topic))
                score *= 0.9 if role.topic != asked.topic and asked.topic == "origin" else 1.0
            if score:
                ends = Part("subject", role.owner), Part(fact.parts[1].role, role.value)
                yield (*ends, *fact.parts[2:]), score, True
                return
        if fact.nominal or asked.nominal:
            return
        verb, told = asked.relation.partition(" ")[0], fact.relation.partition(" ")[0]
        if asked.topic in (KIND, VALUE):
            yield from [(fact.parts, 1.0, True)] * (fact.topic in (KIND, VALUE, "job"))
        elif asked.topic == fact.topic:
            yield fact.parts, 1.0, False
        elif is_topic and topics.topic(fact.topic):
            same_place = topics.value_of(asked.topic) == "place" or asked.topic == "employer"
            yield from [(fact.parts, 0.85, False)] * (verb == told != "be" and same_place)
        elif meanings.same_verb(asked.topic, fact.topic) or meanings.same_verb(verb, told):
            yield fact.parts, 0.9, False
        elif any_verb:
            yield fact.parts, 0.8, False

    def _bound(
        self, asked: Proposition, fact: Told, parts: Sequence[Part], score: float, by_topic: bool
    ) -> Found | None:
        start = (
            Found(parts[0].thing)
            if asked.subject.gap
            else self.means(asked.subject, parts[0].thing)
        )
        if start is None:
            return None
        path, free = start.path, list(parts[1:])
        slots = sorted(enumerate(asked.parts), key=lambda slot: bool(slot[1][1].gap))
        answer = parts[0].thing
        for at, slot in slots:
            role, phrase = slot
            if role in _LOOSE and not phrase.gap:
                continue
            if phrase.gap:
                filler = (
                    parts[1] if by_topic and not at and role not in _LOOSE else _filler(slot, free)
                )
                if filler is None and role not in _LOOSE:
                    return None
                answer = filler.thing if filler else Thing("", "")
                continue
            options = parts[1:2] if by_topic and not at else free
            meant = [(p, found) for p in options if (found := self.means(phrase, p.thing))]
            if not meant:
                return None
            free = [part for part in free if part != meant[0][0]]
            path, score = (*path, *meant[0][1].path), score * meant[0][1].score
        return Found(answer, (*path, fact), score * start.score)

    def means(self, phrase: Phrase, thing: Thing) -> Found | None:
        """How the phrase comes to mean this thing, if it can."""
        for found in self._finder.things(phrase):
            if self._notebook.same(found.thing, thing):
                return found
        if phrase.name or phrase.pronoun or phrase.clause or not phrase.words:
            return None
        own = meanings.stems([*thing.name.split(), thing.noun])
        if meanings.stems(phrase.words) <= own and not (
            phrase.owner and self._finder.things(phrase)
        ):
            return (
                Found(thing, score=0.95)
                if not phrase.owner or phrase.owner.pronoun == "i"
                else None
            )
        is_any = phrase.indefinite and len(phrase.words) == 1
        return (
            Found(thing, score=0.95)
            if is_any and self._finder.kind_fit(phrase.words, thing) == 1
            else None
        )


def _filler(slot: Slot, free: Sequence[Part]) -> Part | None:
    role, gap = slot
    others = [part for part in free if part.role != "when"]
    if role in ("when", "long"):
        choices = [part for part in free if part.role == "when"]
    elif role == "where":
        choices = [part for each in (*PLACES, "from") for part in free if part.role == each]
    elif role == "how":
        choices = [part for part in free if part.role in ("by", "how", "with")]
    else:
        choices = [part for part in free if part.role == role]
        choices += [
            part for part in others if gap.words and fitting.kind_fit(gap.words, part.thing) == 1
        ]
        if role in PLACES:
            choices += [part for part in others if part.role in PLACES]
        elif role == "object" and gap.gap == "who":
            choices += [part for part in others if part.role in ("to", "with") and part.thing.named]
    return choices[0] if choices else None
