"""Says yes or no to a question from told facts, and nothing where they do not settle it."""

from dataclasses import replace

from clew.agent.memory import timing, topics
from clew.agent.memory.finding import Finder, Found
from clew.agent.memory.frames import Clause, Phrase
from clew.agent.memory.idioms import plain
from clew.agent.memory.matching import Matcher
from clew.agent.memory.propositions import VALUE, Proposition, propositions

_OPPOSITES = {"like": "dislike", "dislike": "like"}
_ANY = Phrase("what", gap="what")


def verdict(finder: Finder, clause: Clause) -> tuple[bool, list[Found]] | None:
    clause = plain(clause)
    each = [_verdict(finder, asked, clause) for asked in propositions(replace(clause, times=[]))]
    settled = [one for one in each if one]
    denied = next((one for one in settled if not one[0]), None)
    if denied or not settled or len(settled) < len(each):
        return denied
    return True, [found for _, grounds in settled for found in grounds]


def _verdict(finder: Finder, asked: Proposition, clause: Clause) -> tuple[bool, list[Found]] | None:
    matcher = Matcher(finder)
    value = asked.parts[0][1] if asked.parts else None
    if "had" in asked.marks and value and not value.name:  # "do I have any pets?"
        if had := finder.related(finder.things(asked.subject), value, clause):
            return True, had
        asked = replace(asked, parts=(("object", _ANY),))
    matches = list(matcher.matches(asked))
    held = [each.found for each in matches if not each.fact.negated]
    when = replace(
        clause, marks=clause.marks | ({"ever"} if clause.past and not clause.times else set())
    )
    if standing := finder.in_time(held, when):
        return True, standing
    denials = [each.found for each in matches if each.fact.negated and each.fact.current]
    denials = [each for each in denials if not asked.nominal or each.path[-1].topic == asked.topic]
    if denials or held:
        return False, (denials or held)[:1]
    if asked.topic in _OPPOSITES:
        opposed = matcher.matches(replace(asked, topic=_OPPOSITES[asked.topic], relation="-"))
        if found := [each.found for each in opposed if each.fact.current and not each.fact.negated]:
            return False, found[:1]
    is_single = topics.is_single(asked.topic) or asked.topic == VALUE
    if value and value.name and (is_single or (asked.nominal and not topics.topic(asked.topic))):
        rivals = matcher.matches(replace(asked, parts=((asked.parts[0][0], _ANY),)))
        others = [each for each in rivals if not each.fact.negated and each.found.thing.named]
        facts = timing.wanted([each.fact for each in others], when, finder.now)
        if facts and "ever" not in when.marks and "perfect" not in when.marks:
            return False, [each.found for each in others if each.fact in facts][:1]
    return None
