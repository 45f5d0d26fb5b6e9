"""Which way "older" and "younger" run: up an age, but down a date or a year.

The words give the end that is wanted and the property gives the scale, so this is logic, which the
model gets no better than chance.
"""

from collections.abc import Iterator

from clew.agent.english.words import name_words
from clew.agent.parser.mentions import Question
from clew.cypher.catalog import Catalog
from clew.cypher.plan import Measure, Order, Plan, Rank, Test
from clew.cypher.traversal import find

_AGAINST_THE_WORDS = 3.5
_IS_OLD = {"older": True, "oldest": True, "eldest": True, "younger": False, "youngest": False}
_YEARS = 1000, 2200


def age_cost(plan: Plan, question: Question, catalog: Catalog) -> float:
    words = ["" if at in question.named else x.folded for at, x in enumerate(question.words)]
    said = [
        _IS_OLD[word] != (before in ("no", "not"))
        for before, word in zip(["", *words], words, strict=False)
        if word in _IS_OLD
    ]
    if not said:
        return 0.0
    held = [x for label in catalog.labels for x in label.properties]
    held += (x for pattern in catalog.patterns for x in pattern.properties)
    rises = {x.name: True for x in held if x.kind == "number" and "age" in name_words(x.name)}
    rises |= {x.name: False for x in held if x.kind == "date"}
    rises |= {
        x.name: False for x in held if _YEARS[0] <= (x.low or 0) <= (x.high or 0) <= _YEARS[1]
    }
    taken = {rises[name] == is_up for name, is_up in _ends(plan) if name in rises}
    return _AGAINST_THE_WORDS * (bool(taken) and said[0] not in taken)


def _ends(plan: Plan) -> Iterator[tuple[str, bool]]:
    """Each property that the plan takes one end of, and whether that is the upper one."""
    parts = [(each.measure, each.descending) for each in find(plan, Rank)]
    parts += [(each.by, each.descending) for each in find(plan, Order)]
    parts += [(x.measure, ">" in x.operator) for x in find(plan, Test) if _is_ordering(x)]
    parts += [(x, x.function == "max") for x in find(plan, Measure) if x.function in ("min", "max")]
    for expression, is_up in parts:
        yield from ((x.property.name, is_up) for x in find(expression, Measure) if x.property)


def _is_ordering(test: Test) -> bool:
    return test.operator in ("<", "<=", ">", ">=")
