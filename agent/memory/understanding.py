"""The readings of a statement: what the model heard, as facts, where it is sure enough."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, time
from itertools import product
from typing import Any

from clew.agent.english import analyse, taxonomy
from clew.agent.english.dates import resolved, stated
from clew.agent.english.referents import Referent
from clew.agent.english.terms import terms
from clew.agent.memory.cues import YOU, cues_of, thing
from clew.agent.memory.listening import STATES, Heard, best
from clew.agent.memory.phrasing import clause
from clew.agent.memory.results import Claim, Reading
from clew.agent.results import Ambiguity
from clew.graph_store.learning import new_id
from clew.graph_store.told import USER, Part, Told

SURE = 0.9
"""A fact must be likelier than this. Under it, the message's own words still answer."""
_OVER = 0.7
_CHECKED = 0.95
"""The probability of a fact that a chat model read, and whose quote was found."""
_PER_USE, _MOST_USES = 0.25, 4
"""Each fact that rests on a way of reading a pronoun makes that way this much likelier."""
_VERBS = {
    "home": ("home", "live in"), "origin": ("origin", "be from"), "job": ("job", "work as"),
    "employer": ("employer", "work at"), "car": ("car", "drive"), "place": ("location", "be in"),
    "time": ("time", "be"), "value": ("value", "be"), "is": ("kind", "be"), "owns": ("own", "have"),
    "likes": ("like", "like"), "dislikes": ("dislike", "dislike"), "speaks": ("language", "speak"),
    "allergy": ("allergy", "be allergic to"), "retrieved": ("retrieval", "retrieved"),
    "understood": ("understand", "understood"), "received": ("receive", "received"),
}  # fmt: skip
"""A relation's topic and verb. Those of any other are its own words, or else its name."""
_NOUNS = ("one", "many", "partner")
_SENSES = ("retrieved", "understood", "received")
_SINGLE = ("name", "age", "birthday", "home", "place", "time", "value", "partner", "one")
_OF_PEOPLE = ("home", "origin", "employer", "job", "school", "language", "allergy", "partner")


def readings(
    text: str, heard: Sequence[Heard], now: datetime, uses: Callable[[str], int]
) -> list[Reading]:
    """Likeliest first. There are several where the first pronoun could mean several things."""
    sure = [(each, _probability(each)) for each in heard]
    sure = [(each, chance) for each, chance in sure if chance > _least(each)]
    open_ = next((each for each, _ in sure if _open_part(each, text)), None)
    found = []
    for choice, weight, link in _ways(open_, text, uses) if open_ else [(None, 1.0, "")]:
        chosen = [(choice if choice and each is open_ else each, p) for each, p in sure]
        nouns = {
            e.value.casefold(): best(e.words) for e, _ in chosen if best(e.relations) in _NOUNS
        }
        claims = [_claim(e, text, now, p, nouns, link * (e is choice)) for e, p in chosen]
        reading = Reading(text, weight, tuple(claims))
        if choice:
            quote = next(claim.fact.quote for claim in claims if claim.fact.link)
            kind: Ambiguity = "semantic" if best(choice.relations) in _SENSES else "referential"
            reason = f"it speaks of {best(choice.meant) or best(choice.subject)}"
            reading = Reading(quote, weight, reading.facts, reason, kind)
        found.append(reading)
    total = sum(each.probability for each in found)
    shares = (replace(each, probability=each.probability / total) for each in found)
    return sorted(shares, key=lambda each: -each.probability)


def proposed(subject: str, relation: str, value: str, text: str) -> Heard:
    """A fact that a chat model gave, with a verb ("works at") or a noun ("sister")."""
    is_verb = analyse(f"I {relation} it").tokens[1].tag.startswith("VB")
    choices = ("does" if is_verb else "many", "holds", subject * (subject != "I"), relation, "", "")
    return Heard(value, text.find(value), _CHECKED, *({each: 1.0} for each in choices))


def _least(heard: Heard) -> float:
    """To miss that something is over leaves a false fact standing."""
    return _OVER if best(heard.states) == "over" else SURE


def _open_part(heard: Heard, text: str) -> str:
    """The part that points outside the message, if one does."""
    if best(heard.meant):
        return "meant"
    return "subject" if best(heard.subject).casefold() not in text.casefold() else ""


def _probability(heard: Heard) -> float:
    """That it is true. Labels that would all leave it true count together."""
    relation, state = best(heard.relations), best(heard.states)
    alike = next((group for group in (_NOUNS, _SENSES) if relation in group), (relation,))
    chance = heard.sureness * sum(heard.relations.get(each, 0) for each in alike)
    same = next((group for group in (STATES[:4], STATES[4:6]) if state in group), (state,))
    chance *= sum(heard.states.get(each, 0) for each in same) * max(heard.subject.values())
    if relation in ("one", "many", "does"):
        chance *= max(heard.words.values()) * bool(best(heard.words))
    is_named = best(heard.meant) or terms(heard.value)
    return chance if is_named and best(heard.subject).casefold() != heard.value.casefold() else 0


def _ways(
    heard: Heard, text: str, uses: Callable[[str], int]
) -> Iterator[tuple[Heard, float, str]]:
    part, relation = _open_part(heard, text), best(heard.relations)
    things = [(name, p) for name, p in getattr(heard, part).items() if name][:3]
    for (name, share), sense in product(things, _SENSES if relation in _SENSES else [relation]):
        link = f"{part}>{name.casefold()}:{sense}"
        weight = share * heard.relations[sense] * (1 + _PER_USE * min(uses(link), _MOST_USES))
        changes: dict[str, Any] = {part: {name: 1.0}, "relations": {sense: 1.0}}
        yield replace(heard, **changes), weight, link


def _claim(
    heard: Heard, text: str, now: datetime, chance: float, nouns: dict[str, str], link: str
) -> Claim:
    relation, state, words = map(best, (heard.relations, heard.states, heard.words))
    if state in ("new", "fix") and sum(heard.states.get(each, 0) for each in ("new", "fix")) < SURE:
        state = "holds"  # A fact ends only on clear evidence.
    subject, value = best(heard.subject), best(heard.meant) or heard.value
    *_, last = "", *text[: heard.at].lower().split()
    article = f"{last} " * (last in ("a", "an", "the") and value == heard.value)
    nominal = relation not in _VERBS and relation != "does"
    if nominal:
        verb = words if relation in _NOUNS and words else relation
        topic = (
            "partner" if relation == "partner" else " ".join(terms(verb)) if verb == words else verb
        )
        said = clause(f"{subject}'s {verb}" if subject else f"my {verb}", "be", state)
    else:
        topic, verb = _VERBS.get(relation) or (" ".join(terms(words)) or words, words)
        before = [t for t in analyse(text).tokens if t.end <= heard.at - len(article)][-1:]
        if relation == "place" and before and before[0].tag == "IN" and before[0].lemma != "into":
            verb = f"be {before[0].lemma}"
        said = clause(subject or "I", verb, state)
    who = thing(_yours(subject), nouns.get(subject.casefold(), "")) if subject else YOU
    parts = [Part("subject", who), Part("object", thing(_yours(value)))]
    when = best(heard.when) if max(heard.when.values()) > SURE else ""
    dated = [*resolved(when, now), *stated(when, now.year)][:1]
    fact = Told(
        new_id(),
        verb,
        topic,
        (*parts, *(Part("when", thing(each.text)) for each in dated)),
        f"{said} {article}{value}",
        nominal=nominal,
        negated=state in ("over", "not"),
        current=state != "past",
        since=datetime.combine(dated[0].days[0], time(), UTC) if dated else None,
        confidence=round(chance, 3),
        link=link,
    )
    is_single = relation in _SINGLE and heard.relations[relation] > SURE
    return Claim(replace(fact, cues=cues_of(fact)), state, is_single)


def _yours(words: str) -> str:
    return re.sub(r"^(?:[Mm]y|[Oo]ur) (?=[a-z])", "your ", words)


def referents(fact: Told) -> Iterator[Referent]:
    """Its subject and its value, in words that would stand for them in the user's mouth."""
    for part in fact.parts[:2]:
        name, is_subject = part.thing.name, part.role == "subject"
        noun = fact.relation if fact.nominal and not is_subject else name * name.startswith("your ")
        person = (
            taxonomy.is_a(taxonomy.singular(noun.split()[-1].lower()), "person") if noun else False
        )
        if is_subject and not noun and fact.topic not in ("location", "time", "value"):
            person = fact.topic in _OF_PEOPLE or None  # type: ignore[assignment]
        if name != USER and (is_subject or fact.topic not in ("job", "kind", "age")):
            yield Referent(re.sub("^your ", "my ", name), person=person, thing=part.thing.id)
