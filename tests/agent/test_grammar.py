"""Whatever the parser's grammar allows is a plan that runs, and that can be stored and learned."""

from random import Random

import pytest

from clew.agent.dialogue.following import restored, stored
from clew.agent.interpreting import extracted, parser_for
from clew.agent.parser.actions import KEYWORD
from clew.agent.parser.building import built
from clew.agent.parser.setting import earlier_tokens
from clew.agent.parser.shapes import filled, shape_of
from clew.agent.workflow.decomposition import decompose
from clew.agent.workflow.scheduling import solve
from clew.cypher.compiler import to_cypher
from clew.cypher.describe import describe
from clew.cypher.plan import PlanError

TEXT = 'Mirela Voss, Ansel Quill, Dawn Heron, Emberworks, Harnwick, blue, "an", 3, 40, third'
CLOSING = [KEYWORD[each] for each in ("here", "where", "end")]


def random_plans(view, seed, count):
    setting, random = parser_for(extracted(TEXT, view)[0], view).setting, Random(seed)
    while count:
        draft = setting.draft(3)
        while draft.options and len(draft.history) < 24:
            closing = [each for each in CLOSING if each in draft.options and random.random() < 0.6]
            options = [*draft.options][: None if draft.history else KEYWORD["ask"] + 1]
            draft.take(random.choice(closing or options))
        try:
            plan = draft.plan and built(draft.plan, view.space.catalog)
            assert not plan or "RETURN" in to_cypher(plan, view.space.catalog)
        except PlanError:
            continue  # The parser drops these too.
        if plan:
            count -= 1
            yield plan, draft.builder.used, setting.question


@pytest.mark.parametrize("seed", range(3))
def test_a_plan_runs_alike_whole_and_in_steps(view, seed):
    for plan, _, _ in random_plans(view, seed, 12):
        said = describe(plan, view.space.catalog)
        stepped = solve(decompose(plan, view.space.catalog), view.run)
        assert not stepped.problems, said
        assert sorted(stepped.outcome.names) == sorted(view.run(plan).names), said


def test_a_plan_comes_back_from_its_shape_and_from_a_gist(view):
    schema = view.focus.whole.schema
    for plan, used, question in random_plans(view, 9, 150):
        shape, _ = shape_of(plan, used, schema)
        if "@quoted" not in "".join(shape):
            assert plan in [each for each, _ in filled(shape, question, schema)], shape
        assert restored(stored(plan), view.space) == plan
        assert earlier_tokens(plan, schema)[-1:] in ([], ["end"])


@pytest.mark.parametrize(
    ("text", "shape", "answers"),
    [
        (
            "Mirela Voss, 40",
            "list|:Vase|in Potter-MADE->Vase|@node Potter|end|:Vase.height|>|@number|end",
            {"Night Thistle", "Amber Tide"},
        ),
        ("Dawn Heron", "get|@node Vase|end|:Vase.height", {"30"}),
        ("green", "sum|:Vase|:Vase.colour|=|@value|end|:Vase.height", {"70"}),
        ("green", "sum|:Vase|:Vase.colour|=|@value|end|:Vase.height|end", {"70"}),
        ("tide", "list|:Vase|:Vase.name|contains|@word|end", {"Amber Tide"}),
        ("vases", "most|:Vase|end|:Vase.colour", {"blue"}),
        (
            "vases",
            "list|:Potter|top|count|out Potter-MADE->Vase|:Vase|end|end|end",
            {"Mirela Voss"},
        ),
        (
            "Ansel Quill",
            "list|:Potter|out Potter-WORKS_AT->Studio|:Studio|in Potter-WORKS_AT->Studio"
            "|@node Potter|end|end|other|end",
            {"ines_okafor"},
        ),
    ],
)
def test_a_shape_that_the_first_release_stored_gives_its_plan(view, text, shape, answers):
    question = extracted(text, view)[0]
    [(plan, _)] = filled(tuple(shape.split("|")), question, view.focus.whole.schema)
    assert set(view.run(plan).names) == answers


def test_a_shape_that_reads_what_the_catalog_lacks_gives_no_plan(view):
    schema = view.focus.whole.schema
    plans = random_plans(view, 4, 60)
    shapes = [(shape_of(plan, used, schema)[0], question) for plan, used, question in plans]
    reading = [(shape, question) for shape, question in shapes if ":Potter.age" in shape]
    assert {shape[0] == "plan" for shape, _ in reading} >= {True}
    for shape, question in reading:
        renamed = tuple(each.replace(".age", ".pay").replace('"age"', '"pay"') for each in shape)
        assert not list(filled(renamed, question, schema))
