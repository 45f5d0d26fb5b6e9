"""The part of the grammar for what is worked out: properties, aggregates and formulas."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import partial

from clew.agent.parser.actions import KEYWORDS
from clew.agent.parser.building import There
from clew.agent.parser.routes import Place, Router, Rule, Spot
from clew.agent.parser.schema import Sort
from clew.cypher.operations import BUCKETS, SECONDS
from clew.cypher.plan import (
    LINK,
    Aggregate,
    Constant,
    Expression,
    Formula,
    Function,
    Match,
    Measure,
    Nested,
    Plan,
    Property,
    Range,
    Within,
)

AGGREGATES: dict[str, Function] = {"count": "count", "sum": "sum", "avg": "avg", "median": "median"}
AGGREGATES |= {"min": "min", "max": "max"}
_SPANS = tuple(unit for unit in SECONDS if unit in KEYWORDS)
_ARITHMETIC = ("+", "-", "*", "/", "percent")
_FORMULAS = {
    "number": (*_ARITHMETIC, *_SPANS, "length", "distance", "year"),
    "any": (*_ARITHMETIC, *_SPANS, "length", "distance", *BUCKETS),
}
_SORTS = {
    "number": (Sort.NUMBER, Sort.YEAR, Sort.FLAG),
    "date": (Sort.DATE,),
    "text": (Sort.NAME, Sort.NAME_PART, Sort.TEXT, Sort.LONG_TEXT, Sort.LIST),
    "point": (Sort.POINT,),
}
_DEEPEST = 3


class Terms(Router, ABC):
    @abstractmethod
    def body(self, at: Spot, match: Match) -> Rule[Match]: ...

    def term_keywords(self, wanted: str, figures: int = 2) -> list[str]:
        """`figures` is how many more aggregates may stand one inside another."""
        if self.nesting > _DEEPEST:
            return []
        keywords = [*_FORMULAS.get(wanted, ()), "at", *["of"] * bool(self.offered("node"))]
        if figures and wanted in ("any", "number", "date"):
            keywords += [*AGGREGATES, "share", "only"] if wanted != "date" else ["min", "max"]
        return keywords + ["today"] * (wanted == "date")

    def pointers(self, wanted: str) -> list[int]:
        """A sum of ids, or the year of a name, is never offered."""
        schema, sorts = self.actions.schema, _SORTS.get(wanted)
        places = {
            index for name, index in schema.labels.items() if schema.catalog.label(name).position
        }
        return [
            action
            for action, index in self.actions.elements.items()
            if (element := schema.elements[index]).second < 0
            and (sorts is None or element.sort in sorts or (wanted == "point" and index in places))
        ]

    def term(
        self, at: Spot, wanted: str = "any", figures: int = 2, place: Place = Place.OPERAND
    ) -> Rule[Expression]:
        def others() -> list[int]:
            given = self.offered("number" if wanted == "number" else "date") * (
                place == Place.OPERAND
            )
            return self.pointers(wanted) + given * (wanted in ("number", "date"))

        action = yield self.choose(place, at, self.term_keywords(wanted, figures), others)
        return (yield from self.term_from(action, at, wanted, figures))

    def term_from(
        self, action: int, at: Spot, wanted: str = "any", figures: int = 2
    ) -> Rule[Expression]:
        if action in self.actions.mentions:
            mention = self.take(action)
            given = mention.period if wanted == "date" else mention.number
            return Constant(given.low if isinstance(given, Range) else given)
        if action >= len(KEYWORDS):
            return (yield from self._read(action, at, wanted))
        outer, self.parent, self.nesting = self.parent, action, self.nesting + 1
        found = yield from self._worked_out(KEYWORDS[action], at, wanted, figures)
        self.parent, self.nesting = outer, self.nesting - 1
        return found

    def _read(self, action: int, at: Spot, wanted: str = "any") -> Rule[Expression]:
        element = self.actions.schema.elements[self.actions.elements[action]]
        steps, _ = yield from self.route(at, action, joins=True)
        if wanted == "point" and not element.prop:
            names = self.actions.schema.catalog.label(element.name).position
            return Formula(
                "point", tuple(Measure("value", steps, Property(x, "number")) for x in names)
            )
        return Measure("value", steps, LINK if element.second >= 0 else element.prop)

    def _worked_out(self, keyword: str, at: Spot, wanted: str, figures: int) -> Rule[Expression]:
        term = partial(self.term, at, figures=figures)
        if keyword in AGGREGATES:
            return (yield from self._aggregate(keyword, at, wanted, figures))
        if keyword in ("share", "only"):
            action = yield self.choose(
                Place.OPERAND, at, AGGREGATES if keyword == "only" else ("count", "sum")
            )
            self.parent = action
            whole = yield from self._aggregate(KEYWORDS[action], at, wanted, 1)
            route = whole.of.steps if isinstance(whole.of, Measure) else ()
            label = self.actions.schema.labels[route[-1].target.label or ""] if route else at.label
            self.parent = KEYWORDS.index(keyword)
            kept = yield from self.body(Spot(label, -1, at.depth + len(route)), Match(None))
            part = replace(whole, when=Within(kept))
            return part if keyword == "only" else Formula("share", (part, whole))
        if keyword == "at":
            labels = [*map(self.actions.element, self.actions.hops)]
            steps, there = yield from self.route(
                at, (yield self.choose(Place.OPERAND, at, (), lambda: labels))
            )
            return There("items", ((yield from self.term(there, wanted, figures)),), steps)
        if keyword == "of":
            mention = self.take(
                (yield self.choose(Place.OPERAND, Spot(), (), lambda: self.offered("node")))
            )
            label = self.actions.schema.labels[mention.label or ""]
            at.label = label if at.label < 0 else at.label
            column = yield from self.term(Spot(label), wanted, figures)
            return Nested(Plan("table", Match(mention.label, mention.nodes), columns=(column,)))
        if keyword == "today":
            return Formula("now")
        if keyword in (*BUCKETS, "length"):
            return Formula(keyword, ((yield from term("text" if keyword == "length" else "date")),))
        kind = "number" if keyword in _ARITHMETIC else "point" if keyword == "distance" else "date"
        operands = (yield from term(kind)), (yield from term(kind))
        formula = Formula("share" if keyword == "percent" else keyword, operands)
        return Formula("whole", (formula,)) if keyword in ("days", "years") else formula

    def _aggregate(self, keyword: str, at: Spot, wanted: str, figures: int) -> Rule[Aggregate]:
        function = AGGREGATES[keyword]
        if function == "count":
            keywords = [*BUCKETS] * (self.nesting <= _DEEPEST)
            action = yield self.choose(Place.COUNTED, at, keywords, self.actions.elements.keys)
            return Aggregate(
                function, (yield from self.term_from(action, at, "any", 0)), distinct=True
            )
        is_extreme = function in ("min", "max") and wanted != "number"
        return Aggregate(
            function, (yield from self.term(at, wanted if is_extreme else "number", figures - 1))
        )
