"""Says yes or no to a question from told facts, and nothing where they do not settle it."""

from dataclasses import replace

from clew.agent.english import taxonomy
from clew.agent.memory import meanings, topics
from clew.agent.memory.finding import Finder, Found
from clew.agent.memory.frames import Clause, Phrase
from clew.agent.memory.idioms import plain
from clew.agent.memory.matching import matches
from clew.agent.memory.predicates import propositions
from clew.agent.memory.propositions import VALUE, Proposition, own_topic

Verdict = tuple[bool, list[Found]]
_OPPOSITES = {"like": "dislike", "dislike": "like"}
_ANY = Phrase("what", gap="what")


def verdict(finder: Finder, clause: Clause) -> Verdict | None:
    clause = plain(clause)
    if clause.past and not clause.times:
        clause = replace(clause, marks=clause.marks | {"ever"})
    each = [_verdict(finder, asked, clause) for asked in propositions(replace(clause, times=[]))]
    settled = [one for one in each if one]
    denied = next((one for one in settled if not one[0]), None)
    if denied or not settled or len(settled) < len(each):
        return denied
    return True, [found for _, grounds in settled for found in grounds]


def denials(finder: Finder, owner: Phrase, had: Phrase) -> list[Found]:
    """That someone has none of these, or of anything broader: "no siblings" rules out a sister."""
    wording, _ = topics.of_noun(had.words)
    wider = topics.lineage(wording.topic) if wording else [had.noun]
    wider += ["pet"] * meanings.is_animal(had.noun)
    return [
        start.then(fact, start.thing)
        for start in finder.things(owner)
        for fact in finder.notebook
        if fact.negated and fact.current and fact.nominal and fact.topic in wider
        if finder.notebook.same(fact.parts[0].thing, start.thing)
        if not any(part.thing.named for part in fact.parts[1:2])
    ]


def _verdict(finder: Finder, asked: Proposition, clause: Clause) -> Verdict | None:
    value = asked.parts[0][1] if asked.parts else None
    if "had" in asked.marks and value and value.words and not value.name:
        if had := finder.related(finder.things(asked.subject), value, clause):
            return True, had
        gone = finder.related(finder.things(asked.subject), value, Clause(marks={"past"}))
        grounds = denials(finder, asked.subject, value) or gone
        return (False, grounds[:1]) if grounds else None
    found = list(matches(finder, asked))
    if asked.topic == "visit":
        found += matches(finder, replace(asked, relation="go", topic=own_topic("go")))
    held = [each for each in found if not each.path[-1].negated]
    if standing := finder.in_time(held, clause):
        return True, standing
    denied = [each for each in found if each.path[-1].negated and each.path[-1].current]
    grounds = denied or held or _opposed(finder, asked) or _rivals(finder, asked, clause)
    return (False, grounds[:1]) if grounds else None


def _opposed(finder: Finder, asked: Proposition) -> list[Found]:
    if asked.topic not in _OPPOSITES:
        return []
    found = matches(finder, replace(asked, topic=_OPPOSITES[asked.topic], relation=""))
    return [each for each in found if each.path[-1].current and not each.path[-1].negated]


def _rivals(finder: Finder, asked: Proposition, clause: Clause) -> list[Found]:
    """Another value, where there can be only one. A town does not rule out its country."""
    is_single = topics.is_single(asked.topic) or asked.topic == VALUE
    is_single |= asked.nominal and not topics.topic(asked.topic)
    if not is_single or not asked.parts or clause.marks & {"ever", "perfect"}:
        return []
    role, value = asked.parts[0]
    others = matches(finder, replace(asked, parts=((role, _ANY),)))
    found = [each for each in others if not each.path[-1].negated and each.thing.named]
    is_country = taxonomy.is_a(value.name.lower(), "country")
    found = [f for f in found if taxonomy.is_a(f.thing.name.lower(), "country") == is_country]
    return finder.in_time(found, clause) if value.name else []
