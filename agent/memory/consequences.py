"""What follows from a statement without being said."""

from collections.abc import Iterator
from dataclasses import replace

from clew.agent.english import taxonomy
from clew.agent.memory import meanings
from clew.agent.memory.finding import Finder
from clew.agent.memory.frames import PLACES, Clause, Phrase
from clew.agent.memory.matching import means
from clew.agent.memory.propositions import Proposition, verbal
from clew.graph_store.told import Told

_PUTTING = ("put", "place", "move", "leave", "keep", "store", "hide", "park", "drop", "stash")
_SWITCHING = ("switch", "upgrade", "change", "transfer", "downgrade", "switch over")
_SWAPPING = ("trade", "trade in", "swap", "replace", "leave", "exchange", "ditch", "quit")
_ALIKE = 0.22


def consequences(finder: Finder, clause: Clause) -> Iterator[Proposition]:
    if clause.negated:
        return
    places = [("in" if r in ("into", "to") else r, p) for r, p in clause.parts if r in PLACES]
    if clause.verb in _PUTTING and places:
        for thing in clause.role("object"):
            yield from verbal(thing, "be", places[:1], Clause("be", "is"))
    homes = [each for each in clause.role("object") if taxonomy.is_a(each.noun, "housing", "house")]
    if clause.verb == "rent" and homes and places and not clause.past:
        said = "live" if clause.subjects[0].pronoun == "i" else "lives"
        yield from verbal(clause.subjects[0], "live", places[:1], Clause("live", said))
    roles = ("to",) if clause.verb in _SWITCHING else ("for", "with") * (clause.verb in _SWAPPING)
    for new in clause.role(*roles)[:1]:
        if old := _given_up(finder, clause, new):
            yield _in_place_of(old, new, clause)


def _given_up(finder: Finder, clause: Clause, new: Phrase) -> Told | None:
    """The fact whose value a new thing replaces: the one named, or else the most alike."""
    facts = [
        fact for each in finder.things(clause.subjects[0]) for fact in finder.facts_of(each.thing)
    ]
    facts = [f for f in facts if f.current and f.parts[1:] and f.turns and not f.until]
    if named := clause.role("object", "from", "in"):
        return next((f for f in facts if means(finder, named[0], f.parts[1].thing)), None)
    if clause.verb == "transfer":
        facts = [fact for fact in facts if fact.topic in ("school", "workplace", "employer")]
        return facts[0] if facts else None
    alike = [(meanings.likeness(new.text, [fact.object, fact.quote]), fact) for fact in facts]
    score, fact = max(alike, key=lambda each: each[0], default=(0.0, None))
    return fact if score > _ALIKE else None


def _in_place_of(old: Told, new: Phrase, clause: Clause) -> Proposition:
    subject, verb = clause.subjects[0], old.relation.split()[0]
    said = verb if subject.pronoun == "i" else f"{verb}{'e' * verb.endswith('o')}s"
    now = replace(clause, verb=verb, said=said, past=False, marks={"instead", "begun"}, times=[])
    value = old.parts[1].role, new
    return Proposition(subject, old.relation, old.topic, (value,), now, old.nominal)
