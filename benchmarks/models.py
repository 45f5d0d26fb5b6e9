"""What a chat model mends and breaks, and what it costs."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from benchmarks.bench import Bench
from benchmarks.datasets import NEO4J_EXAMPLES, TUNING
from benchmarks.report import amount, at_most, holds, log, paragraph, table, targets
from clew.agent import Agent
from clew.agent.evaluating import mark
from clew.agent.readers.questions import Question

GRAPHS = (*NEO4J_EXAMPLES, *TUNING)
MEAN_CALLS, MOST_CALLS = 1, 15


@dataclass(frozen=True, eq=False)
class Asked:
    graph: str
    question: Question


@dataclass(frozen=True)
class Turn:
    right: bool
    calls: int
    tokens: int
    seconds: float


def run(bench: Bench) -> None:
    if not bench.model:
        paragraph("Not run: set CLEW_MODEL and OPENAI_BASE_URL.")
        return
    each = -(-bench.options.mixed // len(GRAPHS))
    asked = [Asked(graph, q) for graph in GRAPHS for q in bench.data.questions(graph, each)]
    alone = turns(bench, asked, None)
    # The model has most to mend where Clew is wrong, and most to break where it is right.
    wrong = [one for one in asked if not alone[one].right][: bench.options.always // 3]
    right = [one for one in asked if alone[one].right]
    subset = wrong + right[:: max(len(right) // (bench.options.always - len(wrong)), 1)]
    subset, always = subset[: bench.options.always], {"model_mode": "always"}
    runs = {"none": alone}
    for name, some, settings in (
        ("`auto`", asked, {}),
        ("`always`", subset, always),
        ("`always`, test skipped", subset, always | {"model_trust": "full"}),
    ):
        runs[name] = turns(bench, some, settings)
        log(" | ".join(map(str, _row(name, runs[name], alone))))  # A slow model takes hours.
    auto = list(runs["`auto`"].values())
    is_no_worse = sum(turn.right for turn in auto) >= sum(turn.right for turn in alone.values())
    paragraph(f"Model {bench.model['model']}; {each} questions each of {', '.join(GRAPHS)}.")
    targets(
        [
            holds("`auto` is right as often as no model", is_no_worse),
            at_most("`auto`: calls, mean", fmean(t.calls for t in auto), MEAN_CALLS, digits=2),
            at_most("`auto`: calls, most", max(turn.calls for turn in auto), MOST_CALLS),
        ]
    )
    columns = "right", "with none", "mended", "broken", "calls", "most calls", "tokens", "seconds"
    table(("mode", "questions", *columns), (_row(*named, alone) for named in runs.items()))
    paragraph("Right is the exact set, or `unknown` where there is no answer. Costs are means.")


def turns(
    bench: Bench, asked: Sequence[Asked], settings: Mapping[str, Any] | None
) -> dict[Asked, Turn]:
    """With the chat model and these settings, or with no model."""
    found = {}
    for graph in dict.fromkeys(one.graph for one in asked):
        bench.agent(graph)
        log(f"Asking {graph} with {'no model' if settings is None else settings or 'the model'}")
        chosen = {} if settings is None else {**bench.model, **settings}
        with Agent(home=bench.home, space=graph, **chosen) as agent:
            found |= {one: timed_turn(agent, one.question) for one in asked if one.graph == graph}
    return found


def timed_turn(agent: Agent, question: Question) -> Turn:
    began = time.perf_counter()
    result = agent.ask(question.text, learn=False)
    seconds, usage = time.perf_counter() - began, result.usage
    return Turn(mark(question, result, 0).exact, usage.llm_calls, usage.tokens, seconds)


def _row(name: str, run: Mapping[Asked, Turn], alone: Mapping[Asked, Turn]) -> Sequence[object]:
    pairs, each = [(alone[key].right, turn.right) for key, turn in run.items()], list(run.values())
    return (
        name,
        len(each),
        sum(after for _, after in pairs),
        sum(before for before, _ in pairs),
        pairs.count((False, True)),
        pairs.count((True, False)),
        amount(fmean(turn.calls for turn in each), digits=2),
        max(turn.calls for turn in each),
        amount(fmean(turn.tokens for turn in each)),
        amount(fmean(turn.seconds for turn in each), digits=1),
    )
