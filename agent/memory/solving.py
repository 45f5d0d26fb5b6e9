"""Fills the gap of a question from told facts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from clew.agent.documents.dates import spelled
from clew.agent.memory import fitting, meanings, taxonomy, timing, topics
from clew.agent.memory.finding import Finder, Found, best, distinct, scaled
from clew.agent.memory.frames import PLACES, Clause, Phrase
from clew.agent.memory.idioms import plain
from clew.agent.memory.matching import Matcher
from clew.agent.memory.notebook import YOU, bare
from clew.agent.memory.paraphrase import paraphrased
from clew.agent.memory.propositions import KIND, VALUE, Proposition, propositions, verbal
from clew.graph_store.told import Thing, Told

_ENCLOSURES = 3
"""How many told steps lead from a room to its building, its town and its country."""


class Solver(Finder):
    def solve(self, clause: Clause) -> list[Found]:
        return distinct(self.every(clause))

    def every(self, clause: Clause) -> list[Found]:
        """An answer comes once for each fact that gives it."""
        clause = plain(clause)
        gap = clause.gap
        if gap is None:
            return []
        found = self._of_idiom(clause, gap)
        if found is None:
            found = self._of_verb(clause, gap) or paraphrased(self, clause, gap)
        return found

    def _of_idiom(self, clause: Clause, gap: Phrase) -> list[Found] | None:
        """None where the verb is to be taken at its word."""
        subject, verb = clause.subjects[0], clause.verb
        if subject.gap:
            return self._owners(clause, gap) if verb == "have" else None
        role = next(role for role, phrase in clause.parts if phrase is gap)
        if verb in ("called", "named", "call") and role == "object":
            return self._names((clause.role("object")[1:] or [subject])[0], clause)
        if verb == "be" and role == "object":
            return self._identity(subject, clause, gap)
        if verb in ("be", "located", "situated") and role in ("where", *PLACES):
            return self._of_kind(self.whereabouts(subject, clause), gap) or self._of_verb(
                clause, gap
            )
        if verb == "be" and role == "when":
            return self._dates(subject, clause) or self._of_verb(clause, gap)
        if verb == "have" and role == "object":
            return self._possessions(subject, clause, gap)
        if verb == "do" and role == "object" and not gap.words and len(clause.parts) == 1:
            if clause.times:
                return self._doings(subject, clause)
            noun = "hobby" if "fun" in clause.marks else "job"
            return self.related(self.things(subject), Phrase(noun, words=(noun,)), clause)
        if "favourite" in clause.marks and gap.words:
            favourite = replace(gap, words=("favourite", *gap.words))
            return self.related(self.things(subject), favourite, clause) or None
        return None

    def _of_verb(self, clause: Clause, gap: Phrase) -> list[Found]:
        found: list[Found] = []
        for asked in self._wordings(clause, gap):
            matches = [each.found for each in Matcher(self).matches(asked) if not each.fact.negated]
            begun = "begun" in asked.marks or gap.gap in ("when", "long") and clause.past
            when = replace(
                clause, marks=clause.marks | asked.marks | ({"begun"} if begun else set())
            )
            found = best(self.in_time(matches, when, gap))
            if gap.gap in ("when", "long"):
                found = [dated for each in found for dated in _dated(each, gap)]
            if found := self._of_kind(found, gap):
                break
        return found

    def _wordings(self, clause: Clause, gap: Phrase) -> Iterator[Proposition]:
        """ "Where do you work?" can be answered by "work at" or by "work in"."""
        subject = clause.subjects[0]
        others = [slot for slot in clause.parts if slot[1] is not gap]
        role = next((role for role, phrase in clause.parts if phrase is gap), "")
        roles = ("at", "in", "to") if role == "where" else ()
        for each in (*roles, *(["object"] if roles and clause.verb == "visit" else ())):
            if topics.of_verb(clause.verb, each):
                asked = verbal(subject, clause.verb, [(each, gap), *others], clause)
                yield from (
                    one
                    for one in asked
                    if one.parts[0][1] is gap and not one.parts[1:] or not others
                )
        for one in propositions(replace(clause, times=[])):
            if gap in (one.subject, *(phrase for _, phrase in one.parts)):
                yield one
        if roles and clause.verb == "go" and clause.past and not others:
            yield from verbal(subject, "visit", [("object", gap)], clause)

    def _of_kind(self, found: Sequence[Found], gap: Phrase) -> list[Found]:
        """Those of the kind that is asked for; for a place, the one around it that is."""
        if not gap.words or gap.gap in ("when", "long"):
            return list(found)
        if gap.owner:  # "which of my sisters"
            among = self.things_at(replace(gap, gap=""), Clause())
            return [f for f in found if any(self.notebook.same(f.thing, a.thing) for a in among)]
        if taxonomy.is_a(gap.noun, "location", "building", senses=2):
            found = [self._enclosing(each, gap) for each in found]
        fits = [(each.thing, self.kind_fit(gap.words, each.thing)) for each in found]
        sure = [thing for thing, fit in fits if fit == 1]
        is_role = meanings.is_being(gap.noun) and sure
        kept = sure if is_role else fitting.best_fitting(gap.words, fits)
        return [each for each in found if each.thing in kept]

    def _enclosing(self, start: Found, gap: Phrase) -> Found:
        here = start
        for _ in range(_ENCLOSURES + 1):
            if self.kind_fit(gap.words, here.thing) == 1:
                return here
            self.notebook.read_about([here.thing])
            facts = self.said_of(here.thing, "location", "home")
            around = [
                p for p in here.path[-1].parts[2:] if p.role == "in" and p.thing != here.thing
            ]
            if not facts and not around:
                break
            here = (
                here.then(facts[0], facts[0].parts[1].thing)
                if facts
                else replace(here, thing=around[0].thing)
            )
        keeps = gap.noun in ("city", "town") and taxonomy.is_a(here.thing.name.lower(), "country")
        return start if keeps or not self.kind_fit(gap.words, here.thing) else here

    def whereabouts(self, subject: Phrase, clause: Clause) -> list[Found]:
        """Where each was last said to be, or to have been put."""
        found = []
        for start in self.things_at(subject, replace(clause, past=False, parts=[], times=[])):
            if start.path and topics.value_of(start.path[-1].topic) == "place":
                found.append(start)  # "where is my home?"
                continue
            self.notebook.read_about([start.thing])
            places = [start.then(fact, place) for fact, place in self._placings(start.thing)]
            timed = clause.marks & {"past", "all"} or clause.times
            standing = [each for each in places if not each.path[-1].ended_by]
            found += self.in_time(places, clause) if timed else standing[:1]
        return found

    def _placings(self, thing: Thing) -> Iterator[tuple[Told, Thing]]:
        for fact in self.notebook:
            places = [part.thing for part in fact.parts[1:] if part.role in PLACES]
            lies = fact.topic in ("location", "home") or not (
                thing == YOU or thing.named or meanings.is_being(thing.noun)
            )
            placed = [
                p.thing for p in fact.parts if p.role == "object" or (p.role == "subject" and lies)
            ]
            if fact.negated or not fact.confidence or (fact.topic == "home" and not fact.current):
                continue
            if fact.nominal and fact.topic in ("home", "location"):
                places, placed = [fact.parts[1].thing], [fact.parts[0].thing]
            if places and any(self.notebook.same(each, thing) for each in placed):
                yield fact, places[0]
            elif places and fact.topic == "parking" and taxonomy.is_a(thing.noun, "vehicle"):
                yield fact, places[0]

    def _dates(self, subject: Phrase, clause: Clause) -> list[Found]:
        found = []
        for start in self.things(subject):
            facts = [f for f in self.notebook if self.notebook.same(f.parts[0].thing, start.thing)]
            dated = [
                start.then(f, p.thing)
                for f in facts
                for p in f.parts
                if p.role == "when" and not f.negated
            ]
            dated = [each for each in dated if each.path[-1].topic == "time"] or dated[:1]
            is_date = start.path and start.path[-1].nominal and start.thing.named
            own = [start] if is_date and not meanings.is_being(subject.noun) else []
            when = replace(
                clause, times=[], marks=clause.marks | ({"begun"} if clause.past else set())
            )
            found += self.in_time(dated, when) or own
        return found

    def _identity(self, subject: Phrase, clause: Clause, gap: Phrase) -> list[Found]:
        if subject.owner and subject.words == ("name",):
            return self._names(subject.owner, clause, subject)
        if gap.words and gap.gap != "kind":
            if found := self.related(self.things(subject), gap, clause):
                return found
        if subject.indefinite and subject.words and subject.determiner:  # "who is a pilot?"
            return self._of_verb(replace(clause, subjects=[gap], parts=[("object", subject)]), gap)
        found = []
        for start in self.things_at(subject, clause):
            self.notebook.read_about([start.thing])
            if gap.gap == "kind":
                found += self._kinds(start, gap)
            elif (
                subject.name
                or start.thing == YOU
                or not start.path
                or subject.text.lower() == start.thing.name.lower()
            ):
                found += self._roles(start, gap)
            elif gap.determiner == "how" and gap.words:
                found += self._measures(start, gap)
            elif self.notebook.names(start.thing) or not _says_only(start.thing, subject):
                found += (
                    self._of_kind([start], gap)
                    if not meanings.is_being(subject.noun)
                    or meanings.is_being(gap.noun)
                    or not gap.words
                    else []
                )
            elif gap.gap != "who":
                found += self._descriptions(start)
        return found

    def _descriptions(self, start: Found) -> list[Found]:
        facts = self.said_of(start.thing, VALUE) or self.said_of(start.thing, KIND, "time")
        return [start.then(fact, fact.parts[1].thing) for fact in facts]

    def _measures(self, start: Found, gap: Phrase) -> list[Found]:
        described = self._descriptions(start)
        return [each for each in described if any(c.isdigit() for c in each.thing.name)]

    def _kinds(self, start: Found, gap: Phrase) -> list[Found]:
        told = [each for each in self._descriptions(start) if each.path[-1].parts[1].role != "how"]
        noun = start.thing.noun
        if told or not start.thing.named or not noun:
            return told or [start]
        return [] if noun == gap.noun else [replace(start, thing=bare(noun, noun, False))]

    def _roles(self, start: Found, gap: Phrase) -> list[Found]:
        """Who or what something is: "your sister", "a vet"."""
        if start.thing == YOU:
            names = self.said_of(YOU, "name" if gap.gap == "who" else "job")
            return [start.then(fact, fact.parts[1].thing) for fact in names if not gap.words]
        if gap.words:
            return self._of_kind(self._descriptions(start), gap)
        found = []
        for fact in self.notebook:
            if fact.nominal and fact.current and not fact.negated and fact.topic != "name":
                if self.notebook.same(fact.parts[1].thing, start.thing):
                    owner = "your" if fact.parts[0].thing == YOU else f"{fact.subject}'s"
                    found.append(start.then(fact, bare(f"{owner} {fact.relation}", named=False)))
        jobs = [start.then(f, f.parts[1].thing) for f in self.said_of(start.thing, "job")]
        return found + jobs + self._descriptions(start)

    def _names(self, subject: Phrase, clause: Clause, *about: Phrase) -> list[Found]:
        if subject.pronoun == "i":
            return self.related(
                [Found(YOU)], replace(about[0] if about else subject, words=("name",)), clause
            )
        found = self.things_at(subject, clause)
        self.notebook.read_about(each.thing for each in found)
        return [
            each
            for each in found
            if self.notebook.names(each.thing) and each.thing.name != subject.text
        ]

    def _possessions(self, subject: Phrase, clause: Clause, gap: Phrase) -> list[Found]:
        owners = self.things(subject)
        if not gap.words:
            had = (
                owner.then(fact, fact.parts[1].thing)
                for owner in owners
                for fact in self.notebook
                if self.notebook.same(fact.parts[0].thing, owner.thing) and not fact.negated
                if fact.nominal
                and " my " not in f" {fact.quote.lower()} "
                and not meanings.is_person(fact.topic)
            )
            return self.in_time(list(had), clause)
        found = self.related(owners, gap, clause)
        if gap.gap == "kind" and meanings.is_being(gap.noun):
            return [kind for each in found for kind in self._kinds(each, gap)]
        return found or scaled(paraphrased(self, clause, gap), 1.0)

    def _owners(self, clause: Clause, gap: Phrase) -> list[Found]:
        had = clause.role("object")
        matcher = Matcher(self)
        found = [
            Found(role.owner, (fact,))
            for fact in (self.notebook if had and self.things(had[0]) is not None else ())
            for role in fitting.roles_in(fact)
            if fact.nominal and not fact.negated and matcher.means(had[0], role.value)
        ]
        return self._of_kind(self.in_time(found, clause), gap)

    def _doings(self, subject: Phrase, clause: Clause) -> list[Found]:
        done = [
            start.then(fact, bare(fact.quote.split(maxsplit=1)[-1], named=False))
            for start in self.things(subject)
            for fact in self.notebook
            if fact.since
            and not fact.negated
            and self.notebook.same(fact.parts[0].thing, start.thing)
            if (period := timing.period(clause, self.now))[0] is None or fact.since >= period[0]
        ]
        return self.in_time(done, clause)


def _says_only(thing: Thing, phrase: Phrase) -> bool:
    """Whether an unnamed thing is known by nothing but the words of the question."""
    said = meanings.stems([*phrase.text.split(), *phrase.words])
    own = meanings.stems(thing.name.split()) - {"s"}
    return own <= said or thing.name.startswith("your ") or "'s " in thing.name


def _dated(found: Found, gap: Phrase) -> Iterator[Found]:
    fact = found.path[-1]
    if found.thing.name:
        yield found
    elif fact.since and gap.gap == "when":
        yield replace(found, thing=bare(spelled(fact.since.date())), score=found.score * 0.8)
