"""The last resort for a question that shares no relation with a fact: a likeness of meaning.

Word vectors take "buy" for "sell", so two verbs that each mean something are never compared.
"""

from dataclasses import replace

from clew.agent.memory import fitting, meanings, topics
from clew.agent.memory.finding import Finder, Found, best, scaled
from clew.agent.memory.frames import PLACES, Clause, Phrase
from clew.agent.memory.matching import Matcher
from clew.agent.memory.notebook import YOU
from clew.agent.memory.propositions import verbal

_ALIKE, _MARGIN = 0.42, 0.05
_AGAINST = ("dislike", "allergy", "fear", "loss")
_NOT_HAVING = (*_AGAINST, "sell", "want", "need", "avoid")


def paraphrased(finder: Finder, clause: Clause, gap: Phrase) -> list[Found]:
    if clause.negated:
        return []
    ways = (_by_kind, _by_participants, _by_noun)
    return next((found for way in ways if (found := way(finder, clause, gap))), [])


def _by_kind(finder: Finder, clause: Clause, gap: Phrase) -> list[Found]:
    """ "Which gym do I use?" is answered by "my gym is ..."."""
    subject = clause.subjects[0]
    is_habit = not clause.past or "past" in clause.marks
    meant = topics.of_head(clause.verb) | {clause.verb}
    others = [each for each in clause.phrases if each is not gap and each is not subject]
    if subject.gap or not gap.words or not is_habit or others or meant & set(_NOT_HAVING):
        return []
    if "like" in meant:
        gap = replace(gap, words=("favourite", *gap.words))
    elif clause.verb not in meanings.LIGHT_VERBS and topics.of_noun(gap.words)[0]:
        wording = topics.of_noun(gap.words)[0]
        if not wording or (wording.topic not in meant and clause.verb not in ("go", "attend")):
            return []
    return scaled(finder.related(finder.things(subject), gap, clause), 0.85)


def _by_participants(finder: Finder, clause: Clause, gap: Phrase) -> list[Found]:
    """The same things in the same roles, where one of the two verbs says little."""
    known = [each for each in clause.phrases if not each.gap and each.pronoun != "i"]
    is_light = clause.verb.split()[0] in meanings.LIGHT_VERBS
    found = []
    for asked in verbal(clause.subjects[0], "", clause.parts, clause):
        for match in Matcher(finder).matches(asked, any_verb=True):
            fact, thing = match.fact, match.found.thing
            light = is_light or fact.relation.split()[0] in meanings.LIGHT_VERBS
            fits = (
                gap.words and fact.topic not in _NOT_HAVING and fitting.resembles(gap.words, thing)
            )
            happened = fact.until is not None
            if (
                light
                and thing.name
                and not fact.negated
                and (known or fits)
                and (clause.past or not happened)
            ):
                found.append(match.found)
    found = best(
        finder.in_time(
            found, replace(clause, marks=clause.marks | {"begun"} if clause.past else clause.marks)
        )
    )
    if gap.gap == "where" and not found and len(known) == 1 and clause.past and known[0].words:
        return (
            _last_seen(finder, known[0])
            if not meanings.is_being(known[0].noun) and clause.verb not in ("buy", "get")
            else []
        )
    return found if gap.words else found[:1]


def _last_seen(finder: Finder, phrase: Phrase) -> list[Found]:
    found = [
        start.then(fact, part.thing, 0.75)
        for start in finder.things(phrase)
        for fact in finder.notebook
        if any(finder.notebook.same(each.thing, start.thing) for each in fact.parts[:2])
        for part in fact.parts[1:]
        if part.role in PLACES and not fact.negated and part.thing != start.thing
    ]
    return found[:1]


def _by_noun(finder: Finder, clause: Clause, gap: Phrase) -> list[Found]:
    """ "Who cuts my hair?" is answered by "my barber is ..."."""
    owners: list[Found] = []
    words = [] if clause.verb in meanings.LIGHT_VERBS else [clause.verb]
    for phrase in (each for each in clause.phrases if not each.gap):
        found = finder.things(phrase)
        if (
            phrase.name
            or phrase.pronoun
            or any(each.thing.named for each in found)
            and (not phrase.owner or not meanings.is_concrete(phrase.noun))
        ):
            owners += found or [Found(YOU, score=0)]
        else:
            owners += finder.things(phrase.owner) if phrase.owner else []
            words += phrase.words
    if (
        not words
        or gap.gap not in ("who", "what", "where")
        or len({each.thing.id for each in owners}) != 1
    ):
        return []
    owner, said = owners[0], " ".join(words)
    scored = []
    for fact in finder.notebook:
        if (
            not fact.current
            or fact.negated
            or not finder.notebook.same(fact.parts[0].thing, owner.thing)
        ):
            continue
        if not (fact.nominal or topics.topic(fact.topic)) or not fact.parts[1:] or not owner.score:
            continue
        noun, value = fact.relation if fact.nominal else fact.topic, fact.parts[1].thing
        is_person = meanings.is_person(noun.split()[-1])
        has_topic = (
            topics.of_head(clause.verb) - {"head", "boss"}
            and clause.verb not in meanings.LIGHT_VERBS
        )
        if (gap.gap == "who") != is_person or not (value.named or not fact.nominal) or has_topic:
            continue
        if gap.gap == "where" and not meanings.is_concrete(noun.split()[-1]):
            continue
        if not fact.nominal and len(words) < 2 or not fitting.kind_fit(gap.words, value):
            continue
        alike = max(meanings.likeness(each, [noun]) for each in (said, *words))
        does = meanings.does(noun.split()[-1], clause.verb) and fitting.modifiers(
            noun.split()
        ) <= meanings.stems(words)
        runs = fact.topic == "head" and "head" in topics.of_head(clause.verb)
        scored.append(
            (0.9 if does and len(words) < 2 or runs else alike, owner.then(fact, value, 0.75))
        )
    scored.sort(key=lambda each: -each[0])
    if not scored or scored[0][0] < _ALIKE:
        return []
    rivals = [found for score, found in scored if score > scored[0][0] - _MARGIN]
    return rivals if len({each.path[-1].topic for each in rivals}) == 1 else []
