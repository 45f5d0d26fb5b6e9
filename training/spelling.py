"""Spells a corpus plan out as the actions that build it, in one agreed order."""

from dataclasses import replace

from clew.agent.language.actions import KEYWORD
from clew.cypher.plan import AnyOf, Match, Mean, Measure, Not, Plan, Step
from training.catalogs import Naming
from training.domains import Domain
from training.notation import Slot, flip
from training.reading import parts


class Speller:
    """Gives each action as a keyword, an element's title, or a slot with the role that it plays:
    ("node", label), ("value", owner, property), ("literal",) or ("word",)."""

    def __init__(self, domain: Domain, naming: Naming, starts: dict[Slot, int]) -> None:
        self.domain, self.naming, self.starts = domain, naming, starts
        self.out = []

    def plan(self, plan: Plan | None) -> list:
        if plan is None:
            return [KEYWORD["none"]]
        if plan.goal:
            self._say(plan.kind)
            for match in (plan.subject, plan.goal):
                self.out.append((match.nodes[0], ("node", self.naming.labels[match.label])))
            return self.out
        plan = self._rooted(plan)
        kinds = {
            "exists": "ask",
            "group": plan.keep or "by",
            "measure": plan.measure and plan.measure.function,
        }
        kind = kinds.get(plan.kind, plan.kind)
        self._say("get" if kind == "value" else kind)
        self._match(plan.subject)
        label = plan.subject.label
        if plan.kind == "each":
            self._measure(label, plan.measure)
        elif plan.kind == "group":
            self._property(label, plan.group_by.name)
            if not plan.keep:
                self._measure(label, plan.measure)
        elif plan.kind == "measure":
            self._measured(label, plan.measure)
        return self.out

    def _rooted(self, plan: Plan) -> Plan:
        """A relationship's property is reached from the end that the question names first."""
        measure = plan.measure
        if plan.kind != "measure" or len(measure.steps) != 1 or not measure.property.on_edge:
            return plan
        if measure.times and not measure.times.on_edge:
            return plan
        [step] = measure.steps
        here, there = self._first(plan.subject), self._first(step.target)
        flipped = self.naming.types[id(self._relation(plan.subject.label, step))][1]
        if here < there or (here == there and (step.direction == "in") == flipped):
            return plan
        back = replace(step, direction=flip(step.direction), target=plan.subject)
        return replace(plan, subject=step.target, measure=replace(measure, steps=(back,)))

    def _first(self, value) -> int:
        return min((self.starts[p] for p in parts(value) if isinstance(p, Slot)), default=10_000)

    def _say(self, *keywords: str) -> None:
        self.out += [KEYWORD[keyword] for keyword in keywords]

    def _relation(self, label: str, step: Step):
        return self.domain.relation(label, step.type, step.direction, step.target.label)

    def _title(self, owner) -> str:
        if isinstance(owner, str):
            return self.naming.labels[owner]
        type_, flipped = self.naming.types[id(owner)]
        start, end = (self.naming.labels[label] for label in (owner.start, owner.end))
        return f"{end}-{type_}->{start}" if flipped else f"{start}-{type_}->{end}"

    def _property(self, owner, name: str) -> str:
        own = self.naming.properties[owner if isinstance(owner, str) else id(owner), name]
        self.out.append(f":{self._title(owner)}.{own}")
        return own

    def _nodes(self, match: Match) -> None:
        role = ("node", self.naming.labels[match.label])
        self.out += [(slot, role) for slot in sorted(match.nodes, key=self.starts.get)]

    def _match(self, match: Match) -> None:
        if match.nodes:
            self._nodes(match)
        else:
            self.out.append(f":{self._title(match.label)}")
        for clause in sorted(match.where, key=lambda c: (self._first(c), isinstance(c, Not))):
            self._clause(match.label, clause)
        if match.excluding and any(isinstance(p, Match) and p.nodes for p in parts(match.where)):
            self._say("other")
        if match.rank:
            self._say("top" if match.rank.descending else "bottom")
            if isinstance(match.rank.count, Slot):
                self.out.append((match.rank.count, ("literal",)))
            self._measure(match.label, match.rank.measure)
        self._say("end")

    def _clause(self, label: str, clause) -> None:
        if isinstance(clause, Not):
            self._say("not")
            self._clause(label, clause.clause)
        elif isinstance(clause, AnyOf):
            for index, option in enumerate(clause.clauses):
                self._say(*["or"] * bool(index))
                self._clause(label, option)
        elif isinstance(clause, Step):
            self._step(label, clause)
        else:
            self._test(label, clause)

    def _step(self, label: str, step: Step):
        relation = self._relation(label, step)
        flipped = self.naming.types[id(relation)][1]
        self.out.append(
            f"{flip(step.direction) if flipped else step.direction} {self._title(relation)}"
        )
        for test in step.tests:
            self._test(relation, test)
        self._match(step.target)
        return relation

    def _measure(self, owner, measure: Measure) -> str | None:
        if measure.function == "value":
            return self._property(owner, measure.property.name)
        self._say(measure.function)
        return self._measured(owner, measure)

    def _measured(self, label: str, measure: Measure) -> None:
        relation = None
        for step in measure.steps:
            relation, label = self._step(label, step), step.target.label
        if not measure.property:
            return self._say("end")
        for prop in filter(None, (measure.property, measure.times)):
            self._property(relation if prop.on_edge else label, prop.name)
        if measure.function in ("sum", "avg") and not measure.times:
            self.out.append("no factor")
        return None

    def _test(self, owner, test) -> None:
        name, value = self._measure(owner, test.measure), test.value
        self._say("true" if value is True else test.operator)
        if isinstance(value, Match):
            self._nodes(value)
        elif isinstance(value, Mean) or (value == 0 and value is not False):
            self._say("mean" if value else "zero")
        elif isinstance(value, Slot) and test.operator in ("contains", "starts", "ends"):
            self.out.append((value, ("word",)))
        elif isinstance(value, Slot) and name and test.measure.property.kind == "text":
            holder = (
                self._title(owner) if isinstance(owner, str) else self.naming.types[id(owner)][0]
            )
            self.out.append((value, ("value", holder, name)))
        elif isinstance(value, Slot):
            self.out.append((value, ("literal",)))
