"""Many clients at once, on two workers of `clew serve`."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import environ
from pathlib import Path
from random import Random
from statistics import median

import httpx

from benchmarks.bench import Bench, new_user
from benchmarks.datasets import HOPS
from benchmarks.report import amount, at_most, figure, log, paragraph, targets

WORKERS, LEAST_RATE = 2, 25
_FEEDBACK = 0.1
_WARM_UP = 2
"""Times the length of the timed round."""


@dataclass
class Client:
    user: str = field(default_factory=new_user)
    seconds: list[float] = field(default_factory=list)
    turns: set[str] = field(default_factory=set)
    events: set[str] = field(default_factory=set)
    errors: int = 0


def run(bench: Bench) -> None:
    options, agent = bench.options, bench.agent("metaqa")
    pools = (bench.data.scored("metaqa", hops) for hops in HOPS["metaqa"])
    questions = [each.text for pool in pools for each in pool[:2_000]]
    rates: list[float] = []
    with _served(bench.home) as url, ThreadPoolExecutor(options.clients) as pool:
        for round_, seconds in enumerate((options.seconds * _WARM_UP, options.seconds)):
            log(f"{options.clients} clients for {seconds:.0f} s")
            began = time.perf_counter()
            seeds = (Random(f"{options.seed} {round_} {n}") for n in range(options.clients))
            calls = [pool.submit(_call, url, questions, seed, began + seconds) for seed in seeds]
            clients = [each.result() for each in calls]
            rates.append(sum(len(each.seconds) for each in clients) / (time.perf_counter() - began))
    lost = sum(
        len(each.turns ^ {turn.turn for turn in agent.history(limit=10**6, user=each.user)})
        + len(each.events ^ {e.id for e in agent.events(limit=10**6, user=each.user) if e.user})
        for each in clients
    )
    times = [seconds for each in clients for seconds in each.seconds]
    cold, rate = rates
    paragraph(
        f"{options.clients} clients over loopback for {options.seconds} s after twice that, on "
        f"{WORKERS} workers. They ask MetaQA questions of 1 to 3 hops and judge one in ten."
    )
    targets(
        [
            (
                "questions a second",
                amount(rate, digits=1),
                f"≥ {LEAST_RATE}",
                "met" if rate >= LEAST_RATE else "MISSED",
            ),
            figure("the same in the warm-up, from a new process", amount(cold, digits=1)),
            at_most("errors", sum(each.errors for each in clients), 0),
            at_most("acknowledged turns and verdicts that are lost or doubled", lost, 0),
            figure("verdicts", sum(len(each.events) for each in clients)),
            figure("a question's wait, median", amount(1000 * median(times), "ms")),
        ]
    )


def _call(url: str, questions: Sequence[str], random: Random, until: float) -> Client:
    client = Client()
    with httpx.Client(base_url=url, headers={"X-Clew-User": client.user}, timeout=120) as http:
        while (began := time.perf_counter()) < until:
            try:
                asked = http.post("/api/ask", json={"text": random.choice(questions)})
                turn = asked.raise_for_status().json()["turn"]
                client.seconds.append(time.perf_counter() - began)
                client.turns.add(turn)
                if random.random() < _FEEDBACK:
                    judged = http.post("/api/feedback", json={"turn": turn, "right": True})
                    client.events |= {judged.raise_for_status().json()["event"]} - {None}
            except httpx.HTTPError as error:
                log(repr(error))
                client.errors += 1
    return client


@contextmanager
def _served(home: Path) -> Iterator[str]:
    clew = Path(sys.executable).with_name("clew")
    command = [
        clew,
        "serve",
        "--json",
        "--port",
        "0",
        "--workers",
        str(WORKERS),
        "--space",
        "metaqa",
    ]
    environment = {**environ, "CLEW_HOME": str(home)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as server:
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.terminate()
