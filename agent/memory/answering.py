"""Answers from the user's own sentences. Their facts add what a reader cannot see: the rest of a
long list, and when each value held."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from clew.agent.english import analyse
from clew.agent.english.dates import spelled, stated
from clew.agent.english.referents import Referent
from clew.agent.english.terms import terms
from clew.agent.memory.cues import ids_of, topic_cue
from clew.agent.memory.finding import Line, Search, stands_in
from clew.agent.memory.phrasing import recited, to_you
from clew.agent.memory.rereading import reread
from clew.agent.memory.results import Recalled, Recollection
from clew.agent.memory.understanding import referents
from clew.cypher.describe.english import listed
from clew.graph_store.ledger import Ledger
from clew.graph_store.told import USER, Told

MOST = 2_000
"""The facts that a list or a count reads."""
_LEAST = 0.35
_INDEXED = 0.6
"""The least probability of a long list whose items are all facts. It is set, not fitted."""
_NO_ANSWER = {"when": {"GPE", "LOC", "ORG", "FAC"}, "where": {"DATE", "TIME"}}
_SHOWN, _QUOTED = 12, 300


class Found(NamedTuple):
    name: str
    line: Line | None
    fact: Told | None


def answer(question: str, search: Search, ledger: Ledger, latest: Line | None) -> Recollection:
    """`latest` is what the question's own message states."""
    lines = [*search.read(), *filter(None, [latest])]
    text, starts = _joined(lines)
    read = reread(question, text) if lines else None
    if read is None or not read.spans or (read.probability < _LEAST and not read.spans[2:]):
        return _citing(Recollection(), search, [])
    if read.kind == "about":
        return _about(question[slice(*read.spans[0])], search, lines, ledger, read.probability)
    found, is_cut = [], False
    for start, end in read.spans:
        line = lines[sum(at <= start for at in starts) - 1]
        name = text[start:end].partition("\n")[0].strip(" ,.")
        own = (
            f for f in line.facts if any(_is_named(part, name) for part in (f.object, f.subject))
        )
        found.append(
            Found(name, line, max(own, key=lambda f: _is_named(f.object, name), default=None))
        )
    if read.kind in ("list", "count"):
        found = [each for each in found if not _is_of_another_kind(each, question)]
        found, is_cut = _completed(_in_time(question, found, search, lines), lines, ledger)
    found = list({each.name.casefold(): each for each in found}.values())
    answers = tuple(Recalled(each.name, _path(each.fact, question, search)) for each in found)
    is_indexed = len(found) > 2 and all(each.fact for each in found)
    chance = max(read.probability, _INDEXED * is_indexed)
    if not answers or chance < _LEAST:
        return _citing(Recollection(), search, [])
    if read.kind != "list":
        name = str(len(found)) if read.kind == "count" else read.kind
        answers = (Recalled(name, tuple(fact for each in answers for fact in each.facts)),)
    names = [each.name for each in answers]
    said = listed(names[:_SHOWN] + [f"{len(names) - _SHOWN:,} more"] * (len(names) > _SHOWN), "and")
    spoken = tuple(_spoken_of(found, question)) if read.kind == "list" else ()
    whole = Recollection(answers, chance, f"{said}. {_grounds(found)}", (), spoken, is_cut)
    return _citing(whole, search, [each.line for each in found if each.line])


def _joined(lines: Sequence[Line]) -> tuple[str, list[int]]:
    """A message a line, and where each of `lines` starts."""
    text, starts = "", []
    for line, before in zip(lines, [None, *lines], strict=False):
        text += "" if before is None else " " if before.turn == line.turn else "\n"
        starts.append(len(text))
        meant = (f" ({f.quote})" for f in line.facts if f.link.startswith("meant"))
        text += line.text + "".join(meant)
    return text, starts


def _is_named(name: str, words: str) -> bool:
    return name != USER and (stands_in(name, words) or stands_in(words, name))


def _is_of_another_kind(found: Found, question: str) -> bool:
    """A place does not say when, nor a date where."""
    tokens = analyse(found.line.text).tokens if found.line else ()
    kinds = {each.entity for each in tokens if each.folded and stands_in(each.text, found.name)}
    return bool(kinds) and kinds <= _NO_ANSWER.get(analyse(question).tokens[0].folded, set())


def _in_time(question: str, found: list[Found], search: Search, lines: list[Line]) -> list[Found]:
    """A value that has ended does not answer about the present, nor any about another's year."""
    tokens = analyse(question).tokens
    is_past = any(
        t.tag in ("VBD", "VBN") or t.lemma in ("ex", "old", "previous", "former") for t in tokens
    )
    years = [each.days[0].year for each in stated(question, 1) if each.days[0].year > 1]

    def held(fact: Told) -> bool:
        if not years:
            return fact.current
        return (
            (fact.since.year if fact.since else 0) <= years[0] <= (fact.until or datetime.max).year
        )

    def timely(each: Found) -> Iterator[Found]:
        fact = each.fact
        if (
            not fact
            or held(fact)
            or (is_past and not years)
            or not _is_named(fact.object, each.name)
        ):
            yield each
            return
        for other in search.facts.values():
            is_chained = fact.ended_by and topic_cue(other) == topic_cue(fact) and not other.negated
            if (is_chained or other.ended_by == fact.id) and other.confidence and held(other):
                yield Found(other.object, next((x for x in lines if other in x.facts), None), other)

    return [other for each in found for other in timely(each)]


def _completed(found: list[Found], lines: list[Line], ledger: Ledger) -> tuple[list[Found], bool]:
    """Where the reader took nearly all the like facts that it saw, adds those that it did not."""
    taken = [(e.fact, int(_is_named(e.fact.object, e.name))) for e in found if e.fact]
    if len(taken) < 3:
        return found, False
    fact, side = taken[len(taken) // 2]
    common = set.intersection(*({*terms((f.subject, f.object)[side])} for f, _ in taken))

    def is_alike(other: Told) -> bool:
        is_so = other.current and not other.negated and other.topic == fact.topic
        is_so &= common <= {*terms((other.subject, other.object)[side])}
        return is_so and ids_of(other)[1 - side] == ids_of(fact)[1 - side]

    seen = {each.id for line in lines for each in line.facts if is_alike(each)}
    if sum(each.id in seen for each, _ in taken) < max(0.7 * len(seen), 3):
        return found, False
    facts, capped = ledger.cued([topic_cue(fact) if side else ids_of(fact)[1]], MOST)
    known = {each.id for each, _ in taken} | (seen if len(seen) < 8 else set())
    more = [each for each in facts[::-1] if is_alike(each) and each.id not in known]
    return found + [Found((f.subject, f.object)[side], None, f) for f in more], bool(capped)


def _path(fact: Told | None, question: str, search: Search) -> tuple[Told, ...]:
    """The fact, after those that lead to its subject from the user."""
    path = [fact] if fact else []
    while path and len(path) < 4 and not stands_in(path[0].subject, question):
        links = (f for f in search.facts.values() if f.current and f.nominal and f not in path)
        if not (link := next((f for f in links if ids_of(f)[1] == ids_of(path[0])[0]), None)):
            break
        path.insert(0, link)
    return tuple(path)


def _grounds(found: Sequence[Found]) -> str:
    quotes: dict[str, list[str]] = {}
    lines = {(e.line.turn.id, e.line.place): (e.line, e.name) for e in found if e.line}
    for line, name in [*lines.values()][-3:]:
        room = _QUOTED // min(len(lines), 3)
        start = max(min(line.text.find(name) - room // 2, len(line.text) - room), 0)
        text = (
            "…" * bool(start)
            + line.text[start : start + room]
            + "…" * bool(line.text[start + room :])
        )
        day = spelled(datetime.fromisoformat(line.turn.at).astimezone().date())
        quotes.setdefault(day, []).append(f"“{text}”")
    said = "; ".join(f"on {day}: {' '.join(texts)}" for day, texts in quotes.items())
    return (
        f"You told me {said}"
        if said
        else f"You told me: {recited([e.fact for e in found if e.fact])}."
    )


def _spoken_of(found: Sequence[Found], question: str) -> Iterator[Referent]:
    for each in found[:50]:
        own = [*referents(each.fact)] if each.fact else []
        yield from (one for one in own if not _is_named(one.text, each.name))
        named = (one for one in own if _is_named(one.text, each.name))
        is_who = question.lower().startswith("who")
        yield replace(next(named, Referent(each.name, person=is_who)), role="answer")


def _about(
    topic: str, search: Search, lines: list[Line], ledger: Ledger, chance: float
) -> Recollection:
    """The facts that hold of something, and the sentences on it that gave none."""
    wanted = {*terms(topic)} - {"myself"}
    known = search.facts.values() if wanted else ledger.newest(MOST)
    facts = [fact for fact in known if fact.current and wanted <= {*terms(fact.quote)}]
    names = {ids_of(fact)[1] for fact in facts if fact.nominal and wanted}
    facts += [f for f in known if f.current and f not in facts and ids_of(f)[0] in names]
    plain = [line for line in lines if not line.facts and wanted <= {*terms(line.text)}]
    plain = plain[-3:] if wanted or not facts else []
    answers = [
        *(Recalled(to_you(f), (f,)) for f in facts),
        *(Recalled(line.text) for line in plain),
    ]
    texts = [f"You told me: {recited(facts, 30)}."] * bool(facts)
    texts += [_grounds([Found(topic, line, None) for line in plain])] if plain else []
    whole = Recollection(
        tuple(answers), chance * bool(answers), " ".join(texts), truncated=len(facts) == MOST
    )
    return _citing(whole, search, plain)


def _citing(recollection: Recollection, search: Search, lines: Sequence[Line]) -> Recollection:
    cited = {line.turn.id for line in lines}
    passages = (each.model_copy(update={"cited": each.id in cited}) for each in search.passages())
    ranked = sorted(passages, key=lambda each: (each.cited, each.score, each.at), reverse=True)
    return replace(recollection, passages=tuple(ranked[:10]))
