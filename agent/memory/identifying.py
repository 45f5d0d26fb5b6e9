"""Questions with "to be": who, what, where and when something is, and what it is called."""

from collections.abc import Iterator
from dataclasses import replace

from clew.agent.english import taxonomy
from clew.agent.memory import meanings, topics
from clew.agent.memory.finding import Finder, Found, scaled
from clew.agent.memory.frames import PLACES, Clause, Phrase
from clew.agent.memory.notebook import YOU, bare
from clew.agent.memory.propositions import KIND, VALUE, own_topic
from clew.graph_store.told import Thing, Told

_SORTS = ("kind", "type", "sort", "breed", "make", "model", "brand", "species")


def identity(finder: Finder, subject: Phrase, clause: Clause, gap: Phrase) -> list[Found]:
    if subject.owner and subject.words == ("name",):
        return names(finder, replace(subject.owner, marks=subject.marks), clause)
    asks_property = gap.words and gap.gap != "kind" and gap.noun not in _SORTS
    if asks_property and (found := finder.related(finder.things(subject), gap, clause)):
        return found
    starts = finder.things_at(subject, clause)
    return [each for start in starts for each in _identity(finder, start, subject, gap)]


def _identity(finder: Finder, start: Found, subject: Phrase, gap: Phrase) -> list[Found]:
    if gap.gap == "kind" or gap.noun in _SORTS:
        return kinds(finder, start, gap)
    if gap.determiner == "how" and (gap.words or not start.path):
        amounts = descriptions(finder, start, own_topic("be"))
        return [each for each in amounts if any(c.isdigit() for c in each.thing.name)]
    if subject.name or not start.path or subject.text.lower() == start.thing.name.lower():
        return _roles(finder, start, gap)
    if not says_more(finder, start.thing, subject):
        return [] if gap.gap == "who" else finder.of_kind(descriptions(finder, start), gap)
    if gap.words and meanings.is_being(subject.noun) != meanings.is_being(gap.noun):
        return []
    return finder.of_kind([start], gap) if gap.noun not in ("colour", "size") else _hues(start, gap)


def _hues(start: Found, gap: Phrase) -> list[Found]:
    """ "I drive a green Skoda" also tells its colour."""
    words = start.thing.name.split()
    found = [word for word in words if taxonomy.is_a(word.lower(), gap.noun, senses=2)]
    return [replace(start, thing=bare(word, word, False)) for word in found[:1]]


def says_more(finder: Finder, thing: Thing, phrase: Phrase) -> bool:
    """Whether a thing is known by anything but the words that ask for it."""
    if finder.notebook.names(thing):
        return True
    own = meanings.stems(thing.name.split()) - {"new"}
    is_implied = thing.name.startswith("your ") or "'s " in thing.name
    return not is_implied and not own <= meanings.stems([*phrase.text.split(), *phrase.words])


def descriptions(finder: Finder, start: Found, *more: str) -> list[Found]:
    said = finder.said_of(start.thing, VALUE) or finder.said_of(start.thing, KIND, "time", *more)
    return [start.then(fact) for fact in said]


def kinds(finder: Finder, start: Found, gap: Phrase) -> list[Found]:
    told = [each for each in descriptions(finder, start) if each.path[-1].parts[1].role == "object"]
    noun = start.thing.noun
    if told or not start.thing.named or not noun:
        sort = replace(start, thing=bare(start.thing.name, noun, False))
        return told or [sort] * says_more(finder, sort.thing, gap)
    return [] if noun == gap.noun else [replace(start, thing=bare(noun, noun, False))]


def _roles(finder: Finder, start: Found, gap: Phrase) -> list[Found]:
    """Who or what something is: "your sister", "a vet"."""
    if gap.words:
        return finder.of_kind(descriptions(finder, start), gap)
    if start.thing == YOU:
        return [start.then(f) for f in finder.said_of(YOU, "name" if gap.gap == "who" else "job")]
    roles = [
        start.then(fact, bare(f"{_whose(fact)} {fact.relation}", named=False), 0.85)
        for fact in finder.links_to(start.thing)
    ]
    jobs = [start.then(fact) for fact in finder.said_of(start.thing, "job")]
    return roles + jobs + descriptions(finder, start)


def _whose(fact: Told) -> str:
    return "your" if fact.parts[0].thing == YOU else f"{fact.subject}'s"


def names(finder: Finder, subject: Phrase, clause: Clause) -> list[Found]:
    if subject.pronoun == "i":
        return finder.related([Found(YOU)], replace(subject, words=("name",)), clause)
    found = [each for each in finder.things_at(subject, clause) if each.thing.name != subject.text]
    return [each for each in found if finder.notebook.names(each.thing)]


def whereabouts(finder: Finder, subject: Phrase, clause: Clause) -> list[Found]:
    """Where each was last said to be, or to have been put."""
    found = []
    for start in finder.things(subject):
        if start.path and topics.value_of(start.path[-1].topic) == "place":
            found.append(start)  # "where is my home?"
            continue
        places = [
            start.then(fact, place) for fact, place in _placings(finder, start.thing, clause.past)
        ]
        if clause.marks & {"past", "all"} or any(time.days for time in clause.times):
            found += finder.in_time(places, clause)
        else:
            found += [each for each in places if clause.past or not each.path[-1].ended_by][:1]
    return found


def _placings(finder: Finder, thing: Thing, past: bool) -> Iterator[tuple[Told, Thing]]:
    """People and named things are only where they are said to be; they move on by themselves."""
    stays = not (thing == YOU or thing.named or meanings.is_being(thing.noun))
    for fact in finder.notebook:
        if fact.negated or not fact.confidence or not fact.parts[1:]:
            continue
        is_subject = finder.notebook.same(fact.parts[0].thing, thing)
        is_object = finder.notebook.same(fact.parts[1].thing, thing)
        places = [part.thing for part in fact.parts[1:] if part.role in PLACES]
        if fact.topic == "retrieval" and is_object and not places and not past:
            return  # it has been taken from wherever it was
        if fact.topic in ("location", "home", "parking"):
            is_car = fact.topic == "parking" and taxonomy.is_a(thing.noun, "vehicle")
            if (is_subject or is_car) and (fact.current or fact.topic == "location"):
                yield fact, fact.parts[1].thing
        elif stays and places and places[0] != thing and (is_subject or is_object):
            yield fact, places[0]


def dates(finder: Finder, subject: Phrase, clause: Clause) -> list[Found]:
    found = []
    when = replace(clause, times=[], marks=clause.marks | ({"begun"} if clause.past else set()))
    for start in finder.things(subject):
        facts = [*finder.facts_of(start.thing), *start.path[-1:]]
        dated = [
            start.then(f, part.thing) for f in facts for part in f.parts if part.role == "when"
        ]
        timed = [each for each in dated if each.path[-1].topic == "time"]
        is_value = start.path and start.path[-1].nominal and start.thing.named
        if is_value and not meanings.is_being(subject.noun) and not timed:
            found.append(start)
        else:
            found += finder.in_time(timed or scaled(dated[:1], 0.85), when)
    return found
