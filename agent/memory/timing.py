"""When a fact held, and which of several facts a question's tense and dates ask for."""

from collections.abc import Sequence
from datetime import date, datetime, time

from clew.agent.memory import meanings, topics
from clew.agent.memory.frames import Clause
from clew.agent.memory.propositions import Proposition
from clew.graph_store.told import Told

_ENDS = ("to", "until", "till", "before")


def period(clause: Clause, now: datetime) -> tuple[datetime | None, datetime | None]:
    """The first and the last moment that a clause names."""
    since = until = None
    for each in clause.times:
        if each.days is None:
            continue
        first = datetime.combine(each.days[0], time.min, now.tzinfo)
        last = datetime.combine(each.days[1], time(23, 59, 59), now.tzinfo)
        if each.preposition in _ENDS:
            until = first if each.preposition == "before" else last
        else:
            since = last if each.preposition == "after" else first
            until = None if each.preposition in ("since", "from", "after") else last
    return since, until


def held(told: Proposition, now: datetime) -> tuple[bool, datetime | None, datetime | None]:
    """Whether a statement still stands, and its first and last moments as far as they are known.

    An event stands for good, and one without a date is put at the time that it was told.
    """
    clause, marks = told.clause, told.clause.marks | told.marks
    since, until = period(clause, now)
    is_state = told.nominal or topics.is_single(told.topic) or told.relation == "be"
    if clause.negated or told.topic == "birthday":
        return True, None, None
    if "past" in told.marks and not told.nominal:  # "I moved from Oslo in May"
        return False, None, since
    if "past" in marks:
        return False, since, until
    if "begun" in marks:
        return True, since or now, None
    if not clause.past:
        return True, None if until else since, None
    if is_state:
        return False, since, until
    return True, since or (None if until else now), until or now


def shares_time(fact: Told, clause: Clause) -> bool:
    """For times that are on no calendar, such as "on Fridays"."""
    asked = meanings.stems(word for each in clause.times for word in each.text.split())
    told = (part.thing.name for part in fact.parts if part.role == "when")
    return any(asked & meanings.stems(name.split()) for name in told)


def wanted(facts: Sequence[Told], clause: Clause, now: datetime, past: bool = False) -> list[Told]:
    """Of facts that answer a question but for their time, those of the time that it asks about."""
    if "all" in clause.marks:
        return list(facts)
    facts = [fact for fact in facts if fact.confidence]
    if any(each.days is None for each in clause.times):
        untimed = [fact for fact in facts if all(part.role != "when" for part in fact.parts)]
        facts = [fact for fact in facts if shares_time(fact, clause)] or untimed
    current = [fact for fact in facts if fact.current]
    ended = [fact for fact in facts if not fact.current]
    since, until = period(clause, now)
    if since or until:
        covering = [fact for fact in facts if _overlaps(fact, since, until)]
        return [fact for fact in covering if fact.since] or covering
    for role, phrase in clause.parts:
        if role in ("before", "after"):
            said = meanings.stems(phrase.text.split())
            marks = [fact for fact in facts if said <= meanings.stems(fact.object.split())]
            if role == "after":
                return [fact for fact in facts if fact.id in {each.ended_by for each in marks}]
            ended = [fact for fact in ended if fact not in marks] if marks else []
            return [f for f in ended if f.ended_by in {each.id for each in marks}] or _latest(ended)
    if past or "past" in clause.marks:
        return _latest(ended)
    if clause.marks & {"ever", "perfect"}:
        return list(facts)
    if clause.past and "begun" not in clause.marks:
        lasting = [fact for fact in ended if topics.is_single(fact.topic) or fact.nominal]
        return _latest(lasting) or list(facts)
    return current or (ended[:1] if "begun" in clause.marks else [])


def _latest(ended: Sequence[Told]) -> list[Told]:
    """Those that ended last, where one thing followed another."""
    last = max(ended, key=lambda f: (f.until.timestamp() if f.until else 0, f.order), default=None)
    if last is None or not (last.ended_by or last.until):
        return list(ended)
    single = topics.is_single(last.topic) or last.nominal
    return [f for f in ended if not single or (f.ended_by, f.until) == (last.ended_by, last.until)]


def _overlaps(fact: Told, since: datetime | None, until: datetime | None) -> bool:
    first, last = (fact.since.date() if fact.since else date.min), fact.until
    begun = until is None or first <= until.date()
    return begun and (since is None or last is None or last > since)
