import threading
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace
from functools import partial

from clew.agent.workflow.decomposition import SubQuestion, decompose
from clew.agent.workflow.scheduling import Hop, Solution, advance, solve
from clew.cypher.plan import Match, Measure, Node, Not, Plan, Property, Rank, Step, Test
from clew.graph_store.errors import ClewError
from clew.graph_store.running import Outcome, run
from clew.graph_store.space import Space

Named = Callable[..., Match]
PRICE = Measure("value", property=Property("price", "number"))
PATIENCE = 10
FOUND = Outcome((Node("x", "x"),), support=(1,))


def given(label: str, *names: str) -> Match:
    return Match(label, tuple(Node(name, name) for name in names))


def made_by(winery: Match) -> Match:
    return Match("Wine", where=(Step("MAKES", "in", winery),))


def scored(*wines: Match) -> Match:
    return Match("Taster", where=tuple(Step("SCORED", "out", each) for each in wines))


def chain(winery: Match) -> Plan:
    return Plan("list", Match("Wine", where=(Step("SCORED", "in", scored(made_by(winery))),)))


def outline(plan: Plan) -> list[tuple[str, tuple[int, ...]]]:
    return [(question.text, question.needs) for question in decompose(plan)]


def scripted(*needs: tuple[int, ...]) -> list[SubQuestion]:
    """Sub-questions 1, 2, ... whose plans carry their id as a label."""
    return [
        SubQuestion(id, f"question {id}", Plan("list", Match(str(id))), each)
        for id, each in enumerate(needs, 1)
    ]


def statuses(solution: Solution) -> list[str]:
    return [hop.status for hop in solution.hops]


def test_a_look_up_is_one_question() -> None:
    wines = made_by(given("Winery", "A"))
    for plan in (Plan("list", wines), Plan("measure", wines, Measure("count"))):
        assert [question.plan for question in decompose(plan)] == [plan]


def test_a_chain_is_one_question_a_hop() -> None:
    assert outline(chain(given("Winery", "A"))) == [
        ("the wines that the winery “A” makes", ()),
        ("the tasters that scored #1", (1,)),
        ("the wines that #2 scored", (2,)),
    ]


def test_two_chains_are_independent_until_their_join() -> None:
    plan = Plan("list", scored(made_by(given("Winery", "A")), made_by(given("Winery", "B"))))
    assert [needs for _, needs in outline(plan)] == [(), (), (1, 2)]


def test_a_superlative_is_found_before_it_is_used() -> None:
    assert outline(Plan("list", scored(Match("Wine", rank=Rank(PRICE, descending=False))))) == [
        ("the wines with the lowest price", ()),
        ("the tasters that scored #1", (1,)),
    ]


def test_a_comparison_looks_up_each_side() -> None:
    ranked = replace(given("Wine", "A", "B"), rank=Rank(PRICE, descending=True))
    tested = replace(given("Wine", "A"), where=(Test(PRICE, ">", given("Wine", "B")),))
    for plan in (Plan("list", ranked), Plan("exists", tested)):
        *sides, (text, needs) = outline(plan)
        assert sides == [("the price of the wine “A”", ()), ("the price of the wine “B”", ())]
        assert text.startswith("comparing #1 and #2, wh")
        assert needs == (1, 2)


def test_hops_are_reported_in_order(vineyards: Space, named: Named) -> None:
    plan, steps = chain(named("Casa Alta")), list[Hop]()
    solution = solve(decompose(plan), partial(run, vineyards), steps.append)
    assert [(hop.count, hop.names, hop.duplicates) for hop in steps] == [
        (2, ("Old Vine", "Red Heron"), 0),
        (3, ("Zoe", "Ana", "Li"), 1),
        (3, ("Old Vine", "Red Heron", "Night Owl"), 4),
    ]
    assert solution.hops == tuple(steps)
    assert solution.outcome == run(vineyards, plan)


def test_a_capped_hop_does_not_cut_the_answer(vineyards: Space, named: Named) -> None:
    plan = replace(chain(named("Casa Alta")), kind="measure", measure=Measure("count"))
    solution = solve(decompose(plan), partial(run, vineyards, limit=1))
    assert solution.outcome and solution.outcome.values == (3,)
    assert "#2 had too many answers" in solution.hops[-1].note
    assert not solution.known


def test_an_empty_hop_is_reported_and_is_no_failure(vineyards: Space, named: Named) -> None:
    nobody = scored(named("Plain Song"))
    plan = Plan("list", Match("Wine", where=(Not(Step("SCORED", "in", nobody)),)))
    solution = solve(decompose(plan), partial(run, vineyards))
    assert statuses(solution) == ["empty", "done"]
    assert not solution.problems
    assert solution.hops[-1].count == 4


def test_independent_questions_overlap_and_dependent_ones_wait() -> None:
    """1 is slow: it ends only once 3, which needs 2 alone, has run. 4 needs them all."""
    both_started, third_ran = threading.Barrier(2, timeout=PATIENCE), threading.Event()
    turn, ended = ContextVar[str]("turn"), list[str | None]()

    def step(plan: Plan) -> Outcome:
        id = plan.subject.label
        assert turn.get() == "ours"
        if id in ("1", "2"):
            both_started.wait()
        if id == "1":
            assert third_ran.wait(PATIENCE)
        ended.append(id)
        if id == "3":
            third_ran.set()
        return FOUND

    turn.set("ours")
    assert statuses(solve(scripted((), (), (2,), (1, 3)), step)) == ["done"] * 4
    assert ended == ["2", "3", "1", "4"]


def test_a_plain_chain_stays_on_its_thread() -> None:
    threads = set[threading.Thread]()

    def step(plan: Plan) -> Outcome:
        threads.add(threading.current_thread())
        return FOUND

    solve(scripted((), (1,), (2,)), step)
    assert threads == {threading.current_thread()}


def test_it_can_be_driven_a_wave_at_a_time() -> None:
    solution, sizes = Solution(tuple(scripted((), (), (1,), (2, 3)))), []
    while not solution.finished:
        assert solution.outcome is None
        solution = advance(solution, lambda plan: FOUND)
        sizes.append(len(solution.hops))
    assert sizes == [2, 3, 4]
    assert solution.outcome == FOUND


def test_a_cycle_is_reported_and_the_rest_still_runs() -> None:
    solution = solve(scripted((2,), (1,), (), (9,), (2, 3)), lambda plan: FOUND)
    assert statuses(solution) == ["cycle", "cycle", "done", "failed", "blocked"]
    assert solution.outcome is None


def test_a_failed_hop_is_reported_with_its_cause() -> None:
    error = ClewError("the server went away")

    def step(plan: Plan) -> Outcome:
        if plan.subject.label == "1":
            raise error
        return FOUND

    solution = solve(scripted((), (), (1, 2)), step)
    assert statuses(solution) == ["failed", "done", "blocked"]
    assert (solution.problems[0].note, solution.problems[0].error) == (str(error), error)
    assert solution.outcome is None
