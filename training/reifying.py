"""Turns properties into nodes of their own, as graphs of bare triples hold them."""

from dataclasses import replace

from clew.cypher.plan import (
    AnyOf,
    Join,
    Match,
    Mean,
    Measure,
    Not,
    Plan,
    Property,
    Rank,
    Step,
    Test,
    Within,
)
from training.domains import Attribute, Domain, Kind, Relation
from training.notation import PROPERTY_KINDS, Slot

ORDERED = ("number", "year", "date")


class Reifier:
    """Rewrites a domain and its plans for the chosen (label, property) pairs."""

    def __init__(
        self, domain: Domain, chosen: set[tuple[str, str]], spans: dict[Slot, str]
    ) -> None:
        self.chosen, self.spans = chosen, spans
        self.domain = Domain(domain.name, {}, list(domain.relations))
        for label, kind in domain.kinds.items():
            kept = {n: a for n, a in kind.attributes.items() if (label, n) not in chosen}
            self.domain.kinds[label] = replace(kind, attributes=kept)
            for name, attribute in kind.attributes.items():
                if name not in kept:
                    self._add(label, name, attribute)

    def _add(self, label: str, name: str, attribute: Attribute) -> None:
        names, target = attribute.names, f"{label}.{name}"
        value = (
            {"value": Attribute(["value"], attribute.kind, [])} if attribute.kind in ORDERED else {}
        )
        self.domain.kinds[target] = Kind(names, "term", attribute.nouns, value)
        types = [f".{name}", *names, *names, *(f"has_{other}" for other in names)]
        cardinality = "n-n" if attribute.kind == "list" else "n-1"
        self.domain.relations.append(
            Relation(label, types, target, cardinality, {"end": attribute.nouns})
        )

    def plan(self, plan: Plan) -> Plan:
        label, subject, measure = plan.subject.label, self._match(plan.subject), plan.measure
        plain = plan.kind == "measure" and not measure.steps
        if (
            plain
            and measure.function in ("value", "count")
            and self._moved(label, measure.property)
        ):
            values = self._values(label, measure.property, subject)
            if measure.function == "value":
                return Plan("list", values)
            return Plan("measure", values, Measure("count"))
        if plan.columns:
            columns = (
                Measure("value", (Join(f".{name}", "out", Match(f"{label}.{name}")),))
                if self._moved(label, each.property) and (name := each.property.name)
                else each
                for each in plan.columns
            )
            return replace(plan, subject=subject, columns=tuple(columns))
        if plan.kind == "group" and self._moved(label, plan.group_by):
            back = Step(f".{plan.group_by.name}", "in", subject)
            measure = self._measure(label, measure)
            measure = replace(measure, steps=(back, *measure.steps))
            values = Match(f"{label}.{plan.group_by.name}")
            if plan.keep:
                return Plan("list", replace(values, rank=Rank(measure, plan.keep == "most")))
            return Plan("each", values, measure)
        return replace(plan, subject=subject, measure=measure and self._measure(label, measure))

    def _moved(self, label: str, prop: Property | None) -> bool:
        return bool(prop) and not prop.on_edge and (label, prop.name) in self.chosen

    def _values(self, label: str, prop: Property, holders: Match) -> Match:
        return Match(f"{label}.{prop.name}", where=(Step(f".{prop.name}", "in", holders),))

    def _inner(self, label: str, prop: Property) -> Property:
        held = self.domain.kinds[f"{label}.{prop.name}"].attributes
        return Property("value", PROPERTY_KINDS[held["value"].kind]) if held else Property("name")

    def _match(self, match: Match) -> Match:
        rank = match.rank
        if rank:
            rank = replace(rank, measure=self._measure(match.label, rank.measure))
        return replace(
            match, where=tuple(self._clause(match.label, c) for c in match.where), rank=rank
        )

    def _measure(self, label: str, measure: Measure) -> Measure:
        steps = tuple(self._clause(None, step) for step in measure.steps)
        label = steps[-1].target.label if steps else label
        if not self._moved(label, measure.property):
            return replace(measure, steps=steps)
        name = measure.property.name
        steps += (Step(f".{name}", "out", Match(f"{label}.{name}")),)
        if measure.function == "count":
            return Measure("count", steps)
        function = "max" if measure.function == "value" else measure.function
        return Measure(function, steps, self._inner(label, measure.property))

    def _clause(self, label, clause):
        match clause:
            case Not(inner):
                return Not(self._clause(label, inner))
            case AnyOf(clauses):
                return AnyOf(tuple(self._clause(label, inner) for inner in clauses))
            case Within():
                return clause
            case Step():
                return replace(clause, target=self._match(clause.target))
        measure, value = clause.measure, clause.value
        peer = isinstance(value, Match | Mean)
        if (
            measure.steps
            or not self._moved(label, measure.property)
            or (peer and clause.operator != "=")
        ):
            return replace(clause, measure=self._measure(label, measure))
        prop = measure.property
        target = Match(f"{label}.{prop.name}")
        if isinstance(value, Match):
            target = self._values(label, prop, value)
        elif (
            clause.operator == "="
            and isinstance(value, Slot)
            and (prop.kind == "text" or (prop.kind == "number" and self.spans[value].isdigit()))
        ):
            target = replace(target, nodes=(value,))
        elif clause.operator != "present":
            target = replace(
                target,
                where=(
                    Test(Measure("value", (), self._inner(label, prop)), clause.operator, value),
                ),
            )
        return Step(f".{prop.name}", "out", target)
