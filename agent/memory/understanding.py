"""The weighted readings of a statement."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from clew.agent.language.referents import Recent, Referent
from clew.agent.language.syntax.analysis import Analysis
from clew.agent.memory import meanings, pointing, timing
from clew.agent.memory.clauses import phrases_in, statements_in
from clew.agent.memory.frames import Clause, Phrase
from clew.agent.memory.idioms import plain
from clew.agent.memory.notebook import YOU, Notebook, cues_for
from clew.agent.memory.pointing import Antecedent
from clew.agent.memory.results import Ambiguity, Event, Reading, Understanding
from clew.agent.memory.senses import senses
from clew.agent.memory.stating import Stater
from clew.graph_store.ledger import turn_cue

_WIDTH = 5
_MOST_CLAUSES = 40
_PER_USE, _MOST_USES = 0.25, 4
"""Each fact that rests on a way of reading a pronoun makes that way this much likelier."""
_UNSPOKEN_OBJECT = ("win", "pass", "fail", "finish")


@dataclass(frozen=True)
class _Branch:
    clauses: tuple[tuple[Clause, str], ...] = ()
    """Each with its link."""
    weight: float = 1.0
    reasons: tuple[str, ...] = ()
    used: tuple[Referent, ...] = ()
    ambiguity: Ambiguity | None = None


def understand(
    notebook: Notebook, analysis: Analysis, window: Sequence[Recent], now: datetime
) -> Understanding:
    clauses = [_completed(each) for each in statements_in(analysis, now)[:_MOST_CLAUSES]]
    last_turn = window[0].turn if window else ""
    cues = {cue for clause in clauses for cue in cues_for(clause.walk(), clause)}
    corrects = any("correct" in clause.marks for clause in clauses)
    notebook.read(cues | ({turn_cue(last_turn)} if corrects else set()))
    points = any(_pointers(clause) for clause in clauses)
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
    loose = [] if best else [p for p in phrases_in(analysis, now) if not p.pronoun]
    return Understanding(
        tuple(_event(clause, now) for clause in best),
        _merged(readings),
        tuple(dict.fromkeys([*_referents(best, staters[0]), *(Referent(p.text) for p in loose)])),
    )


def _completed(clause: Clause) -> Clause:
    if clause.verb in _UNSPOKEN_OBJECT and clause.past and not clause.parts:
        clause.parts.append(("object", Phrase("it", pronoun="it")))
    return clause


def _pointers(clause: Clause) -> list[Phrase]:
    return [each for each in clause.walk() if each.pronoun not in ("", "i", "you")]


def _grown(
    branch: _Branch, clause: Clause, earlier: Sequence[Antecedent], notebook: Notebook
) -> list[_Branch]:
    """The branch with each reading of one more clause."""
    own = [
        each
        for age, (said, _) in enumerate(reversed(branch.clauses))
        for each in pointing.in_clause(said, 20 * 0.15**age)
    ]
    before = branch.clauses[-1][0] if branch.clauses else None
    options = [(branch, clause, "")]
    for pronoun in _pointers(clause)[:3]:
        is_owner = all(pronoun is not each for each in clause.phrases)
        subjects = [
            each
            for each in clause.subjects
            if not any(p.pronoun not in ("", "i") for p in each.walk())
        ]
        near = (
            list(pointing.in_clause(replace(clause, subjects=subjects, parts=[]), 100)) * is_owner
        )
        options = [
            new
            for option in options
            for new in _resolved(*option, pronoun, [*near, *own, *earlier], notebook)
        ]
    return [
        replace(each, clauses=(*each.clauses, (plain(read, before), link)))
        for each, read, link in options
    ]


def _resolved(
    branch: _Branch,
    clause: Clause,
    link: str,
    pronoun: Phrase,
    antecedents: Sequence[Antecedent],
    notebook: Notebook,
) -> list[tuple[_Branch, Clause, str]]:
    ranked: dict[str, tuple[float, Antecedent]] = {}
    for each in _with_groups(antecedents) if pronoun.pronoun == "they" else antecedents:
        weight = each.weight * pointing.fit(pronoun, each)
        key = each.phrase.thing.id if each.phrase.thing else each.phrase.text.lower()
        if weight > ranked.get(key, (0.0,))[0]:
            ranked[key] = weight, each
    options = []
    for weight, each in sorted(ranked.values(), key=lambda pair: -pair[0])[:_WIDTH]:
        read, why = _with(clause, pronoun, each.phrase), f'"{pronoun.text}" is {each.phrase.text}'
        is_got = (
            clause.verb in ("get", "get back") and clause.past and pronoun in clause.role("object")
        )
        for meant, reason, share in (
            senses(read, each.phrase, each.clause) if is_got else [(read, "", 1.0)]
        ):
            way = f"{pronoun.pronoun}>{each.phrase.noun or each.role or 'name'}:{meant.verb}"
            options.append(
                (weight * share, each, meant, way, ", and ".join(filter(None, [why, reason])))
            )
    notebook.read(f"link:{option[3]}" for option in options[1:] and options)
    uses = [sum(len(fact.turns) for fact in notebook if fact.link == o[3]) for o in options]
    weights = [
        o[0] * (1 + _PER_USE * min(n, _MOST_USES)) for o, n in zip(options, uses, strict=True)
    ]
    kind: Ambiguity | None = (
        "referential" if len(ranked) > 1 else "semantic" if options[1:] else None
    )
    return [
        (
            replace(
                branch,
                weight=branch.weight * weight / sum(weights),
                reasons=(*branch.reasons, why),
                used=(*branch.used, *filter(None, [each.referent])),
                ambiguity="semantic"
                if meant.verb != clause.verb or meant.said != clause.said
                else kind or branch.ambiguity,
            ),
            meant,
            way,
        )
        for weight, (_, each, meant, way, why) in zip(weights, options, strict=True)
    ] or [(branch, clause, link)]


def _with_groups(antecedents: Sequence[Antecedent]) -> Iterator[Antecedent]:
    """ "They" can be things that were named side by side."""
    yield from antecedents
    groups: dict[tuple[int, str], list[Antecedent]] = {}
    for each in antecedents:
        groups.setdefault((id(each.clause), each.role), []).append(each)
    for group in groups.values():
        if group[1:] and group[0].clause:
            members = tuple(each.phrase for each in group)
            text = " and ".join(each.text for each in members)
            yield replace(group[0], phrase=Phrase(text, plural=True, members=members))


def _with(clause: Clause, pronoun: Phrase, meant: Phrase) -> Clause:
    def put(phrase: Phrase) -> list[Phrase]:
        if phrase is pronoun:
            return list(meant.members) or [replace(meant, clause=None)]
        if phrase.owner and any(each is pronoun for each in phrase.owner.walk()):
            tail = phrase.text.removeprefix(phrase.owner.text).removeprefix("'s")
            return [
                replace(
                    phrase,
                    owner=owner,
                    text=f"{owner.text}'s{tail}" if tail != phrase.text else tail,
                )
                for owner in put(phrase.owner)
            ]
        return [phrase]

    parts = [
        (
            "at"
            if clause.verb in ("work", "study")
            else "to"
            if clause.verb in ("move", "go")
            else "in",
            new,
        )
        if role == "where" and phrase is pronoun
        else (role, new)
        for role, phrase in clause.parts
        for new in put(phrase)
    ]
    subjects = [new for each in clause.subjects for new in put(each)]
    said = clause.said.replace("'s", "is") if pronoun in clause.subjects else clause.said
    return replace(clause, subjects=subjects, parts=parts, said=said)


def _reading(branch: _Branch, stater: Stater, analysis: Analysis, probability: float) -> Reading:
    for clause, link in branch.clauses:
        stater.state(clause, link)
    text = "; ".join(_sentence(c) for c, _ in branch.clauses) if branch.reasons else analysis.text
    reason = "; ".join(branch.reasons) or "as it stands"
    return Reading(text, probability, reason, branch.ambiguity, tuple(stater.claims), branch.used)


def _sentence(clause: Clause) -> str:
    parts = (
        p.text if role in ("object", "how", "where") else f"{role} {p.text}"
        for role, p in clause.parts
    )
    return " ".join([" and ".join(each.text for each in clause.subjects), clause.said, *parts])


def _merged(readings: Sequence[Reading]) -> tuple[Reading, ...]:
    """Readings that come to the same facts are one."""
    merged: dict[object, Reading] = {}
    for each in readings:
        facts = [(c.fact.topic, *(part.thing.id for part in c.fact.parts)) for c in each.facts]
        first = merged.get(key := tuple(facts))
        merged[key] = (
            replace(first, probability=first.probability + each.probability) if first else each
        )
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
    seen: set[str] = {YOU.id}
    for clause in clauses:
        for each in pointing.in_clause(clause, 1.0):
            phrase = each.phrase
            is_property = (
                phrase.owner
                and not phrase.name
                and not meanings.is_being(phrase.noun)
                and clause.verb == "be"
                and each.role == "subject"
                and clause.role("object")
            )
            words = meanings.stems([phrase.name] if phrase.name else phrase.words)
            own = [t for t in stated if words and words <= meanings.stems(t.name.split())]
            things = (
                []
                if is_property
                else (stater.known(phrase) if phrase.owner else own[:1]) or own[:1]
            )
            if not things:
                yield Referent(phrase.text, person=each.person, plural=phrase.plural)
            for thing in (thing for thing in things if thing.id not in seen):
                seen.add(thing.id)
                referent = pointing.referent_of(thing, each.person)
                names = stater.notebook.names(thing)
                is_had = phrase.owner and phrase.owner.pronoun == "i" and not names
                yield replace(
                    referent,
                    text=names[0]
                    if names
                    else f"my {referent.text.split(' ', 1)[-1]}"
                    if is_had
                    else referent.text,
                )
