"""When a fact held, and which of several facts a question's tense and dates ask for."""

from collections.abc import Sequence
from datetime import date, datetime, time

from clew.agent.memory import meanings, topics
from clew.agent.memory.frames import Clause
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


def wanted(facts: Sequence[Told], clause: Clause, now: datetime, past: bool = False) -> list[Told]:
    """Of facts that answer a question but for their time, those of the time that it asks about."""
    facts = [fact for fact in facts if fact.confidence]
    current = [fact for fact in facts if fact.current]
    ended = [fact for fact in facts if not fact.current]
    if "all" in clause.marks:
        return list(facts)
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
