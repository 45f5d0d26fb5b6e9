"""One interpretation and no beam, against the three beam strategies."""

from collections.abc import Sequence
from statistics import mean, median

from benchmarks.bench import EMPTY, Bench
from benchmarks.conversation import development, hold_all, space_of
from benchmarks.dialogues import Held, hold
from benchmarks.judge import Judge
from benchmarks.report import amount, log, paragraph, percent, rate, table
from clew.agent import Agent, Result
from clew.agent.comparing import normal

SET_UPS = {
    "no beam": {"beam_width": 1, "max_branches": 1},
    "sequential": {"beam": "sequential"},
    "parallel": {"beam": "parallel"},
    "adaptive": {"beam": "adaptive"},
}
_RECORDS = "MATCH (n) WHERE n.user IS NOT NULL OR n.owner IS NOT NULL RETURN count(n) AS records"


def run(bench: Bench) -> None:
    scripts, judge, columns = development(bench), Judge(bench.model), []
    hold_all(bench, scripts)  # Or the first set-up would pay for every cold cache.
    counter = bench.agent(EMPTY)
    for name, settings in SET_UPS.items():
        log(f"Holding them with {name}")
        spaces = {space_of(script) for script in scripts}
        agents = {space: Agent(home=bench.home, space=space, **settings) for space in spaces}
        before = counter.cypher(_RECORDS, records=True)[0]["records"]
        held = [hold(script, agents[space_of(script)]) for script in scripts]
        growth = counter.cypher(_RECORDS, records=True)[0]["records"] - before
        for agent in agents.values():
            agent.close()
        columns.append((held, growth))
    measured = [_measures(held, growth, judge) for held, growth in columns]
    paragraph(f"The {len(scripts)} development conversations. {judge.description}")
    table(
        ("measure", *SET_UPS), ((what, *(each[what] for each in measured)) for what in measured[0])
    )


def _measures(held: Sequence[Held], growth: int, judge: Judge) -> dict[str, str]:
    turns = [result for each in held for result in each.results]
    later = [result for each in held for result in each.results[1:]]
    precisions = [
        rate(normal(answer.name) in map(normal, expected["answers"]) for answer in result.answers)
        for each in held
        for expected, result in each.checked
        if result.answers and "answers" in expected
    ]
    depths = [
        max(len(each.facts) for each in result.evidence) for result in turns if result.evidence
    ]
    return {
        "comprehension: conversations that pass": percent(rate(each.passed for each in held)),
        "reply quality: last replies that the judge accepts": percent(judge.share(held)),
        "context used: later turns read through an earlier one": percent(rate(map(_leans, later))),
        "retrieval precision: answers given that are right": percent(mean(precisions or [0])),
        "inference depth: facts behind an answer": amount(mean(depths or [0]), digits=2),
        "readings weighed in a turn": amount(mean(_weighed(result) for result in turns), digits=2),
        "graph growth: records a conversation": amount(growth / len(held), digits=1),
        "time of a turn, median": amount(median(result.usage.ms for result in turns), "ms"),
        "queries in a turn": amount(mean(result.usage.db_queries for result in turns), digits=1),
    }


def _leans(result: Result) -> bool:
    return any(
        step.stage == "clarify" or step.thought.startswith("It may mean") for step in result.steps
    )


def _weighed(result: Result) -> int:
    return len({step.reading for step in result.steps if step.stage == "explore"})
