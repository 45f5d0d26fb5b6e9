from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial

from clew.agent.workflow.decomposition import decompose
from clew.agent.workflow.scheduling import solve
from clew.cypher.plan import AnyOf, Match, Measure, Not, Plan, Property, Rank, Step, Test
from clew.graph_store.connection import counting
from clew.graph_store.evidence import Trail, evidence
from clew.graph_store.running import run
from clew.graph_store.space import Space

Named = Callable[..., Match]
PRICE = Measure("value", property=Property("price", "number"))
POINTS = Property("points", "number", on_edge=True)


def trails(space: Space, plan: Plan) -> list[Trail]:
    return evidence(space, plan, run(space, plan))


def facts(trail: Trail) -> list[str]:
    return [f"{fact.start.name} {fact.type} {fact.end.name}" for fact in trail.facts]


def values(trail: Trail) -> list[tuple[str, str, object]]:
    return [(node.name, name, value) for node, name, value in trail.values]


def made_by(winery: Match) -> Match:
    return Match("Wine", where=(Step("MAKES", "in", winery),))


def test_a_chain_runs_from_the_named_node_to_the_answer(vineyards: Space, named: Named) -> None:
    tasters = Match("Taster", where=(Step("SCORED", "out", made_by(named("Monte Sol"))),))
    plan = Plan("list", Match("Wine", where=(Step("SCORED", "in", tasters),)))
    solution = solve(decompose(plan), partial(run, vineyards))
    assert solution.outcome
    with counting() as tally:
        found = evidence(vineyards, plan, solution.outcome, known=solution.known)
    assert [trail.answer for trail in found] == ["Night Owl", "Old Vine"]
    assert facts(found[1]) == [
        "Monte Sol MAKES Night Owl",
        "Li SCORED Night Owl",
        "Li SCORED Old Vine",
    ]
    assert found[1].facts[-1].properties == {"points": 95}
    assert len({fact.key for fact in found[1].facts}) == 3
    assert found == trails(vineyards, plan)
    assert tally.queries == 1


def test_every_branch_of_an_intersection_is_shown(vineyards: Space, named: Named) -> None:
    steps = [Step("SCORED", "out", made_by(named(name))) for name in ("Casa Alta", "Monte Sol")]
    [trail] = trails(vineyards, Plan("list", Match("Taster", where=tuple(steps))))
    assert facts(trail) == [
        "Casa Alta MAKES Old Vine",
        "Li SCORED Old Vine",
        "Monte Sol MAKES Night Owl",
        "Li SCORED Night Owl",
    ]


def test_only_the_options_that_hold_are_shown(vineyards: Space, named: Named) -> None:
    either = AnyOf((Test(PRICE, "<", 15), Step("SCORED", "in", named("Ana"))))
    found = trails(vineyards, Plan("list", Match("Wine", where=(either,))))
    assert [(facts(trail), values(trail)) for trail in found] == [
        ([], [("Night Owl", "price", 12)]),
        (["Ana SCORED Red Heron"], []),
    ]


def test_a_negated_step_adds_no_fact(vineyards: Space, named: Named) -> None:
    wines = made_by(named("Casa Alta"))
    wines = replace(wines, where=(*wines.where, Not(Step("SCORED", "in", named("Ana")))))
    [trail] = trails(vineyards, Plan("list", wines))
    assert facts(trail) == ["Casa Alta MAKES Old Vine"]


def test_a_superlative_shows_what_was_measured(vineyards: Space) -> None:
    mean = Measure("avg", (Step("SCORED", "in", Match("Taster")),), POINTS)
    [trail] = trails(vineyards, Plan("list", Match("Wine", rank=Rank(mean, descending=True))))
    assert sorted(facts(trail)) == ["Ana SCORED Red Heron", "Zoe SCORED Red Heron"]
    assert values(trail) == [("Red Heron", "average points", 85)]


def test_a_value_shows_the_node_that_holds_it(vineyards: Space, named: Named) -> None:
    wines = made_by(named("Casa Alta"))
    found = trails(vineyards, Plan("measure", wines, PRICE))
    assert [(trail.answer, facts(trail), values(trail)) for trail in found] == [
        ("20", ["Casa Alta MAKES Red Heron"], [("Red Heron", "price", 20)]),
        ("35", ["Casa Alta MAKES Old Vine"], [("Old Vine", "price", 35)]),
    ]
    assert trails(vineyards, Plan("measure", wines, replace(PRICE, function="max"))) == found[1:]


def test_a_table_shows_the_evidence_of_its_top_rows(vineyards: Space) -> None:
    plan = Plan("each", Match("Wine"), PRICE)
    outcome = run(vineyards, plan)
    found = evidence(vineyards, plan, outcome, limit=2)
    assert [trail.answer for trail in found] == [name for name, _ in outcome.rows[:2]]
    assert values(found[0]) == [("Old Vine", "price", 35)]


def test_a_step_without_properties_takes_no_query(vineyards: Space, named: Named) -> None:
    plan = Plan("list", made_by(named("Monte Sol")))
    outcome = run(vineyards, plan)
    with counting() as tally:
        found = evidence(vineyards, plan, outcome)
    assert tally.queries == 0
    assert found == evidence(vineyards, plan, replace(outcome, witnesses={}))


def test_a_count_shows_a_sample_of_what_it_counted(vineyards: Space, named: Named) -> None:
    [trail] = trails(vineyards, Plan("measure", made_by(named("Casa Alta")), Measure("count")))
    assert trail.answer == "2"
    assert sorted(facts(trail)) == ["Casa Alta MAKES Old Vine", "Casa Alta MAKES Red Heron"]


def test_a_comparison_shows_both_sides_whichever_wins(vineyards: Space, named: Named) -> None:
    both = {("Old Vine", "price", 35), ("Red Heron", "price", 20)}
    for subject, other, answer in [
        ("Old Vine", "Red Heron", "yes"),
        ("Red Heron", "Old Vine", "no"),
    ]:
        dearer = replace(named(subject), where=(Test(PRICE, ">", named(other)),))
        [trail] = trails(vineyards, Plan("exists", dearer))
        assert (trail.answer, set(values(trail))) == (answer, both)
    founded = Measure("value", property=Property("founded", "date"))
    older = replace(named("Casa Alta", "Monte Sol"), rank=Rank(founded, descending=False))
    [trail] = trails(vineyards, Plan("list", older))
    assert values(trail) == [
        ("Monte Sol", "founded", date(1921, 7, 9)),
        ("Casa Alta", "founded", date(1950, 3, 1)),
    ]


def test_each_shortest_path_is_a_trail(vineyards: Space, named: Named) -> None:
    found = trails(vineyards, Plan("path", named("Ana"), goal=named("Old Vine")))
    assert sorted(map(facts, found)) == [
        ["Ana SCORED Red Heron", "Casa Alta MAKES Red Heron", "Casa Alta MAKES Old Vine"],
        ["Ana SCORED Red Heron", "Zoe SCORED Red Heron", "Zoe SCORED Old Vine"],
    ]


def test_a_fact_marked_wrong_is_never_evidence(vineyards: Space, named: Named) -> None:
    plan = Plan(
        "list", Match("Taster", where=(Step("SCORED", "out", made_by(named("Casa Alta"))),))
    )
    for wrong, left in [("Red Heron", "Old Vine"), ("Old Vine", "Red Heron")]:
        zoe, wine = vineyards.nodes.resolve(["Zoe", wrong])
        without = [(zoe, "SCORED", wine)]
        found = evidence(vineyards, plan, run(vineyards, plan, without=without), without=without)
        assert facts(found[-1]) == [f"Casa Alta MAKES {left}", f"Zoe SCORED {left}"]
