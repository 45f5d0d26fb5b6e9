from collections.abc import Callable
from dataclasses import replace
from datetime import date

import pytest

from clew.cypher.catalog import Catalog, LabelInfo, Pattern
from clew.cypher.compiler import PlanError, to_cypher, to_statement
from clew.cypher.plan import Match, Mean, Measure, Node, Plan, Property, Rank, Step, Test
from clew.cypher.text import identifier, literal
from clew.graph_store.connection import counting
from clew.graph_store.graph import GraphData
from clew.graph_store.loading import load
from clew.graph_store.running import run
from clew.graph_store.space import Space
from clew.graph_store.store import Store
from clew.graph_store.triples import Triples

Named = Callable[..., Match]
PRICE = Measure("value", property=Property("price", "number"))
AWKWARD = ["a`b", "a\\b", "\\u0060", "\\\\u0060", "\\u005Cu0060", "\\uZZ", "x\\", "\\`", "a'b"]
AWKWARD += ["a\nb", "é😀", "$x", "1a", "// x", "null", "not", "distinct", "NaN", "a b"]


def tasters_of(winery: Match) -> Match:
    wines = Match("Wine", where=(Step("MAKES", "in", winery),))
    return Match("Taster", where=(Step("SCORED", "out", wines),))


def test_awkward_names_and_values_come_back_as_they_were(vineyards: Space) -> None:
    values = [*AWKWARD, 1e22, 1e-7, -(2**63), float("-inf"), True, None, date(2020, 2, 29)]
    entries = ", ".join(f"{identifier(name)}: 1" for name in AWKWARD)
    [row] = vineyards.domain.read(f"RETURN keys({{{entries}}}) AS k, {literal(values)} AS v")
    assert sorted(row["k"]) == sorted(AWKWARD)
    assert row["v"] == values


@pytest.mark.parametrize("name", ["null", "not", "distinct", "end", "\\u0060) RETURN 1 //"])
def test_any_word_can_be_a_label_type_or_property(vineyards: Space, name: str) -> None:
    present = Test(Measure("value", property=Property(name)), "present")
    plan = Plan("exists", Match(name, where=(Step(name, "out", Match(name)), present)))
    catalog = replace(vineyards.catalog, hidden_labels=(name, name + "2"))
    assert vineyards.domain.read(to_cypher(plan, catalog)) == [{"answer": "no"}]


def test_answers_are_ordered_by_support_then_name(vineyards: Space, named: Named) -> None:
    outcome = run(vineyards, Plan("list", tasters_of(named("Casa Alta"))))
    assert outcome.names == ("Zoe", "Ana", "Li")
    assert outcome.support == (2, 1, 1)
    assert outcome.duplicates == 1


def test_a_rank_orders_by_its_measure_and_nan_is_no_number(vineyards: Space) -> None:
    dearest = Match("Wine", rank=Rank(PRICE, descending=True, count=9))
    assert run(vineyards, Plan("list", dearest)).names == ("Old Vine", "Red Heron", "Night Owl")


def test_a_cap_is_reported_and_keeps_the_best(vineyards: Space, named: Named) -> None:
    tasters = tasters_of(named("Casa Alta"))
    outcome = run(vineyards, Plan("list", tasters), limit=1)
    assert (outcome.names, outcome.truncated, outcome.matched) == (("Zoe",), True, 3)
    assert outcome.warnings == ("Showing the first 1 of 3 answers.",)
    count = run(vineyards, Plan("measure", tasters, Measure("count")), limit=1)
    assert (count.values, count.truncated) == ((3,), False)


def test_zero_and_no_are_answers_but_a_missing_value_is_not(vineyards: Space, named: Named) -> None:
    nobody = tasters_of(named("Bella Riva"))
    plans = [Plan("measure", nobody, Measure("count")), Plan("exists", nobody)]
    outcomes = [run(vineyards, plan) for plan in plans]
    assert [(o.values, o.empty, o.matched) for o in outcomes] == [
        ((0,), False, 0),
        (("no",), False, 0),
    ]
    unpriced = run(vineyards, Plan("measure", named("Ana"), PRICE))
    assert (unpriced.empty, unpriced.matched) == (True, 1)


def test_tables_have_headings_and_the_largest_first(vineyards: Space) -> None:
    made = Measure("count", (Step("MAKES", "out", Match("Wine")),))
    each = run(vineyards, Plan("each", Match("Winery"), made))
    assert each.columns == ("winery", "number of wines")
    assert each.rows == (("Casa Alta", 2), ("Bella Riva", 1), ("Monte Sol", 1))
    groups = run(vineyards, Plan("group", Match("Winery"), group_by=Property("country")))
    assert (groups.columns, groups.rows) == (("country", "count"), (("Chile", 2), ("Italy", 1)))


def test_a_number_against_a_date_is_a_year(vineyards: Space) -> None:
    founded = Measure("value", property=Property("founded", "date"))
    wineries = Match("Winery", where=(Test(founded, "=", 1950),))
    assert run(vineyards, Plan("list", wineries)).names == ("Casa Alta",)


def test_a_path_search_says_how_far_it_looked(vineyards: Space, named: Named) -> None:
    plan = Plan("path", named("Ana"), goal=named("Monte Sol"))
    assert len(run(vineyards, plan).nodes) == 7
    short = run(vineyards, plan, max_path_length=5)
    assert short.empty
    assert short.warnings == ("Paths of more than 5 steps were not searched.",)


@pytest.mark.parametrize(
    "plan",
    [
        Plan("measure", Match("Wine"), Measure("sum", property=Property("name"))),
        Plan("measure", Match("Wine"), Measure("max")),
        Plan("each", Match("Wine")),
        Plan("group", Match("Wine")),
        Plan("path", Match("Wine")),
        Plan("measure", Match("Wine"), Measure("value", property=Property("x", on_edge=True))),
        Plan("list", Match("Wine", where=(Test(PRICE, ">"),))),
        Plan(
            "list", Match("Wine", where=(Test(Measure("value", (), Property("x")), ">", Mean()),))
        ),
        Plan("list", Match("Wine", (Node("key", "never read"),))),
    ],
)
def test_a_meaningless_plan_is_refused(plan: Plan) -> None:
    with pytest.raises(PlanError):
        to_statement(plan, Catalog(), limit=1)


def hop(label: str, type: str) -> Plan:
    start = Match(label, (Node(label, label, element_id=f"4:x:{len(label)}"),))
    return Plan("list", Match(type.title(), where=(Step(type, "in", start),)))


def test_questions_of_one_shape_share_a_query_text() -> None:
    plans = [hop("Winery", "MAKES"), hop("Taster", "SCORED")]
    plans.append(replace(plans[0], kind="exists"))
    assert len({to_statement(plan, Catalog(), limit=9).text for plan in plans}) == 1


def test_a_large_graph_gets_its_types_labels_and_properties_written_out() -> None:
    catalog = Catalog(
        (LabelInfo("Wine", 10**6, (), (), None),),
        (Pattern("Winery", "SHIPPED", "Crate", 10**6, 10, 10**6),),
        nodes=2 * 10**6,
    )
    assert ":MAKES]" in to_statement(hop("Winery", "MAKES"), catalog, limit=9).text
    priced = Plan("list", Match("Wine", where=(Test(PRICE, "=", 20),)))
    assert "(n1:Wine)\nWHERE n1.price = $" in to_statement(priced, catalog, limit=9).text


def test_the_cypher_for_people_is_plain(vineyards: Space, named: Named) -> None:
    assert to_cypher(Plan("list", tasters_of(named("Casa Alta"))), vineyards.catalog) == (
        "MATCH (winery1:Clew_plan_vineyards&Winery)\n"
        "WHERE winery1.name = 'Casa Alta' AND winery1.clew_key = 'Casa Alta'\n"
        "MATCH (winery1)-[r3:MAKES]->(wine2:Clew_plan_vineyards&Wine)\n"
        "WITH DISTINCT wine2\n"
        "MATCH (wine2)<-[r5:SCORED]-(taster4:Clew_plan_vineyards&Taster)\n"
        "WITH DISTINCT taster4\n"
        "RETURN taster4.name AS answer\n"
        "ORDER BY answer"
    )


def test_a_hop_is_one_query(vineyards: Space, named: Named) -> None:
    plan = Plan("list", tasters_of(named("Casa Alta")))
    with counting() as tally:
        found = run(vineyards, plan).nodes
    assert tally.queries == 1
    read = vineyards.nodes.by_element_id(node.element_id for node in found)
    assert [vars(node) for node in found] == [vars(node) for node in read]
    assert found[0].identity == (("name", "Zoe"),)


def test_a_value_of_bare_triples_counts_once_for_each_subject(vineyards: Space) -> None:
    store = Store(vineyards.domain, vineyards.records)
    years = {"Ash": "1999", "Elm": "1999", "Oak": "2002"}
    triples = [(tree, "planting_year", year) for tree, year in years.items()]
    space = store.space("plan_trees")
    load(space, GraphData(Triples(triples)), allow_shared=True)
    try:
        steps = (Step("planting_year", "out", Match("PlantingYear")),)
        mean = Measure("avg", steps, Property("value", "number"))
        for measure, expected in ((mean, 2000), (replace(mean, function="sum"), 6000)):
            plan = Plan("measure", Match("Entity"), measure)
            assert run(space, plan).values == (expected,)
            assert space.domain.read(to_cypher(plan, space.catalog)) == [{"answer": expected}]
    finally:
        store.drop("plan_trees")
