"""Whether a new fact repeats an old one, puts an end to it, or leaves it alone."""

from clew.agent.english import taxonomy
from clew.agent.memory import fitting, meanings, topics
from clew.agent.memory.notebook import Notebook, bare
from clew.agent.memory.results import Claim
from clew.graph_store.told import Part, Thing, Told

_GIVING_UP = (
    *("sell", "leave", "quit", "give up", "give away", "stop", "cancel", "fire", "rehome", "sack"),
    *("scrap", "throw out", "throw away", "ditch", "dump", "move out", "drop out", "trade in"),
)
_DYING = ("die", "pass away")
_OPPOSED = {"like", "dislike"}


def repeats(fact: Told, old: Told, notebook: Notebook) -> bool:
    """Whether the old fact already says all that the new one does."""
    if (fact.topic, fact.negated, fact.current) != (old.topic, old.negated, old.current):
        return False
    if not old.confidence or bool(fact.parts[1:]) != bool(old.parts[1:]):
        return False
    any_role = bool(topics.topic(fact.topic)) and fact.topic != "location"

    def is_known(part: Part) -> bool:
        peers = (each for each in old.parts[1:] if any_role or each.role == part.role)
        return any(notebook.same(part.thing, each.thing) for each in peers)

    is_about = notebook.same(fact.parts[0].thing, old.parts[0].thing)
    return is_about and _same_relation(fact, old) and all(map(is_known, fact.parts[1:]))


def ends(claim: Claim, old: Told, notebook: Notebook) -> bool:
    fact = claim.fact
    subject, value, held = fact.parts[0].thing, _value(fact), _value(old)
    if fact.relation in _DYING and not fact.negated:
        is_pet = held and old.nominal and meanings.is_animal(held.noun)
        return bool(is_pet and held and notebook.same(held, subject))
    if fact.topic == "retrieval" and old.topic == "location" and not fact.negated:
        return bool(value and notebook.same(value, old.parts[0].thing))
    if not notebook.same(subject, old.parts[0].thing):
        return False
    shares = bool(value and held and _alike(value, held, notebook))
    if not fact.negated and (fact.relation in _GIVING_UP or ended_topic(fact)):
        return _gives_up(fact, old, shares)
    related, lasting = _same_relation(fact, old), old.until is None
    if fact.negated != old.negated:
        denial, denied = (fact, value) if fact.negated else (old, held)
        of_any = denied is None or (denial.nominal and not denied.named)
        in_general = fact.negated and fact.nominal and shares and lasting
        return fact.current and ((related and (shares or of_any)) or in_general)
    if fact.negated:
        return False
    if not fact.current:  # "I used to live here"
        return related and shares and lasting and fact.topic != "location" and not fact.until
    if {fact.topic, old.topic} == _OPPOSED:
        return shares
    if not related or claim.change == "add" or not (fact.parts[1:] and old.parts[1:]):
        return False
    is_open = claim.change == "replace" and not fact.nominal and not topics.is_single(fact.topic)
    is_other = not notebook.same(fact.parts[1].thing, old.parts[1].thing)
    return is_other and (not is_open or _is_its_like(fact.parts[1], old.parts[1]))


def ended_topic(fact: Told) -> str:
    """The relation that a verb such as "resign" ends."""
    roles = [part.role for part in fact.parts[1:2] if part.role != "when"]
    wordings = (topics.of_verb(fact.relation, role) for role in roles or ("object", "from", "with"))
    return next((each.topic for each in wordings if each and each.ends and not fact.nominal), "")


def _value(fact: Told) -> Thing | None:
    return next((part.thing for part in fact.parts[1:] if part.role != "when"), None)


def _gives_up(fact: Told, old: Told, shares: bool) -> bool:
    lasting, value = old.until is None and not old.negated, _value(fact)
    if value is None:
        return lasting and ended_topic(fact) in topics.lineage(old.topic)
    is_left_behind = fact.relation == "leave" and not value.named
    return shares and not is_left_behind and (lasting or old.topic == "purchase")


def _alike(one: Thing, other: Thing, notebook: Notebook) -> bool:
    """ "The Fiat" is the "old Fiat" that was spoken of."""
    mine, theirs = (meanings.stems(each.name.split()) - {"your"} for each in (one, other))
    is_loose = one.id == bare(one.name).id or one.name.startswith("your ")
    is_common = not (one.named and other.named) and "'s " not in other.name
    return notebook.same(one, other) or (is_loose and is_common and bool(mine) and mine <= theirs)


def _same_relation(fact: Told, old: Told) -> bool:
    mine, theirs = (fitting.modifiers(f.relation.split() * f.nominal) for f in (fact, old))
    if topics.topic(fact.topic) and topics.topic(old.topic):
        related = fact.topic in topics.lineage(old.topic) or old.topic in topics.lineage(fact.topic)
        is_kin = related and topics.value_of(fact.topic) == "person"
        return mine == theirs and (fact.topic == old.topic or is_kin)
    if fact.nominal and old.nominal:
        return mine == theirs and meanings.same_noun(fact.topic, old.topic)
    return fact.topic == old.topic


def _is_its_like(new: Part, old: Part) -> bool:
    """ "I use Linux now" does not end "I use a cane"."""
    known = all(taxonomy.is_common_noun(each.thing.noun) for each in (new, old))
    alike = meanings.likeness(new.thing.name, [old.thing.name])
    return new.role == old.role and alike > (0.3 if known else 0.12)
