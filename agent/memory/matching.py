"""Matches a proposition with told facts, role by role."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clew.agent.memory import fitting, meanings, topics
from clew.agent.memory.finding import Finder, Found
from clew.agent.memory.frames import PLACES, Phrase
from clew.agent.memory.propositions import KIND, VALUE, Proposition, Slot
from clew.graph_store.told import Part, Thing, Told

UNDATED = Thing("", "")
"""Fills "when?" for a fact that was told without a time."""
_TIMES = ("before", "after", "when", "long")
_MONEY = ("money", "something", "anything")


class _View(NamedTuple):
    """A fact's parts, in the order in which it has the relation that is asked for."""

    parts: Sequence[Part]
    score: float
    by_topic: bool
    """Whether the values correspond whatever their prepositions."""


def matches(finder: Finder, asked: Proposition, any_verb: bool = False) -> Iterator[Found]:
    """What fills the gap, or else the subject, by each fact: past ones and denials too."""
    for phrase in (asked.subject, *(phrase for _, phrase in asked.parts)):
        if not phrase.gap:
            finder.things(phrase)
    for fact in finder.notebook:
        for view in _by_topic(asked, fact) or _by_verb(asked, fact, any_verb):
            if found := _bound(finder, asked, fact, view):
                yield found
                break


def _by_topic(asked: Proposition, fact: Told) -> list[_View]:
    views = []
    for role in fitting.roles_in(fact):
        if asked.nominal:
            score = fitting.role_fit(asked.relation.split(), role)
        elif asked.topic in topics.lineage(role.topic):
            score = role.score * (0.9 if asked.topic == "origin" != role.topic else 1.0)
        else:
            continue
        ends = Part("subject", role.owner), Part(fact.parts[1].role, role.value)
        views += [_View((*ends, *fact.parts[2:]), score, True)] * bool(score)
    return views


def _by_verb(asked: Proposition, fact: Told, any_verb: bool) -> list[_View]:
    if fact.nominal or asked.nominal:
        return []
    if asked.topic in (KIND, VALUE):
        return [_View(fact.parts, 1.0, True)] * (fact.topic in (KIND, VALUE, "job"))
    verb, told = asked.relation.partition(" ")[0], fact.relation.partition(" ")[0]
    if asked.topic == fact.topic:
        score = 1.0
    elif topics.topic(asked.topic) and topics.topic(fact.topic):
        is_place = topics.value_of(asked.topic) == "place" or asked.topic == "employer"
        score = 0.85 * (verb == told != "be" and is_place)
    elif verb and meanings.same_verb(verb, told):
        score = 0.9
    else:
        score = 0.8 * any_verb
    return [_View(fact.parts, score, False)] * bool(score)


def _bound(finder: Finder, asked: Proposition, fact: Told, view: _View) -> Found | None:
    subject, *free = view.parts
    start = (
        Found(subject.thing) if asked.subject.gap else means(finder, asked.subject, subject.thing)
    )
    if start is None:
        return None
    answer, path, score = subject.thing, start.path, start.score * view.score
    for at, slot in sorted(enumerate(asked.parts), key=lambda each: bool(each[1][1].gap)):
        role, phrase = slot
        is_value = view.by_topic and not at and (role not in _TIMES or fact.topic == "birthday")
        options = view.parts[1:2] if is_value else free
        if phrase.gap:
            filler = options[0] if is_value and options else _filler(slot, free)
            if filler is None and role not in _TIMES:
                return None
            answer = filler.thing if filler else UNDATED
        elif role not in _TIMES and phrase.noun not in _MONEY:
            meant = [(part, it) for part in options if (it := means(finder, phrase, part.thing))]
            if not meant:
                return None
            part, found = meant[0]
            free = [each for each in free if each != part]
            path, score = (*path, *found.path), score * found.score
    return Found(answer, (*path, fact), score)


def means(finder: Finder, phrase: Phrase, thing: Thing) -> Found | None:
    """How the phrase comes to mean this thing, if it can."""
    known = finder.things(phrase)
    if found := next((each for each in known if finder.notebook.same(each.thing, thing)), None):
        return found
    if phrase.name or phrase.pronoun or phrase.clause or not phrase.words:
        return None
    if phrase.owner and (
        known or phrase.owner.pronoun != "i" or thing.named or "'s " in thing.name
    ):
        return None
    fits = meanings.stems(phrase.words) <= meanings.stems([*thing.name.split(), thing.noun])
    is_any = phrase.indefinite and len(phrase.words) == 1
    fits = fits or (is_any and finder.kind_fit(phrase.words, thing) == 1)
    return Found(thing, score=0.95) if fits else None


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
        fitted = [p for p in others if gap.words and fitting.kind_fit(gap.words, p.thing) == 1]
        choices = [part for part in choices if part in fitted] + fitted + choices
        if role in PLACES:
            choices += [part for part in others if part.role in PLACES]
        elif role == "object" and gap.gap == "who":
            choices += [part for part in others if part.role in ("to", "with") and part.thing.named]
    return choices[0] if choices else None
