from collections import defaultdict
from dataclasses import replace
from datetime import date
from random import Random

import pytest

from clew.cypher.catalog import Catalog, LabelInfo, Pattern, PropertyInfo
from clew.cypher.describe import describe, words
from clew.cypher.plan import (
    AnyOf,
    Clause,
    Direction,
    Match,
    Mean,
    Measure,
    Node,
    Not,
    Plan,
    Property,
    PropertyKind,
    Range,
    Rank,
    Step,
    Test,
)
from clew.cypher.reader import read_cypher
from support import random_plans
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
        ("HAS_OWNER", "whose owner is “Ada”", "that are owners of “Ada”"),
        ("donors", "whose donors include “Ada”", "that are donors of “Ada”"),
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
            "the wines whose unit price is less than the average and that “Ada” never scored",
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
            "the average points on the “scored” links from “Ada” to wines",
        ),
        (
            Plan("list", Match("Winery", rank=Rank(Measure("count", (MAKES,)), True, 3))),
            "the 3 wineries that make the most wines",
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
            "the shops whose opened date is in March 2021",
        ),
        (Plan("path", ADA, goal=Match("City")), "how “Ada” is connected to the cities"),
    ],
)
def test_plans(plan: Plan, said: str) -> None:
    assert describe(plan) == said


PORT = Catalog(
    (
        *(LabelInfo(x, 9, (), (), None) for x in ("Boat", "Sailor", "Crane", "Yard")),
        LabelInfo("Number", 9, (), (), None, inferred=True),
    ),
    (
        Pattern("Boat", "HAS_OWNER", "Sailor", 20, 9, 9),
        Pattern("Sailor", "rank", "Number", 9, 9, 9),
        Pattern("Sailor", "cousin", "Sailor", 9, 9, 9),
        Pattern("Sailor", "TRUSTS", "Sailor", 9, 9, 9),
        Pattern("Crane", "LIFTED", "Boat", 9, 9, 9),
        Pattern("Boat", "MOORED_AT", "Yard", 9, 9, 9),
        Pattern("Crane", "MOORED_AT", "Yard", 9, 9, 9),
    ),
)
WREN, BO = Match("Boat", (Node("2", "Wren"),)), Match("Sailor", (Node("3", "Bo"),))
CY = Match("Sailor", (Node("4", "Cy"),))
VALUE = Property("value", "number")
RANKED = Step("rank", "out", Match("Number"))
OWNERS = Match("Sailor", where=(Step("HAS_OWNER", "in", WREN),))
HIGH = Match("Number", where=(Test(Measure("value", property=VALUE), ">", 3),))


def those(label: str, clause: Clause) -> Plan:
    return Plan("list", Match(label, where=(clause,)))


def whether(subject: Match, clause: Clause) -> Plan:
    return Plan("exists", replace(subject, where=(clause,)))


@pytest.mark.parametrize(
    ("plan", "said"),
    [
        (those("Number", Step("rank", "in", OWNERS)), "the rank of the owners of “Wren”"),
        (Plan("measure", OWNERS, Measure("count")), "the number of owners of “Wren”"),
        (
            Plan("list", replace(OWNERS, excluding=BO.nodes)),
            "the owners, other than “Bo”, of “Wren”",
        ),
        (those("Sailor", Step("cousin", "both", BO)), "the cousins of “Bo”"),
        (those("Sailor", Step("cousin", "in", BO)), "the cousin of “Bo” (in that direction only)"),
        (
            those("Yard", Step("MOORED_AT", "in", WREN)),
            "the yards that the boat “Wren” is moored at",
        ),
        (whether(BO, Step("TRUSTS", "out", CY)), "whether “Bo” trusts “Cy”"),
        (whether(BO, Step("TRUSTS", "in", CY)), "whether “Cy” trusts “Bo”"),
        (whether(WREN, Step("LIFTED", "in", Match("Crane"))), "whether any cranes lifted “Wren”"),
        (whether(BO, Step("HAS_OWNER", "in", WREN)), "whether “Bo” is the owner of “Wren”"),
        (
            whether(WREN, Test(PRICE, "<", 5)),
            "whether the unit price of the boat “Wren” is less than 5",
        ),
        (
            those("Boat", Not(Step("LIFTED", "in", Match("Crane")))),
            "the boats that no crane lifted",
        ),
        (
            those("Boat", Not(Step("HAS_OWNER", "out", Match("Sailor")))),
            "the boats that have no owner",
        ),
        (
            those("Sailor", Not(Step("HAS_OWNER", "in", Match("Boat")))),
            "the sailors that are the owner of no boat",
        ),
        (those("Sailor", Not(Step("TRUSTS", "in", BO))), "the sailors that “Bo” does not trust"),
        (
            those("Sailor", Not(Step("TRUSTS", "out", OWNERS))),
            "the sailors that trust none of the owners of “Wren”",
        ),
        (
            those("Boat", Not(Test(PRICE, "<", 5))),
            "the boats, except those whose unit price is less than 5",
        ),
        (
            Plan("measure", BO, Measure("value", (Step("TRUSTS", "out", CY),), POINTS)),
            "the points on the “trusts” links from “Bo” to “Cy”",
        ),
        (those("Sailor", replace(RANKED, target=HIGH)), "the sailors whose rank is more than 3"),
        (
            Plan("measure", OWNERS, Measure("avg", (RANKED,), VALUE)),
            "the average rank of the owners of “Wren”",
        ),
    ],
)
def test_what_the_catalog_implies_is_left_unsaid(plan: Plan, said: str) -> None:
    assert describe(plan, PORT) == said


def _label(name: str, **kinds: PropertyKind) -> LabelInfo:
    held = tuple(PropertyInfo(x, kind, 9, 5, form="plain") for x, kind in kinds.items())
    return LabelInfo(name, 9, held, (), None)


CLINIC = Catalog(
    (
        _label("Staff", team="text", is_banned="boolean"),
        _label("Consults", fee="number", total_cents="number", orig_amt="number", day="date"),
        _label("Ward", floor="number"),
        _label("Review", stars="number"),
        _label("Undergoes", room="number"),
    ),
    (
        Pattern("Consults", "BY", "Staff", 9, 9, 5, parallel=False),
        Pattern("Consults", "WRD", "Ward", 9, 9, 5, parallel=False),
        Pattern("Review", "REVIEWS", "Ward", 9, 9, 5, parallel=False),
        Pattern("Staff", "VISITED", "Ward", 20, 9, 5, (PropertyInfo("hours", "number", 9, 5),)),
    ),
    45,
)


@pytest.mark.parametrize(
    ("cypher", "said"),
    [
        ("MATCH (s:Staff)<-[:BY]-(:Consults) RETURN DISTINCT s", "the staff that have consults"),
        ("MATCH (s:Staff {is_banned: false}) RETURN s", "the staff that are not banned"),
        ("MATCH (u:Undergoes) RETURN max(u.room)", "the highest room of the “undergoes” records"),
        (
            "MATCH (w:Ward) WHERE NOT (w)<-[:REVIEWS]-(:Review) RETURN w",
            "the wards that have no review",
        ),
        (
            "MATCH (c:Consults)-[:WRD]->(:Ward {floor: 2}) RETURN c",
            "the consults of the wards whose floor is 2",
        ),
        (
            "MATCH (s:Staff)-[:VISITED]->(w:Ward) WITH s, count(DISTINCT w) AS n WHERE n > 10 "
            "RETURN s",
            "the staff that visited more than 10 wards",
        ),
        (
            "MATCH (s:Staff)<-[:BY]-(c:Consults) RETURN s ORDER BY count(c) DESC LIMIT 3",
            "the 3 staff that have the most consults",
        ),
        (
            "MATCH (c:Consults) RETURN sum(c.total_cents), avg(c.orig_amt)",
            "the combined total cents and average orig amount of the consults",
        ),
        (
            "MATCH (c:Consults) WHERE c.fee >= 5 AND c.fee <= 9 RETURN c",
            "the consults whose fee is between 5 and 9",
        ),
        (
            "MATCH (s:Staff) RETURN s.team, count(*)",
            "for each team, the number of staff",
        ),
        (
            "MATCH (s:Staff) WITH s.team AS t, count(*) AS n RETURN t ORDER BY n DESC LIMIT 1",
            "the most common team among the staff",
        ),
        (
            "MATCH (s:Staff)<-[:BY]-(c:Consults) WHERE c.fee > 5 RETURN s, avg(c.fee)",
            "the staff of the consults whose fee is more than 5, "
            "with the average fee of those consults",
        ),
        (
            "MATCH (s:Staff)-[v:VISITED]->(:Ward) RETURN s, v.hours ORDER BY v.hours DESC",
            "the staff, with the hours on the “visited” links from them, "
            "sorted by those hours, highest first",
        ),
    ],
)
def test_queries_read_like_english(cypher: str, said: str) -> None:
    assert describe(read_cypher(cypher, CLINIC), CLINIC) == said


def test_one_node_or_day_is_not_said_as_several() -> None:
    track = Match("Tracks", (Node("1", "Shark"),))
    assert describe(Plan("each", track, PRICE)) == "for the track “Shark”, their unit price"
    day = Test(SINCE, "=", Range(date(2025, 6, 16), date(2025, 6, 17)))
    assert describe(those("Shop", day)) == "the shops whose opened date is on 2025-06-16"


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
    outer = Plan("list", Match("Company", where=(Step("MAKES", "out", wines), Not(cheap))))
    assert "make the wines that “Ada” scored and whose" in describe(inner)
    assert "make (the wines that “Ada” scored), except" in describe(outer)


@pytest.mark.parametrize(
    "types", [random_plans.TYPES, ("HAS_OWNER", "cousins"), ("built_by", "PART_OF")]
)
def test_different_plans_read_differently(
    types: tuple[str, ...], monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(random_plans, "TYPES", types)
    random, nodes = Random(0), [Node(name, name) for name in "ABC"]
    readings = defaultdict(set)
    for _ in range(6000):
        plan = Planner(random, nodes, budget=2).plan(random.choice(("list", "exists", "each")))
        readings[describe(plan)].add(plan)
    assert {said: plans for said, plans in readings.items() if len(plans) > 1} == {}
