"""Reads the corpus's plan notation into plans whose names and values are numbered slots."""

import re
from dataclasses import dataclass, replace

from clew.cypher.plan import (
    AnyOf,
    Formula,
    Match,
    Mean,
    Measure,
    Not,
    Plan,
    Property,
    Rank,
    Step,
    Test,
)
from training.domains import CorpusError, Domain

TOKEN = re.compile(r"[<>][A-Za-z_]\w*|[.:@]\w+|<=|>=|!=|\w+|\S")
AGGREGATES = ("sum", "avg", "min", "max")
OPERATORS = ("=", "<", "<=", ">", ">=", "contains", "starts", "ends", "!=")
PROPERTY_KINDS = {"number": "number", "year": "number", "date": "date", "bool": "boolean"}
OTHER = ("other",)
"""Stands in `Match.excluding` for the nodes that the question names."""


@dataclass(frozen=True, order=True)
class Slot:
    """The question's bracketed span of this number, from 0."""

    index: int


def flip(direction: str) -> str:
    return {"out": "in", "in": "out", "both": "both"}[direction]


def properties_in(measure: Measure) -> list[Property]:
    reads = measure.formula.operands if measure.formula else (measure,)
    return [each.property for each in reads if each.property]


def read_plan(text: str, domain: Domain) -> Plan | None:
    """The plan, checked against the schema; None for `none`."""
    reader = _Reader(TOKEN.findall(text), domain)
    plan = reader.plan()
    if reader.peek():
        raise CorpusError(f"unexpected {reader.peek()!r}")
    return plan


class _Reader:
    def __init__(self, tokens, domain):
        self.tokens, self.domain = tokens, domain

    def peek(self):
        return self.tokens[0] if self.tokens else ""

    def take(self, *expected):
        if not self.tokens or (expected and self.peek() not in expected):
            raise CorpusError(f"expected {' or '.join(expected) or 'more'}, not {self.peek()!r}")
        return self.tokens.pop(0)

    def accept(self, token):
        return self.peek() == token and bool(self.take())

    def at_step(self):
        return bool(re.match(r"[<>][A-Za-z_]", self.peek()))

    def plan(self):
        kinds = ("none", "list", "ask", "count", "get", "each", "by", "most", "fewest")
        kind = self.take(*kinds, "path", "flow", *AGGREGATES)
        if kind == "none":
            return None
        subject = self.match()
        if kind in ("list", "ask"):
            return Plan("list" if kind == "list" else "exists", subject)
        if kind in ("path", "flow"):
            goal = self.match()
            if not (subject.nodes and goal.nodes) or subject.where or goal.where:
                raise CorpusError("a path joins two named nodes")
            return Plan(kind, subject, goal=goal)
        if kind == "each":
            return Plan("each", subject, self.measure(subject.label))
        if kind in ("by", "most", "fewest"):
            by = self.property(subject.label)
            if kind == "by":
                return Plan("group", subject, self.measure(subject.label, bare=True), by)
            return Plan("group", subject, Measure("count"), by, keep=kind)
        measure = self.measured("value" if kind == "get" else kind, subject.label, bare=True)
        return Plan("measure", *_rerooted(subject, measure))

    def match(self):
        label = self.take()
        if label not in self.domain.kinds:
            raise CorpusError(f"no label {label!r}")
        nodes = []
        while self.peek().startswith("@"):
            nodes.append(self.slot())
        match = Match(label, tuple(nodes) or None)
        if self.accept("("):
            match = self.clause(match)
            while self.take(",", ")") == ",":
                match = self.clause(match)
        return match

    def slot(self):
        if not re.fullmatch(r"@\d+", self.peek()):
            raise CorpusError(f"expected a bracketed value such as @1, not {self.peek()!r}")
        return Slot(int(self.take()[1:]) - 1)

    def clause(self, match):
        if self.accept("other"):
            return replace(match, excluding=OTHER)
        if self.peek() in ("top", "bottom"):
            descending = self.take() == "top"
            count = self.slot() if self.peek().startswith("@") else 1
            return replace(match, rank=Rank(self.measure(match.label), descending, count))
        either = self.accept("or")
        clause = self.condition(match.label)
        if not either:
            return replace(match, where=(*match.where, clause))
        if not match.where:
            raise CorpusError("`or` needs a clause before it")
        *before, last = match.where
        options = last.clauses if isinstance(last, AnyOf) else (last,)
        return replace(match, where=(*before, AnyOf((*options, clause))))

    def condition(self, label):
        if self.accept("not"):
            return Not(self.condition(label))
        return self.step(label)[0] if self.at_step() else self.test(self.measure(label))

    def step(self, label):
        token = self.take()
        direction = "out" if token[0] == ">" else "in"
        tested = []
        if self.accept("["):
            while not self.accept("]"):
                tested.append(self.take())
        target = self.match()
        relation = self.domain.relation(label, token[1:], direction, target.label)
        inner, tests = _Reader(tested, self.domain), []
        while inner.peek():
            tests.append(inner.test(Measure("value", (), inner.property(None, relation))))
            inner.accept(",")
        if not all(isinstance(test, Test) for test in tests):
            raise CorpusError("a relationship's test cannot be negated")
        direction = "both" if relation.cardinality == "sym" else direction
        return Step(token[1:], direction, target, tuple(tests)), relation

    def property(self, label, relation=None):
        token = self.take()
        if token == ".name" and label:
            return Property("name")
        owner = {":": relation, ".": self.domain.kinds.get(label)}.get(token[0])
        if owner is None or token[1:] not in owner.attributes:
            raise CorpusError(f"no property {token} at {label or 'this relationship'}")
        kind = owner.attributes[token[1:]].kind
        return Property(
            token[1:], PROPERTY_KINDS.get(kind, "text"), token[0] == ":", kind == "list"
        )

    def measure(self, label, bare=False):
        if self.peek().startswith("."):
            return Measure("value", (), self.property(label))
        return self.measured(self.take("count", *AGGREGATES), label, bare)

    def measured(self, function, label, bare):
        steps, relation = [], None
        while self.at_step():
            step, relation = self.step(label)
            steps.append(step)
            label = step.target.label
        if function == "count" and self.peek()[:1] not in (".", ":"):
            if not steps and not bare:
                raise CorpusError("count what? give a step")
            return Measure("count", tuple(steps))
        prop = self.property(label, relation)
        if self.accept("*"):
            factors = (Measure("value", (), x) for x in (prop, self.property(label, relation)))
            return Measure(function, tuple(steps), formula=Formula("*", tuple(factors)))
        if function in AGGREGATES and prop.kind not in ("number", "date"):
            raise CorpusError(f"{function} needs a number or a date")
        return Measure(function, tuple(steps), prop)

    def test(self, measure):
        if self.accept("present"):
            return Test(measure, "present")
        if self.peek() in ("true", "false"):
            if not measure.property or measure.property.kind != "boolean":
                raise CorpusError("only a bool is true")
            test = Test(measure, "=", True)
            return test if self.take() == "true" else Not(test)
        operator = self.take(*OPERATORS)
        if self.accept("0"):
            value = 0
        elif self.accept("mean"):
            value = Mean()
        else:
            value = self.match() if self.peek() in self.domain.kinds else self.slot()
        return (
            Not(Test(measure, "=", value)) if operator == "!=" else Test(measure, operator, value)
        )


def _rerooted(subject, measure):
    """Move the subject to the measured node, or to the start of the measured relationship."""
    kept = 1 if any(each.on_edge for each in properties_in(measure)) else 0
    steps = list(measure.steps)
    while len(steps) > kept:
        step = steps.pop(0)
        back = replace(step, direction=flip(step.direction), target=subject)
        subject = replace(step.target, where=(*step.target.where, back))
    return subject, replace(measure, steps=tuple(steps))
