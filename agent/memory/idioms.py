"""Rewrites roundabout ways of saying something into the plain one."""

from dataclasses import replace

from clew.agent.memory import meanings, taxonomy, topics
from clew.agent.memory.frames import Clause, Phrase

_JOBS = ("job", "position", "role", "post", "gig", "employer", "company", "work")
_TAKING = ("get", "have", "start", "take", "land", "accept", "find", "begin")
_LEAVING = ("quit", "lose", "leave", "change", "switch")
_RESETTING = ("change", "update", "reset", "set", "switch", "rename")
_MOVING = ("move", "reschedule", "postpone", "push", "shift", "change")
_ADOPTING = ("get", "adopt", "rescue", "buy", "take in", "welcome", "keep")
_PARTING = ("break up", "split up", "divorce", "divorced", "separated", "married", "engaged")


def plain(clause: Clause, before: Clause | None = None) -> Clause:
    """`before` is the clause that precedes it in the message."""
    base = clause.verb.partition(" ")[0]
    if not topics.is_verb(clause.verb) and base in ("move", "relocate", "work", "live"):
        clause = replace(clause, verb=base)  # "moved back to"
    clause = _of_work(clause, before)
    verb, objects = clause.verb, clause.role("object")
    others = [part for part in clause.parts if part[0] not in ("object", "to", "from")]
    if verb == "stand" and clause.negated:
        return replace(clause, verb="hate", negated=False)
    if verb == "like" and "best" in clause.marks and objects and objects[0].gap:
        return replace(clause, marks=clause.marks | {"favourite"})
    if verb in ("call", "name") and (named := clause.role("to")) and objects:
        return replace(clause, verb="called", subjects=named, parts=[("object", objects[0])])
    if verb in ("call", "name") and objects and objects[0].name and objects[0].owner:
        return replace(clause, verb="be", subjects=objects, parts=[], rest=None)
    if verb == "become":
        return replace(clause, verb="be", past=False, marks=clause.marks | {"replace"})
    if verb == "belong" and (owners := clause.role("to")):
        parts = [("object", each) for each in clause.subjects]
        return replace(clause, verb="have", said="have", subjects=owners, parts=parts)
    if verb in _RESETTING + _MOVING and (changed := _changed(clause)):
        return changed
    if verb == "own" or (verb in _ADOPTING and objects and all(map(_is_adopted, objects))):
        begun = {"begun"} if verb != "own" else set()
        return replace(
            clause, verb="have", past=clause.past and not begun, marks=clause.marks | begun
        )
    if verb in _PARTING and len(clause.subjects) == 2 and not objects:
        one, other = sorted(clause.subjects, key=lambda each: each.pronoun != "i")
        role = "to" if topics.of_verb(verb, "to") else "with"
        return replace(clause, subjects=[one], parts=[(role, other), *others])
    return clause


def _is_adopted(phrase: Phrase) -> bool:
    return meanings.is_animal(phrase.noun) and phrase.indefinite and not phrase.gap


def _changed(clause: Clause) -> Clause | None:
    """ "I changed my code to 12" and "the party moved to Friday" say what they now are."""
    changed, values = clause.role("object") or clause.subjects, clause.role("to")
    if not changed[0].words or meanings.is_being(changed[0].noun) or clause.gap:
        return None
    if not values and not any(time.preposition == "to" for time in clause.times):
        return None
    role = "in" if clause.verb not in _RESETTING else "object"
    times = [time._replace(preposition="") for time in clause.times if time.preposition != "from"]
    return Clause(
        "be",
        "is",
        changed,
        [(role, value) for value in values],
        [] if values else times,
        clause.marks | {"replace"},
        clause.negated,
        modality=clause.modality,
        rest=values[0] if values else None,
    )


def _of_work(clause: Clause, before: Clause | None) -> Clause:
    jobs = [each for each in clause.role("object") if each.noun in _JOBS and not each.gap]
    others = [part for part in clause.parts if part[1] not in jobs]
    if jobs and clause.verb in _TAKING and others and jobs[0].noun not in ("company", "employer"):
        parts = [("at" if role == "with" else role, phrase) for role, phrase in others]
        marks = clause.marks | jobs[0].marks | ({"begun"} if clause.verb != "have" else set())
        said = f"{clause.said} {jobs[0].text}"
        return replace(clause, verb="work", said=said, parts=parts, marks=marks)
    if jobs and clause.verb in _LEAVING and not clause.negated:
        return replace(clause, verb="quit", said=f"{clause.said} {jobs[0].text}", parts=others)
    is_now = clause.verb == "be" or (clause.verb == "switch" and before)
    if not is_now or not clause.parts or clause.parts[0][0] not in ("at", "with", "in", "to"):
        return clause
    role, place = clause.parts[0]
    spoken_of = {before.verb, *(each.noun for each in before.phrases)} if before else set()
    is_town = taxonomy.is_a(place.name.lower(), "location")
    by_person = all(
        each.pronoun != "it" and not (each.words and not meanings.is_person(each.noun))
        for each in clause.subjects
    )
    if not place.name or not by_person or any(c.isdigit() for c in place.name):
        return clause
    if role == "in":
        moved = not spoken_of.isdisjoint(("move", "relocate")) or (
            is_town and "replace" in clause.marks
        )
        return replace(clause, verb="live") if moved else clause
    if spoken_of & {*_JOBS, "quit", "leave"} or ("replace" in clause.marks and role == "at"):
        return replace(clause, verb="work", parts=[("at", place), *clause.parts[1:]])
    return clause
