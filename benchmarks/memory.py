"""Recall from a user's own words: LongMemEval, scripted talk, and its time in a large memory."""

import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.bench import EMPTY, Bench, new_user, view_of
from benchmarks.dialogues import hold, read_scripts
from benchmarks.report import at_least, at_most, figure, percent, rate, targets
from clew.agent import Agent
from clew.graph_store.learning import new_id
from training.memory import stories

FOLDER = Path(__file__).parent / "conversations"
MESSAGES = 10_000
_LONGEST_REPLY = 400


def run(bench: Bench) -> None:
    agent, most = bench.agent(EMPTY), bench.options.conversations
    long = read_scripts(bench.options.data / "longmemeval" / "questions.jsonl")[:most]
    sloppy = read_scripts(FOLDER / "sloppy.jsonl")[:most]
    lines = [
        x for path in sorted(FOLDER.glob("*.txt")) for x in path.read_text("utf-8").splitlines()
    ]
    lines = [line for line in lines if " => " in line and not line.startswith("//")][:most]
    targets(
        [
            at_least(f"LongMemEval, of {len(long)}", rate(_recalls(q, agent) for q in long), 0.78),
            at_least(f"blind, of {len(sloppy)}", rate(hold(s, agent).passed for s in sloppy), 0.7),
            figure(
                f"one-line scripts, of {len(lines)}", percent(rate(_plays(x, agent) for x in lines))
            ),
            at_most("a recall in a large memory", recall_ms(agent, most or MESSAGES), 300, "ms"),
        ]
    )


def _recalls(script: dict, agent: Agent) -> bool:
    user = new_user()
    for text in script["told"]:
        agent.ask(text, user=user)
    result = agent.ask(script["question"], user=user)
    holds = str(script["answer"]).lower() in result.text.lower()
    return result.status == "answered" and holds and len(result.text) <= _LONGEST_REPLY


def _plays(line: str, agent: Agent) -> bool:
    user, passed = new_user(), True
    for turn in line.split(" | "):
        said, asks, expected = turn.partition(" => ")
        for text in said.split(" ?? "):
            names = [
                each.name.lower() for each in agent.ask(text, conversation=user, user=user).answers
            ]
        wanted = [each.lower() for each in expected.split("; ") if each != "-"]
        is_right = len(names) == len(wanted) and all(any(w in n for n in names) for w in wanted)
        passed &= not asks or is_right
    return passed


def recall_ms(agent: Agent, size: int) -> float:
    """The median turn. The messages are the training stories', the last 300 with facts."""
    lines = [line for story in stories.written() for line in stories.read(story)]
    told = Random(0).choices([e.text for e in lines if e.act in ("tell", "request")], k=size)
    view, began = view_of(agent), datetime.now(UTC) - timedelta(365)
    for at, text in enumerate(told[:-300]):
        said = view.memory.record(new_id(), str(at // 5), text, began + timedelta(minutes=at), True)
        view.learning.write([], said=said)
    for text in told[-300:]:
        agent.ask(text)
    times = []
    for question in Random(0).sample([line.text for line in lines if line.act == "recall"], 60):
        start = time.perf_counter()
        agent.ask(question, learn=False)
        times.append(1000 * (time.perf_counter() - start))
    agent.forget(everything=True)
    return median(times[10:])
