"""Fills the gap of a question from told facts."""

from collections.abc import Iterator
from dataclasses import replace

from clew.agent.documents.dates import spelled
from clew.agent.memory import identifying, meanings, timing, topics
from clew.agent.memory.finding import Finder, Found, best, distinct, noun, scaled
from clew.agent.memory.frames import PLACES, Clause, Phrase
from clew.agent.memory.idioms import plain
from clew.agent.memory.matching import UNDATED, matches, means
from clew.agent.memory.notebook import YOU, bare
from clew.agent.memory.paraphrase import paraphrased
from clew.agent.memory.predicates import propositions
from clew.agent.memory.propositions import Proposition, literal, own_topic, verbal

_HANDING = tuple(map(own_topic, ("lend", "give", "loan", "hand", "send")))
_TRADES = tuple(map(own_topic, ("make", "run", "sell", "build", "teach", "design", "produce")))


class Solver(Finder):
    def solve(self, clause: Clause) -> list[Found]:
        return distinct(self.every(clause))

    def every(self, clause: Clause) -> list[Found]:
        """An answer comes once for each fact that gives it."""
        clause = plain(clause)
        gap = clause.gap
        if gap is None or not clause.subjects:
            return []
        found = self._of_idiom(clause, gap)
        if found is None:
            found = self._of_verb(clause, gap) or paraphrased(self, clause, gap)
        return [each for one in found for each in self._told_more(one, gap)]

    def _told_more(self, found: Found, gap: Phrase) -> list[Found]:
        """ "A car" is no answer to "what car?", but what it was said to be is."""
        if gap.gap not in ("what", "kind") or found.thing.noun != gap.noun or not gap.words:
            return [found]
        if identifying.says_more(self, found.thing, gap):
            return [found]
        self.notebook.read_about([found.thing])
        is_many = not topics.is_single(found.path[-1].topic) if found.path else False
        return identifying.kinds(self, found, gap) or [found] * is_many

    def _of_idiom(self, clause: Clause, gap: Phrase) -> list[Found] | None:
        """None where the verb is to be taken at its word."""
        subject, verb = clause.subjects[0], clause.verb
        role = next((role for role, phrase in clause.parts if phrase is gap), "subject")
        if clause.negated:
            return None
        if verb == "have" and role in ("subject", "object"):
            return self._owners(clause, gap) if subject.gap else self._had(subject, clause, gap)
        if verb in ("called", "named", "call") and role == "object" and gap.gap == "what":
            return identifying.names(self, (clause.role("object")[1:] or [subject])[0], clause)
        if verb == "be" and role == "object":
            if subject.words and subject.determiner in ("a", "an"):  # "who is a pilot?"
                return self._of_verb(replace(clause, subjects=[gap], parts=[(role, subject)]), gap)
            return identifying.identity(self, subject, clause, gap)
        if verb in ("be", "located", "situated") and role in ("where", *PLACES):
            return self.of_kind(identifying.whereabouts(self, subject, clause), gap) or None
        if verb == "be" and role == "of" and clause.role("object"):
            return self._wholes(subject, clause.role("object")[0], clause)
        if verb == "be" and role == "when":
            return identifying.dates(self, subject, clause) or None
        if verb == "do" and role == "object" and not gap.words and len(clause.parts) == 1:
            return self._doings(subject, clause)
        if "favourite" in clause.marks and gap.words:
            return self.related(self.things(subject), noun("favourite", *gap.words), clause) or None
        return None

    def _of_verb(self, clause: Clause, gap: Phrase) -> list[Found]:
        asks_time = gap.gap in ("when", "long")
        for asked in _wordings(clause, gap):
            found = [
                each for each in matches(self, asked) if each.path[-1].negated == clause.negated
            ]
            begun = {"begun"} if asks_time and clause.past else set()
            when = replace(clause, marks=clause.marks | asked.marks | begun)
            found = best(self.in_time(found, when, gap))
            if asks_time:
                found = [dated for each in found for dated in _dated(each, gap)]
            elif gap.gap == "where" and clause.role("object") and "all" not in clause.marks:
                found = found[:1]  # a thing is in one place
            if found := self.of_kind(found, gap):
                return found
        return []

    def _had(self, subject: Phrase, clause: Clause, gap: Phrase) -> list[Found]:
        owners = self.things(subject)
        if len(clause.parts) > 1 and clause.past:  # "for dinner"
            return self._of_verb(replace(clause, verb="eat"), gap)
        if not gap.words:
            had = [
                owner.then(fact)
                for owner in owners
                for fact in self.facts_of(owner.thing)
                if (fact.nominal or fact.topic in ("car", "purchase")) and fact.parts[1:]
                if not meanings.is_person(fact.relation.split()[-1])
                if not fact.parts[1].thing.named
                or meanings.is_animal(fact.topic)
                or not fact.nominal
            ]
            return self.in_time(had, clause)
        found = self.related(owners, gap, clause)
        if gap.gap == "kind" and meanings.is_being(gap.noun):
            return [kind for each in found for kind in identifying.kinds(self, each, gap)]
        return found or paraphrased(self, clause, gap)

    def _owners(self, clause: Clause, gap: Phrase) -> list[Found]:
        """Who has it: the one to whom it was last handed, or else whose it is."""
        had = clause.role("object")
        if not had:
            return []
        self.things(had[0])
        facts = [f for f in self.notebook if f.parts[1:] and not f.negated]
        facts = [fact for fact in facts if means(self, had[0], fact.parts[1].thing)]
        handed = [f for f in facts[:1] if f.topic in _HANDING and "own" not in clause.said]
        takers = [Found(p.thing, (fact,)) for fact in handed for p in fact.parts if p.role == "to"]
        owners = [Found(fact.parts[0].thing, (fact,)) for fact in facts if fact.nominal]
        return self.of_kind(takers or self.in_time(owners, clause), gap)

    def _wholes(self, subject: Phrase, role: Phrase, clause: Clause) -> list[Found]:
        """Of what something is a member, a part or the capital."""
        found = [
            start.then(fact, fact.parts[0].thing)
            for start in self.things(subject)
            for fact in self.links_to(start.thing)
            if role.noun == "part" or meanings.same_noun(role.noun, fact.relation.split()[-1])
        ]
        return self.in_time(found, clause)

    def _doings(self, subject: Phrase, clause: Clause) -> list[Found]:
        """With no time it asks for a job; with one, for what was or is done then."""
        starts = self.things(subject)
        facts = [(start, fact) for start in starts for fact in self.facts_of(start.thing)]
        if not clause.times:
            job = noun("hobby" if "fun" in clause.marks else "job")
            trades = [
                s.then(f) for s, f in facts if f.topic in _TRADES and f.parts[1:] and not f.until
            ]
            return self.related(starts, job, clause) or scaled(trades, 0.8)
        since, _ = timing.period(clause, self.now)
        done = [
            start.then(fact, bare(fact.quote.split(maxsplit=1)[-1], named=False))
            for start, fact in facts
            if (fact.since and fact.since >= since if since else timing.shares_time(fact, clause))
        ]
        return self.in_time(done, clause)


def _wordings(clause: Clause, gap: Phrase) -> Iterator[Proposition]:
    """ "Where do you work?" can be answered by "work at" or by "work in"."""
    subject, verb = clause.subjects[0], clause.verb
    others = [slot for slot in clause.parts if slot[1] is not gap]
    role = next((role for role, phrase in clause.parts if phrase is gap), "")
    roles = ("at", "in", "to", *["object"] * (verb == "visit")) if role == "where" else ()
    asked = [
        one
        for each in roles
        if topics.of_verb(verb, each)
        for one in verbal(subject, verb, [(each, gap), *others], clause)
    ]
    asked += propositions(replace(clause, times=[]))
    if verb != "be":
        asked += literal(subject, verb, clause.parts, clause)
    if verb == "go" and clause.past and not others:
        asked += verbal(subject, "visit", [("object", gap)], clause)
    if verb in ("visit", "been") and not others:
        asked += literal(subject, "go", [("to", gap)], clause)
    if verb == "park" and subject.pronoun == "i" and not others:
        asked += verbal(noun("car"), verb, [("in", gap)], clause)
    known = [phrase for phrase in clause.phrases if phrase.name or phrase.owner]
    for one in asked:
        filled = [one.subject, *(phrase for _, phrase in one.parts)]
        if gap in filled and (one.nominal or all(each in filled for each in known)):
            yield one


def _dated(found: Found, gap: Phrase) -> Iterator[Found]:
    """An event that was told without a date is taken to be news of its day."""
    since = found.path[-1].since
    if found.thing not in (UNDATED, YOU):
        yield found
    elif since and gap.gap == "when":
        day = bare(f"{spelled(since.date())} or before")
        yield replace(found, thing=day, score=found.score * 0.8)
