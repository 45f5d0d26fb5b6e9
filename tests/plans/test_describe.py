from collections import defaultdict
from dataclasses import replace
from datetime import date
from random import Random

import pytest

from clew.cypher.catalog import Catalog, LabelInfo, Pattern
from clew.cypher.describe import describe, words
from clew.cypher.plan import (
    AnyOf,
    Direction,
    Match,
    Mean,
    Measure,
    Node,
    Not,
    Plan,
    Property,
    Range,
    Rank,
    Step,
    Test,
)
from support.random_plans import Planner

ADA = Match(None, (Node("1", "Ada"),))
PRICE = Measure("value", property=Property("unitPrice", "number"))
SINCE = Measure("value", property=Property("opened", "date"))
POINTS = Property("points", "number", on_edge=True)
SCORED = Step("SCORED", "in", ADA)
MAKES = Step("MAKES", "out", Match("Wine"))


def related(type: str, direction: Direction, target: Match = ADA) -> Plan:
    return Plan("list", Match("Company", where=(Step(type, direction, target),)))


@pytest.mark.parametrize(
    "name", ["unitPrice", "UNIT_PRICE", "unit-price", "UnitPrice", "_unit__price", "UNITPrice"]
)
def test_words(name: str) -> None:
    assert words(name) == "unit price"


@pytest.mark.parametrize(
    ("type", "outward", "inward"),
    [
        ("INVESTED_IN", "that invested in “Ada”", "that “Ada” invested in"),
        ("built_by", "that “Ada” built", "that built “Ada”"),
        ("HAS_OWNER", "whose owner is “Ada”", "that are the owner of “Ada”"),
        ("partners", "whose partners include “Ada”", "that are among the partners of “Ada”"),
        ("CARRIES", "that carry “Ada”", "that “Ada” carries"),
        ("worksFor", "that work for “Ada”", "that “Ada” works for"),
        ("WORK_AT", "that work at “Ada”", "that “Ada” works at"),
        ("BASED_IN", "that are based in “Ada”", "that “Ada” is based in"),
        ("MEMBER_OF", "that are members of “Ada”", "that “Ada” is a member of"),
        ("USES_TOOL", "that use “Ada” as tool", "that “Ada” uses as tool"),
    ],
)
def test_relationships_in_both_directions(type: str, outward: str, inward: str) -> None:
    assert describe(related(type, "out")) == f"the companies {outward}"
    assert describe(related(type, "in")) == f"the companies {inward}"


@pytest.mark.parametrize(
    ("plan", "said"),
    [
        (
            related("SOLD", "in", Match("Person", where=(Step("KNOWS", "out", ADA),))),
            "the companies sold by the people that know “Ada”",
        ),
        (
            Plan("list", Match("Wine", where=(Test(PRICE, "<", Mean()), Not(SCORED)))),
            "the wines whose unit price is less than the average, except those that “Ada” scored",
        ),
        (
            Plan("exists", Match("Wine", where=(AnyOf((SCORED, Test(PRICE, ">=", 5))),))),
            "whether there are any wines either that “Ada” scored "
            "or whose unit price is at least 5",
        ),
        (
            Plan("measure", Match("Wine", where=(SCORED,)), Measure("count")),
            "the number of wines that “Ada” scored",
        ),
        (
            Plan("measure", ADA, Measure("avg", (Step("SCORED", "out", Match("Wine")),), POINTS)),
            "the average points on the “scored” links to the wines that “Ada” scored",
        ),
        (
            Plan("list", Match("Winery", rank=Rank(Measure("count", (MAKES,)), True, 3))),
            "the 3 wineries with the highest number of wines that they make",
        ),
        (
            Plan("each", Match("Wine"), PRICE),
            "for each of the wines, their unit price",
        ),
        (
            Plan("group", Match("Winery"), group_by=Property("country"), keep="most"),
            "the most common country among the wineries",
        ),
        (
            Plan(
                "list",
                Match("Shop", where=(Test(SINCE, "=", Range(date(2021, 3, 1), date(2021, 4, 1))),)),
            ),
            "the shops whose opened date is within March 2021",
        ),
        (Plan("path", ADA, goal=Match("City")), "how “Ada” is connected to the cities"),
    ],
)
def test_plans(plan: Plan, said: str) -> None:
    assert describe(plan) == said


def test_a_made_up_label_that_says_nothing_reads_as_things() -> None:
    catalog = Catalog(
        tuple(LabelInfo(x, 1, (), (), None, inferred=True) for x in ("Entity", "Tool"))
    )
    plan = Plan("list", Match("Entity", where=(Step("NEEDS", "out", Match("Tool")),)))
    assert describe(plan, catalog) == "the things that need tools"


def test_types_that_would_read_alike_are_named() -> None:
    catalog = Catalog(patterns=tuple(Pattern("A", t, "B", 1, 1, 1) for t in ("BUILT", "built_by")))
    plans = related("BUILT", "out"), related("built_by", "in")
    assert describe(plans[0]) == describe(plans[1])
    assert describe(plans[0], catalog) == "the companies that built “Ada” (as BUILT)"
    assert describe(plans[1], catalog) == "the companies that built “Ada” (as built_by)"


def test_namesakes_are_told_apart() -> None:
    node = Node("7", "Ada", identity=(("staffNumber", 7),))
    assert describe(Plan("list", Match("Person", (node,)))) == "the person “Ada” (staff number 7)"


def test_a_clause_is_attached_to_the_right_noun() -> None:
    wines, cheap = Match("Wine", where=(SCORED,)), Test(PRICE, "<", 5)
    inner = related("MAKES", "out", replace(wines, where=(SCORED, cheap)))
    outer = Plan("list", Match("Company", where=(Step("MAKES", "out", wines), cheap)))
    assert "make the wines that “Ada” scored and whose" in describe(inner)
    assert "make (the wines that “Ada” scored) and whose" in describe(outer)


def test_different_plans_read_differently() -> None:
    random, nodes = Random(0), [Node(name, name) for name in "ABC"]
    readings = defaultdict(set)
    for _ in range(4000):
        plan = Planner(random, nodes, budget=2).plan(random.choice(("list", "exists", "each")))
        readings[describe(plan)].add(plan)
    assert {said: plans for said, plans in readings.items() if len(plans) > 1} == {}
