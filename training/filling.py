"""A corpus plan with one naming's names in it, and with what its slots stand for."""

from dataclasses import replace
from random import Random

from clew.agent.english.words import Word
from clew.agent.parser.mentions import Holder, Mention
from clew.cypher.plan import (
    AnyOf,
    Clause,
    Formula,
    Match,
    Measure,
    Node,
    Not,
    Plan,
    Property,
    Rank,
    Step,
    Test,
    Within,
)
from training import noise
from training.catalogs import Naming
from training.domains import CorpusError, Domain, Relation
from training.notation import Slot, flip
from training.reading import parts


class Filler:
    """`linked` gathers the mentions that a linker would find for the names and values."""

    def __init__(
        self, domain: Domain, naming: Naming, spans: dict[Slot, Mention], literals: list[Mention]
    ) -> None:
        self._domain, self._naming, self._spans, self._literals = domain, naming, spans, literals
        self.linked: dict[Slot, Mention] = {}

    def plan(self, plan: Plan) -> Plan:
        label = plan.subject.label or ""
        return replace(
            plan,
            subject=self._match(plan.subject),
            goal=plan.goal and self._match(plan.goal),
            measure=plan.measure and self._measure(label, plan.measure),
            columns=tuple(self._measure(label, each) for each in plan.columns),
            group_by=plan.group_by and self._property(label, plan.group_by),
        )

    def node(self, slot: Slot, label: str) -> Node:
        span, name = self._spans[slot], self._naming.labels[label]
        node = Node(str(slot.index), span.text, (name,), element_id=str(slot.index))
        self.linked[slot] = replace(span, label=name, nodes=(node,), stored=span.text)
        return node

    def mentions(self, words: tuple[Word, ...], rng: Random) -> dict[Slot, Mention]:
        return {slot: noise.unsure(each, words, rng) for slot, each in self.linked.items()}

    def _match(self, match: Match) -> Match:
        label = match.label or ""
        where = tuple(self._clause(label, each) for each in match.where)
        below = (x for each in parts(where) if isinstance(each, Match) for x in each.nodes or ())
        name = self._naming.labels[label]
        return Match(
            name,
            match.nodes and tuple(self.node(slot, label) for slot in match.nodes),
            where,
            tuple(node for node in below if match.excluding and name in node.labels),
            match.rank and self._rank(label, match.rank),
        )

    def _rank(self, label: str, rank: Rank) -> Rank:
        count, skip = rank.count, rank.skip
        return Rank(
            self._measure(label, rank.measure),
            rank.descending,
            self._literal(count, "number") if isinstance(count, Slot) else count,
            self._literal(skip, "number") - 1 if isinstance(skip, Slot) else skip,
        )

    def _clause(self, owner: str | Relation, clause: Clause) -> Clause:
        match clause:
            case Not():
                return Not(self._clause(owner, clause.clause))
            case AnyOf():
                return AnyOf(tuple(self._clause(owner, each) for each in clause.clauses))
            case Within():
                return Within(self._match(clause.match))
            case Step():
                return self._step(owner, clause)[0]
        return self._test(owner, clause)

    def _step(self, label: str, step: Step) -> tuple[Step, Relation]:
        relation = self._domain.relation(label, step.type, step.direction, step.target.label)
        type, is_flipped = self._naming.types[id(relation)]
        direction = flip(step.direction) if is_flipped else step.direction
        tests = tuple(self._clause(relation, each) for each in step.tests)
        target = self._match(step.target)
        return replace(step, type=type, direction=direction, target=target, tests=tests), relation

    def _property(self, owner: str | Relation, read: Property) -> Property:
        key = owner if isinstance(owner, str) else id(owner)
        return replace(read, name=self._naming.properties[key, read.name])

    def _measure(self, owner: str | Relation, measure: Measure) -> Measure:
        steps, relation = [], owner
        for each in measure.steps:
            step, relation = self._step(owner, each)
            steps.append(step)
            owner = each.target.label

        def own(read: Property) -> Property:
            return self._property(relation if read.on_edge else owner, read)

        if measure.formula:
            factors = (Measure("value", (), own(x.property)) for x in measure.formula.operands)
            return Measure(measure.function, (*steps,), formula=Formula("*", (*factors,)))
        return Measure(measure.function, (*steps,), measure.property and own(measure.property))

    def _test(self, owner: str | Relation, test: Test) -> Test:
        measure, value = self._measure(owner, test.measure), test.value
        kind = measure.property.kind if measure.property and measure.function != "count" else ""
        if isinstance(value, Match):
            value = self._match(value)
        elif isinstance(value, Slot) and kind == "text":
            span = self._spans[value]
            if test.operator == "=":
                names = self._naming
                held = names.labels[owner] if isinstance(owner, str) else names.types[id(owner)][0]
                holder = Holder(held, measure.property.name)
                self.linked[value] = replace(span, kind="value", holder=holder, stored=span.text)
            value = span.text
        elif isinstance(value, Slot):
            value = self._literal(value, "period" if kind == "date" else "number")
        return Test(measure, test.operator, value)

    def _literal(self, slot: Slot, field: str):
        given = (getattr(m, field) for m in self._literals if m.overlaps(self._spans[slot]))
        if (found := next((each for each in given if each is not None), None)) is None:
            raise CorpusError("no literal")
        return found
