"""Rewrites roundabout ways of saying something into the plain one."""

from dataclasses import replace

from clew.agent.english import taxonomy
from clew.agent.memory import meanings, topics
from clew.agent.memory.frames import ME, Clause, Phrase
from clew.graph_store.folding import fold

_JOBS = ("job", "position", "role", "post", "gig", "internship")
_TAKING = ("do", "get", "have", "start", "take", "land", "accept", "find", "begin")
_LEAVING = ("quit", "lose", "leave", "change", "switch")
_RESETTING = ("change", "update", "reset", "set", "switch", "rename")
_MOVING = ("move", "reschedule", "postpone", "push", "shift", "push back")
_GETTING = ("get", "adopt", "rescue", "buy", "take in", "welcome", "keep", "have")
_PARTING = ("break up", "split up", "divorce", "divorced", "separated", "married", "engaged")
_DEGREES = ("degree", "phd", "masters", "master's", "doctorate", "diploma")
_SCHOOLS = ("school", "college", "university", "uni")


def plain(clause: Clause, before: Clause | None = None) -> Clause:
    """`before` is the clause that precedes it in the message."""
    base = clause.verb.partition(" ")[0]
    if not topics.is_verb(clause.verb) and base in ("move", "relocate", "work", "live"):
        clause = replace(clause, verb=base)  # "moved back to"
    for rewrite in (_of_work, _of_learning, _of_naming, _of_change, _of_having, _of_others):
        clause = rewrite(clause) or clause
    return _of_being_somewhere(clause, before) or clause


def _marked(clause: Clause, *marks: str) -> Clause:
    return replace(clause, marks=clause.marks.union(marks))


def _of_work(clause: Clause) -> Clause | None:
    objects = [each for each in clause.role("object") if not each.gap]
    others = [part for part in clause.parts if part[0] != "object"]
    if not objects:
        return None
    said, noun = f"{clause.said} {objects[0].text}", objects[0].noun
    if noun == "living" and clause.verb in ("make", "earn"):
        return replace(clause, verb="work", said=said, parts=[("as", each) for _, each in others])
    if noun in _JOBS and clause.verb in _TAKING and others:
        parts = [("at" if role == "with" else role, phrase) for role, phrase in others]
        clause = _marked(clause, *objects[0].marks, *["begun"] * (clause.verb != "have"))
        return replace(clause, verb="work", said=said, parts=parts)
    if noun in (*_JOBS, "employer", "company") and clause.verb in _LEAVING and not clause.negated:
        if new := clause.role("to", "for"):
            return replace(
                _marked(clause, "begun"), verb="work", said="work", parts=[("at", new[0])]
            )
        return replace(clause, verb="quit", said=said, parts=others)
    is_money = any(c.isdigit() for c in objects[0].text) and noun in ("", "year", "month", "hour")
    return replace(clause, verb="earn") if clause.verb == "make" and is_money else None


def _of_learning(clause: Clause) -> Clause | None:
    """Going to school somewhere, and having a degree in something, is studying."""
    for role, phrase in clause.parts:
        others = [part for part in clause.parts if part[1] is not phrase]
        said = f"{clause.said} {'to ' * (role == 'to')}{phrase.text}"
        if (
            clause.verb in ("go", "attend")
            and phrase.noun in _SCHOOLS
            and others
            and not phrase.gap
        ):
            return replace(clause, verb="study", said=said, parts=others)
        if clause.verb in _TAKING and phrase.text.lower().endswith(_DEGREES) and clause.role("in"):
            parts = [({"in": "object", "from": "at"}.get(r, r), each) for r, each in others]
            return replace(clause, verb="study", said=f"{said} in", parts=parts)
    return None


def _of_naming(clause: Clause) -> Clause | None:
    objects, named = clause.role("object"), clause.role("to")
    if clause.verb not in ("call", "name") or not objects:
        return None
    if named and (objects[0].name or not objects[0].determiner):
        said = "am called" if named[0].pronoun == "i" else "is called"
        parts = [("object", objects[0])]
        return replace(clause, verb="called", said=said, subjects=named, parts=parts, past=False)
    if objects[0].name and objects[0].owner and clause.verb == "name":
        return replace(clause, verb="be", subjects=objects, parts=[], past=False)
    return None


def _of_change(clause: Clause) -> Clause | None:
    """To say that a code or a party has changed is to say what it now is."""
    if clause.verb not in _RESETTING + _MOVING or clause.gap or not clause.subjects:
        return None
    changed, values = (clause.role("object") or clause.subjects)[0], clause.role("to")
    if clause.role("object") and changed.indefinite and changed.words:  # "switched dentists"
        changed = replace(changed, owner=clause.subjects[0], plural=False)
    elif not changed.words or meanings.is_being(changed.noun):
        return None
    is_put_off = any(time.preposition == "to" for time in clause.times)
    if not values and not is_put_off:
        return None
    role = "object" if clause.verb in _RESETTING else "in"
    times = [time._replace(preposition="") for time in clause.times if time.preposition != "from"]
    return replace(
        _marked(clause, "replace"),
        verb="be",
        said="is",
        subjects=[changed],
        parts=[(role, value) for value in values],
        times=[] if values else times,
        past=False,
        rest=values[0] if values else None,
    )


def _of_having(clause: Clause) -> Clause | None:
    objects = clause.role("object")
    if clause.verb == "belong" and (owners := clause.role("to")):
        parts = [("object", each) for each in clause.subjects]
        said = "have" if owners[0].pronoun == "i" else "has"
        return replace(clause, verb="have", said=said, subjects=owners, parts=parts)
    if clause.verb == "be" and objects and (objects[0].whose or objects[0].gap == "whose"):
        return _of_having(replace(clause, verb="belong", parts=[("to", objects[0])]))
    if clause.verb == "be" and clause.gap in objects and clause.subjects[0].whose:
        return replace(clause, verb="have")  # "which one is mine?"
    if clause.verb == "own":
        return replace(clause, verb="have")
    if not objects or clause.gap or "past" in clause.marks:
        return None
    if clause.verb in _GETTING and all(_is_taken_in(each, clause.verb) for each in objects):
        return replace(_marked(clause, "begun"), verb="have", past=False)
    is_meal = clause.past and (clause.role("for") or taxonomy.is_a(objects[0].noun, "food"))
    return replace(clause, verb="eat") if clause.verb == "have" and is_meal else None


def _is_taken_in(phrase: Phrase, verb: str) -> bool:
    if verb == "have":
        return phrase.noun in ("baby", "twin")
    is_new = "replace" in phrase.marks and verb == "get" and phrase.noun not in _JOBS
    return phrase.indefinite and (meanings.is_animal(phrase.noun) or is_new)


def _of_others(clause: Clause) -> Clause | None:
    verb = clause.verb
    if verb == "stand" and clause.negated:
        return replace(clause, verb="hate", negated=False)
    if "like" in topics.of_head(verb) and "best" in clause.marks:
        return _marked(clause, "favourite")
    if verb == "call" and (places := [p for _, p in clause.parts if p.text.lower() != "home"]):
        is_home = "home" in clause.text.lower().split() and len(places) == 1
        return replace(clause, verb="live", parts=[("in", places[0])]) if is_home else None
    if verb == "be" and (
        fans := [p for p in clause.role("object") if p.noun == "fan" and p.words[1:]]
    ):
        idol = " ".join(w for w in fans[0].description.split()[:-1] if w not in ("big", "massive"))
        said = "like" if clause.subjects[0].pronoun == "i" else "likes"
        parts = [("object", Phrase(idol, name=idol))]
        return replace(clause, verb="like", said=said, parts=parts) if idol else None
    deeds = [each for each in clause.role("object") if each.noun in ("move", "switch")]
    if verb == "make" and deeds and not clause.gap:
        parts, said = (
            [p for p in clause.parts if p[1] not in deeds],
            f"{clause.said} {deeds[0].text}",
        )
        return replace(clause, verb=deeds[0].noun, said=said, parts=parts)
    if verb == "avoid" and clause.gap and "should" in clause.text.lower().split():
        return replace(clause, verb="eat", negated=True)
    if verb == "become":
        return replace(_marked(clause, "replace", "begun"), verb="be")
    if verb == "come" and all(role != "from" for role, _ in clause.parts):
        return replace(clause, verb="arrive")
    if verb == "lend" and clause.gap in clause.subjects and (takers := clause.role("to")):
        parts = [("from", clause.subjects[0]), *(p for p in clause.parts if p[0] != "to")]
        return replace(clause, verb="borrow", subjects=takers, parts=parts)
    if verb in _PARTING and len(clause.subjects) == 2 and not clause.role("object"):
        one, other = sorted(clause.subjects, key=lambda each: each.pronoun != "i")
        role = "to" if topics.of_verb(verb, "to") else "with"
        return replace(clause, subjects=[one], parts=[(role, other), *clause.parts])
    subject = clause.subjects[0] if clause.subjects else ME
    is_mine = subject.words and not subject.owner and not subject.determiner and not subject.gap
    if verb == "be" and is_mine and topics.of_noun(subject.words)[0]:  # "home is Oslo"
        parts = [part for part in clause.parts if part[1].pronoun != "i"]
        rest = parts[0][1] if parts and parts != clause.parts else clause.rest
        return replace(clause, subjects=[replace(subject, owner=ME)], parts=parts, rest=rest)
    return None


def _of_being_somewhere(clause: Clause, before: Clause | None) -> Clause | None:
    """After talk of jobs or of moving, to be somewhere is to work or to live there."""
    if clause.verb != "be" or not clause.parts or not all(map(_may_be_someone, clause.subjects)):
        return None
    role, place = clause.parts[0]
    if not place.name or any(character.isdigit() for character in place.name):
        return None
    spoken_of = {before.verb, *(each.noun for each in before.phrases)} if before else set()
    spoken_of |= {"job"} & set(fold(clause.text).split())
    lasts = not clause.marks.isdisjoint(("replace", "perfect"))
    is_town = taxonomy.is_a(place.name.lower(), "location")
    if role == "in" and (spoken_of & {"move", "relocate"} or (lasts and is_town)):
        return replace(clause, verb="live")
    of_work = not spoken_of.isdisjoint((*_JOBS, "quit", "leave", "company", "work"))
    if (role in ("at", "with") and of_work) or (role == "at" and lasts):
        return replace(clause, verb="work", parts=[("at", place), *clause.parts[1:]])
    return None


def _may_be_someone(phrase: Phrase) -> bool:
    return meanings.is_person(phrase.noun) if phrase.words else phrase.pronoun != "it"
