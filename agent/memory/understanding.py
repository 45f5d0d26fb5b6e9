"""The weighted readings of a statement."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from clew.agent.english.analysis import Analysis
from clew.agent.english.referents import Recent, Referent
from clew.agent.memory import meanings, pointing, timing
from clew.agent.memory.clauses import phrases_in, statements_in
from clew.agent.memory.frames import Clause, Phrase
from clew.agent.memory.idioms import plain
from clew.agent.memory.notebook import YOU, Notebook, cues_for, link_cue
from clew.agent.memory.phrasing import sentence
from clew.agent.memory.pointing import Antecedent
from clew.agent.memory.propositions import KIND
from clew.agent.memory.results import Ambiguity, Event, Reading, Understanding
from clew.agent.memory.senses import senses
from clew.agent.memory.stating import Stater
from clew.graph_store.ledger import turn_cue

_WIDTH = 5
_MOST_POINTERS = 3
_PER_USE, _MOST_USES = 0.25, 4
"""Each turn that rested on a way of reading a pronoun makes that way this much likelier."""
_SAME_MESSAGE, _SAME_CLAUSE = 20.0, 100.0
"""How much an antecedent there outweighs one in the turn before."""
_UNSPOKEN_OBJECT = ("win", "pass", "fail", "finish")


@dataclass(frozen=True)
class _Branch:
    clauses: tuple[tuple[Clause, str], ...] = ()
    """Each with its link."""
    weight: float = 1.0
    reasons: tuple[str, ...] = ()
    used: tuple[Referent, ...] = ()
    ambiguity: Ambiguity | None = None


class _Option(NamedTuple):
    """A way to read one pronoun."""

    clause: Clause
    weight: float
    antecedent: Antecedent
    link: str
    reason: str
    is_a_sense: bool


def understand(
    notebook: Notebook, analysis: Analysis, window: Sequence[Recent], now: datetime
) -> Understanding:
    clauses = [_completed(each) for each in statements_in(analysis, now)]
    last_turn = window[0].turn if window else ""
    cues = {cue for clause in clauses for cue in cues_for(clause.walk(), clause)}
    corrects = any("correct" in clause.marks for clause in clauses)
    notebook.read(cues | ({turn_cue(last_turn)} if corrects else set()))
    points = any(pointing.pointers(clause) for clause in clauses)
    earlier = list(pointing.in_window(window, notebook, now)) if points else []
    branches = [_Branch()]
    for clause in clauses:
        grown = [new for each in branches for new in _grown(each, clause, earlier, notebook)]
        branches = sorted(grown, key=lambda each: -each.weight)[:_WIDTH]
    total = sum(each.weight for each in branches)
    staters = [Stater(notebook.fork(), now, last_turn) for _ in branches]
    readings = [
        _reading(branch, stater, analysis, branch.weight / total)
        for branch, stater in zip(branches, staters, strict=True)
    ]
    best = [clause for clause, _ in branches[0].clauses]
    referents = list(_referents(best, staters[0])) or [
        Referent(each.text, plural=each.plural)
        for each in phrases_in(analysis, now)
        if not each.pronoun
    ]
    events = tuple(_event(clause, now) for clause in best)
    return Understanding(events, _merged(readings), tuple(dict.fromkeys(referents)))


def _completed(clause: Clause) -> Clause:
    """ "I won!" leaves out its "it"."""
    if clause.verb in _UNSPOKEN_OBJECT and clause.past and not clause.parts:
        clause.parts.append(("object", Phrase("it", pronoun="it")))
    return clause


def _grown(
    branch: _Branch, clause: Clause, earlier: Sequence[Antecedent], notebook: Notebook
) -> list[_Branch]:
    """The branch with each reading of one more clause."""
    before = [said for said, _ in reversed(branch.clauses)]
    own = [
        each
        for age, said in enumerate(before)
        for each in pointing.in_clause(said, _SAME_MESSAGE * pointing.EARLIER**age)
    ]
    grown = [(branch, clause, "")]
    for pronoun in pointing.pointers(clause)[:_MOST_POINTERS]:
        is_owner = all(pronoun is not each for each in clause.phrases)
        subjects = [each for each in clause.subjects if is_owner and pronoun not in each.walk()]
        near = pointing.in_clause(replace(clause, subjects=subjects, parts=[]), _SAME_CLAUSE)
        antecedents = pointing.ranked(pronoun, [*near, *own, *earlier])[:_WIDTH]
        grown = [
            new
            for each, read, link in grown
            for new in _branched(each, _options(read, pronoun, antecedents, notebook))
            or [(each, read, link)]
        ]
    last = before[0] if before else None
    return [replace(b, clauses=(*b.clauses, (plain(read, last), link))) for b, read, link in grown]


def _options(
    clause: Clause, pronoun: Phrase, antecedents: Sequence[Antecedent], notebook: Notebook
) -> list[_Option]:
    options = []
    is_got = clause.verb in ("get", "get back") and clause.past and pronoun in clause.role("object")
    for each in antecedents:
        read, phrase = pointing.substituted(clause, pronoun, each.phrase), each.phrase
        for meant, why, share in senses(read, phrase, each.clause) if is_got else [(read, "", 1.0)]:
            link = f"{pronoun.pronoun}>{phrase.noun or each.role or 'name'}:{meant.verb}"
            reason = ", and ".join(filter(None, [f'"{pronoun.text}" is {phrase.text}', why]))
            options.append(_Option(meant, each.weight * share, each, link, reason, is_got))
    notebook.read(link_cue(each.link) for each in options if options[1:])
    return [
        each._replace(weight=each.weight * _reinforced(each.link, notebook)) for each in options
    ]


def _reinforced(link: str, notebook: Notebook) -> float:
    turns = {turn for fact in notebook if fact.link == link for turn in fact.turns}
    return 1 + _PER_USE * min(len(turns), _MOST_USES)


def _branched(branch: _Branch, options: Sequence[_Option]) -> list[tuple[_Branch, Clause, str]]:
    total = sum(each.weight for each in options)
    ambiguity = branch.ambiguity
    if len({each.antecedent.phrase.text for each in options}) > 1:
        ambiguity = "referential"
    return [
        (
            replace(
                branch,
                weight=branch.weight * each.weight / total,
                reasons=(*branch.reasons, each.reason),
                used=(*branch.used, *filter(None, [each.antecedent.referent])),
                ambiguity="semantic" if each.is_a_sense else ambiguity,
            ),
            each.clause,
            each.link,
        )
        for each in options
    ]


def _reading(branch: _Branch, stater: Stater, analysis: Analysis, probability: float) -> Reading:
    for clause, link in branch.clauses:
        stater.state(clause, link)
    spelled = "; ".join(sentence(clause) for clause, _ in branch.clauses)
    text = spelled if branch.reasons else analysis.text
    reason = "; ".join(branch.reasons) or "as it stands"
    return Reading(text, probability, reason, branch.ambiguity, tuple(stater.claims), branch.used)


def _merged(readings: Sequence[Reading]) -> tuple[Reading, ...]:
    """Readings that come to the same facts are one."""
    merged: dict[object, Reading] = {}
    for each in readings:
        facts = (claim.fact for claim in each.facts)
        key = tuple((fact.topic, *(part.thing.id for part in fact.parts)) for fact in facts)
        first = merged.get(key, replace(each, probability=0.0))
        merged[key] = replace(first, probability=min(1.0, first.probability + each.probability))
    return tuple(sorted(merged.values(), key=lambda each: -each.probability))


def _event(clause: Clause, now: datetime) -> Event:
    roles = [*(("subject", each) for each in clause.subjects), *clause.parts]
    time = timing.period(clause, now)[0] or (now if clause.past and not clause.times else None)
    return Event(
        clause.verb,
        tuple((role, "user" if each.pronoun == "i" else each.text) for role, each in roles),
        clause.negated,
        clause.modality,
        time.date().isoformat() if time else None,
    )


def _referents(clauses: Sequence[Clause], stater: Stater) -> Iterator[Referent]:
    stated = [part.thing for claim in stater.claims for part in claim.fact.parts]
    traits = {
        c.fact.parts[1].thing.id
        for c in stater.claims
        if c.fact.topic in ("job", KIND) and c.fact.parts[1:]
    }
    seen = {YOU.id}
    for each in (found for clause in clauses for found in pointing.in_clause(clause, 1.0)):
        phrase = each.phrase
        words = meanings.stems([phrase.name] if phrase.name else phrase.words)
        own = [thing for thing in stated if words and words <= meanings.stems([thing.name])][:1]
        things = (stater.known(phrase) if phrase.owner or phrase.thing else []) or own
        if not things or (things[0].named and not phrase.name and _is_property(phrase)):
            yield Referent(phrase.text, person=each.person, plural=phrase.plural)
            continue
        for thing in (thing for thing in things if thing.id not in seen):
            seen.add(thing.id)
            referent = pointing.referent_of(thing, stater.notebook, each.person)
            yield replace(referent, person=False) if thing.id in traits else referent


def _is_property(phrase: Phrase) -> bool:
    """After "my code is 12", "it" is the code, and can turn out to be 13."""
    return (
        bool(phrase.owner)
        and not meanings.is_being(phrase.noun)
        and "favourite" not in phrase.words
    )
