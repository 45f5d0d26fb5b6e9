"""The last resort for a question that shares no relation with a fact: a likeness of meaning.

Embeddings take "buy" for "sell", so two verbs that each mean something are never compared.
"""

from dataclasses import replace

from clew.agent.memory import fitting, identifying, meanings, topics
from clew.agent.memory.finding import USING, Finder, Found, best, noun, scaled
from clew.agent.memory.frames import Clause, Phrase
from clew.agent.memory.matching import UNDATED, matches
from clew.agent.memory.notebook import bare
from clew.agent.memory.propositions import literal
from clew.graph_store.told import Told

_ALIKE, _MARGIN = 0.47, 0.05
_NOT_HAVING = {"dislike", "allergy", "fear", "loss", "sell", "want", "need", "avoid"}
_IMPLIED = {"drive": "car", "grow up": "hometown", "ride": "bike"}
_GETTING = ("buy", "get", "order", "make", "purchase")


def paraphrased(finder: Finder, clause: Clause, gap: Phrase) -> list[Found]:
    if clause.negated:
        eaters = finder.things(clause.subjects[0]) if clause.verb in ("eat", "have") else []
        return finder.of_kind(scaled(finder.related(eaters, noun("allergy")), 0.8), gap)
    ways = _by_kind, _by_participants, _by_place, _by_noun
    return next((found for way in ways if (found := way(finder, clause, gap))), [])


def _is_light(verb: str) -> bool:
    return verb.partition(" ")[0] in meanings.LIGHT_VERBS


def _still(clause: Clause) -> Clause:
    """In the past tense, it asks about what has happened, not about what is over."""
    return replace(clause, marks=clause.marks | {"begun"}) if clause.past else clause


def _by_kind(finder: Finder, clause: Clause, gap: Phrase) -> list[Found]:
    """ "Which gym do I use?" is answered by "my gym is ..."."""
    subject, meant = clause.subjects[0], topics.of_head(clause.verb) | {clause.verb}
    if not gap.words and (implied := _IMPLIED.get(clause.verb)) and not subject.gap:
        return scaled(finder.related(finder.things(subject), noun(implied), _still(clause)), 0.8)
    wording, _ = topics.of_noun(gap.words)
    is_habit = not clause.past or "past" in clause.marks or clause.verb in ("go", "attend")
    if subject.gap or not gap.words or not is_habit or clause.parts[1:] or meant & _NOT_HAVING:
        return []
    if "like" in meant and clause.verb != "be":
        gap = noun("favourite", *gap.words)
    elif wording and wording.topic not in meant and clause.verb not in ("attend", *USING, "know"):
        return []
    return scaled(finder.related(finder.things(subject), gap, clause), 0.85)


def _by_participants(finder: Finder, clause: Clause, gap: Phrase) -> list[Found]:
    """The same things in the same roles, where the question's verb says little."""
    subject, known = clause.subjects[0], [slot for slot in clause.parts if slot[1] is not gap]
    if subject.gap or not _is_light(clause.verb):
        return []
    found = []
    for asked in literal(subject, "", known if gap.gap == "how" else clause.parts, clause):
        for each in matches(finder, asked, any_verb=True):
            fact = each.path[-1]
            is_used = fact.relation.split()[0] in USING or (clause.past and fact.until is not None)
            fits = is_used and fitting.resembles(gap.words, each.thing)
            timely = clause.past or fact.until is None
            if (known or fits) and timely and not fact.negated and each.thing != UNDATED:
                found.append(_manner(each) if gap.gap == "how" else each)
    found = finder.of_kind(best(finder.in_time(found, _still(clause))), gap)
    return found if gap.words else found[:1]


def _manner(found: Found) -> Found:
    """ "I cycle to work" tells how I get there."""
    return replace(found, thing=bare(found.path[-1].quote.split(maxsplit=1)[-1], named=False))


def _by_place(finder: Finder, clause: Clause, gap: Phrase) -> list[Found]:
    """ "Where did it turn up?" and "where do I keep it?" ask where it is."""
    known = [each for each in clause.phrases if not each.gap and each.pronoun != "i"]
    if gap.gap != "where" or len(known) != 1 or clause.verb in _GETTING:
        return []
    is_object = known[0].words and not known[0].name and not meanings.is_being(known[0].noun)
    return scaled(identifying.whereabouts(finder, known[0], clause), 0.8) if is_object else []


def _by_noun(finder: Finder, clause: Clause, gap: Phrase) -> list[Found]:
    """ "Who cuts my hair?" is answered by "my barber is ..."."""
    owners: dict[str, Found] = {}
    words = [] if _is_light(clause.verb) else [clause.verb]
    for phrase in (each for each in clause.phrases if not each.gap):
        found = finder.things(phrase)
        is_named = any(each.thing.named for each in found) and not meanings.is_concrete(phrase.noun)
        if not (phrase.name or phrase.pronoun or is_named or phrase in clause.subjects):
            found = finder.things(phrase.owner) if phrase.owner else []
            words += phrase.words
        owners |= {each.thing.id: each for each in found}
    has_topic = topics.of_head(clause.verb) - {"head", "boss", "repair"}
    if not words or len(owners) != 1 or (has_topic and not _is_light(clause.verb)):
        return []
    [owner] = owners.values()
    facts = [fact for fact in finder.facts_of(owner.thing) if _could_answer(fact, gap, words)]
    scores = [_likeness(fact, clause.verb, words) for fact in facts]
    floor = max(_ALIKE, max(scores, default=0) - _MARGIN)
    close = [fact for fact, score in zip(facts, scores, strict=True) if score >= floor]
    is_clear = len({fact.topic for fact in close}) == 1
    return [owner.then(fact, score=0.75) for fact in close if is_clear]


def _relation(fact: Told) -> str:
    return fact.relation if fact.nominal else fact.topic


def _could_answer(fact: Told, gap: Phrase, words: list[str]) -> bool:
    if not fact.current or not fact.parts[1:] or not (fact.nominal or topics.topic(fact.topic)):
        return False
    value, head = fact.parts[1].thing, _relation(fact).split()[-1]
    if not (value.named if fact.nominal else words[1:] or fact.topic == "fear"):
        return False
    fits = {
        "who": meanings.is_person(head),
        "where": meanings.is_concrete(head),
        "what": not meanings.is_person(head),
        "how": not meanings.is_person(head) and not gap.words,
    }
    return fits.get(gap.gap, False) and bool(fitting.kind_fit(gap.words, value))


def _likeness(fact: Told, verb: str, words: list[str]) -> float:
    relation = _relation(fact)
    if fact.topic in topics.of_head(verb) and len(words) == 1:  # "who runs it?"
        return 1.0
    if meanings.does(relation.split()[-1], verb):
        return float(meanings.stems(words[1:]) <= meanings.stems(relation.split()))
    if words == [verb] and meanings.is_person(relation.split()[-1]):
        return 0.0  # a writer is like a director, but did not direct
    nouns = [relation, *topics.nouns_of(fact.topic)]
    return max(meanings.likeness(each, nouns) for each in (" ".join(words), *words))
