"""Plans and names on a graph whose values are stored as real ones are."""

import json
from datetime import date

import pytest

from clew.cypher import plan as p
from clew.cypher.compiler import to_cypher
from clew.cypher.reader import read_cypher
from clew.graph_store.doubts import Undecided
from clew.graph_store.folding import fold
from support.potteries import agent_on, export

COLUMNS = ("weight", "price", "length", "sold", "seen", "phone", "sku")
ITEMS = {
    "Rope": ("900 g", "$100", "9,5", "01/02/2023", "1/13/2024 1:05 PM", "+44 20 7946 0958", "R-10"),
    "Sail": ("2 kg", "EUR 90", "12,25", "02/01/2024", "1/13/2024 9:00 AM", "(555) 010-2030", "S-2"),
    "Mast, Tall": ("40kg", "$95", "1.000", "01/03/2024", "1/13/2024 12:10 AM", "5550109999", "M-3"),
}
NOTE = "Held back, no buyer found and no further action is planned until the spring auction opens"


@pytest.fixture(scope="module")
def shop(neo4j_server, tmp_path_factory):
    nodes = {name: ("Item", dict(zip(COLUMNS, row, strict=True))) for name, row in ITEMS.items()}
    nodes["Rope"][1]["note"] = NOTE
    for day in (1, 2):
        nodes[f"r{day}"] = ("Reading", {"name": None, "day": day, "level": 0.5})
    with agent_on(neo4j_server) as agent:
        path = export(tmp_path_factory.mktemp("shop") / "graph.jsonl", nodes, ())
        agent.warnings = agent.load(path, allow_shared=True).warnings
        yield agent


def outcome_of(agent, plan):
    """Its shown Cypher gives the same, and reads back."""
    view = agent._knowledge.view("default")
    outcome, cypher = view.run(plan), to_cypher(plan, view.space.catalog)
    if not isinstance(outcome, Undecided):
        assert {row["answer"] for row in agent.cypher(cypher)} == set(outcome.names)
        assert view.run(read_cypher(cypher, view.space.catalog)).names == outcome.names
    return outcome


def where(name, kind, operator, value):
    test = p.Test(p.Measure("value", property=p.Property(name, kind)), operator, value)
    return p.Plan("list", p.Match("Item", where=(test,)))


def top(name, kind):
    rank = p.Rank(p.Measure("value", property=p.Property(name, kind)), True)
    return p.Plan("list", p.Match("Item", rank=rank))


@pytest.mark.parametrize(
    ("plan", "names"),
    [
        (top("weight", "number"), ["Mast, Tall"]),
        (where("weight", "number", "=", 0.9), ["Rope"]),
        (where("length", "number", ">", 10), ["Mast, Tall", "Sail"]),
        (top("seen", "date"), ["Rope"]),
        (where("sold", "date", "=", 2024), ["Mast, Tall", "Sail"]),
        (p.Plan("list", p.Match("Reading")), ["reading (day 1)", "reading (day 2)"]),
    ],
)
def test_values_are_compared_by_their_meaning(shop, plan, names):
    outcome = outcome_of(shop, plan)
    assert (list(outcome.names), outcome.warnings) == (names, ())


def test_an_open_order_of_day_and_month_is_not_guessed(shop):
    assert any("Item.sold" in each and "day or the month" in each for each in shop.warnings)
    for plan in (top("sold", "date"), where("sold", "date", ">", date(2024, 1, 20))):
        outcome = outcome_of(shop, plan)
        assert isinstance(outcome, Undecided)
        assert "day or the month" in outcome.warnings[0]


def test_mixed_currencies_are_named(shop):
    outcome = outcome_of(shop, top("price", "number"))
    assert (outcome.names, "EUR and USD" in outcome.warnings[0]) == (("Rope",), True)


@pytest.mark.parametrize(
    ("said", "found"),
    [
        ("020 7946 0958", {"Rope"}),
        ("442079460958", {"Rope"}),
        ("+1 555.010.2030", {"Sail"}),
        ("555-010-9999", {"Mast, Tall"}),
        ("666-010-9999", set()),
        ("r10", {"Rope"}),
        ("Tall Mast", {"Mast, Tall"}),
        (NOTE, {None}),
    ],
)
def test_names_as_people_write_them(shop, said, found):
    hits = shop._knowledge.space.names.exact([fold(said)])
    assert ({hit.key for hit in hits if hit.key or said == NOTE}) == found
    assert all(hit.folded == fold(said) for hit in hits)


def test_a_space_that_was_stored_without_a_profile_gets_one(agent_with, new_agent):
    agent = agent_with({"Jam": ("Ticket", {"closedAt": 1705000000})}, ())
    space = agent._knowledge.space
    stored = agent.cypher(f"MATCH (s:ClewSpace {{name: '{space.name}'}}) RETURN s.profile AS p")
    profile = json.loads(stored[0]["p"])
    del profile["survey"]
    space.records.write(
        "MATCH (s:ClewSpace {name: $name}) SET s.profile = $profile, "
        "s.catalog = replace(s.catalog, '\"date\"', '\"number\"')",
        {"name": space.name, "profile": json.dumps(profile)},
    )
    later = new_agent(space=space.name)
    assert later.catalog().property("Ticket", "closedAt").kind == "date"
    assert later.ask("Which tickets were closed in 2024?").answers[0].name == "Jam"
