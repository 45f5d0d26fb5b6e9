"""Killing a space's change from one state to another, while questions are being asked."""

import gzip
import json
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count, cycle
from pathlib import Path
from random import Random

import psutil

from benchmarks.bench import Bench, new_user
from benchmarks.report import at_most, figure, log, paragraph, targets
from clew.agent import Agent, ClewError

KILLS, SAILORS = (50, 4), (1_500, 100)
"""Each at full size, and with --quick."""
WORK = ("replace", "replace, built beside", "reload", "reload, built beside", "restore")
_QUESTIONS = (
    "What does Sailor 5 own?",
    "What is the total amount of fees?",
    "Who keeps the lighthouse?",
)
_COMPARED = ("node", "relationship", "ClewPassage", "ClewEntry", "ClewSource")


def run(bench: Bench, folder: Path) -> None:
    random, tally = Random(bench.options.seed), Counter()
    with Agent(home=bench.home, space=f"changes_{new_user().removeprefix('user-')}") as agent:
        space = _Space(bench, agent, folder)
        try:
            for number, work in zip(count(), cycle(WORK)):
                if tally["kills"] == KILLS[bench.options.quick]:
                    break
                space.kill(work, "Neo4j" if number % 6 == 5 else "Clew", random, tally)
        finally:
            agent.drop_space(agent.settings.space)
    paragraph(
        f"{tally['kills']} kills of a replace, a reload or a restore that changes "
        f"{4 * space.sailors:,} triples, a table and a document. Questions are asked all the while."
    )
    targets(
        [
            figure("kills of Neo4j among them", tally["Neo4j"]),
            figure("kills that left the old state", tally["old"]),
            figure("kills that left the new state", tally["new"]),
            at_most("kills after which an export held neither", tally["neither"], 0),
            figure("answers", tally["answers"]),
            at_most("answers that were of neither state", tally["wrong"], 0),
        ]
    )


class _Space:
    """It goes back and forth between the states 0 and 1."""

    def __init__(self, bench: Bench, agent: Agent, folder: Path) -> None:
        self._bench, self._agent, self._folder = bench, agent, folder
        self.sailors = SAILORS[bench.options.quick]
        self._answers, self._contents, self._seconds = [], [], {}
        for self._state in (0, 1):
            agent.load(self._files(self._state), allow_shared=True, replace=True)
            self._contents.append(self._exported(f"{self._state}.clew"))
            self._answers.append([self._ask(each) for each in _QUESTIONS])
        if any(old == new for old, new in zip(*self._answers, strict=True)):
            raise ClewError(f"The questions do not tell the two states apart: {self._answers}")

    def kill(self, work: str, victim: str, random: Random, tally: Counter) -> None:
        """The first run of each kind of work is only timed."""
        goal, stop = 1 - self._state, threading.Event()
        path = self._folder / f"{goal}.clew" if work == "restore" else self._files(goal)
        settings = {"home": str(self._bench.home), "space": self._agent.settings.space}
        job = {"path": str(path), "replace": "reload" not in work, "beside": "beside" in work}
        command = [
            sys.executable,
            "-m",
            "benchmarks.victim",
            json.dumps(job | {"settings": settings}),
        ]
        with ThreadPoolExecutor(1) as pool:
            asking = pool.submit(self._keep_asking, stop, tally)
            with subprocess.Popen(
                command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[1]
            ) as process:
                process.stdout.readline()
                began, limit = time.monotonic(), self._seconds.get(work)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(limit and random.uniform(0, limit))
                if is_killed := process.poll() is None:
                    pid = self._bench.server.status().pid if victim == "Neo4j" else process.pid
                    psutil.Process(pid).kill()
                else:
                    self._seconds[work] = time.monotonic() - began
                process.communicate()
            stop.set()
            asking.result()
        answers, contents = [self._ask(each) for each in _QUESTIONS], self._exported("now.clew")
        fate = "neither"
        if contents in self._contents:
            self._state = self._contents.index(contents)
            fate = "new" if self._state == goal else "old"
        wrong = sum(a != b for a, b in zip(answers, self._answers[self._state], strict=True))
        tally.update({"answers": len(answers), "wrong": wrong})
        if is_killed or fate != "new":
            tally.update(["kills", victim, fate])
            log(f"Killed {victim} in a {work}: {fate}")

    def _keep_asking(self, stop: threading.Event, tally: Counter) -> None:
        for number, question in cycle(enumerate(_QUESTIONS)):
            if stop.wait(0.1):
                return
            try:
                answer = self._ask(question)
            except ClewError as error:  # No answer is no wrong one.
                log(str(error))
            else:
                is_wrong = all(answer != each[number] for each in self._answers)
                tally.update({"answers": 1, "wrong": is_wrong})

    def _ask(self, question: str) -> list[str]:
        return sorted(each.name for each in self._agent.ask(question, learn=False).answers)

    def _exported(self, name: str) -> list[str]:
        self._agent.export(self._folder / name, overwrite=True)
        found = []
        for line in gzip.decompress((self._folder / name).read_bytes()).splitlines()[1:-1]:
            *what, properties = json.loads(line)
            if what[0] in _COMPARED or what[1] in _COMPARED:
                found.append(
                    repr([what, *map(properties.get, ("name", "amount", "text", "digest"))])
                )
        return sorted(found)

    def _files(self, state: int) -> Path:
        (folder := self._folder / "files").mkdir(exist_ok=True)
        age, keeper = (("Old", "Ilse Varn"), ("New", "Pieter Holm"))[state]
        owned = ((n, 4 * n + k) for n in range(self.sailors) for k in range(4))
        lines = (f"Sailor {n}\towns\t{age} Boat {boat}\n" for n, boat in owned)
        (folder / "boats.tsv").write_text("".join(lines))
        fees = (f"{n},{n + state}\n" for n in range(200 - 50 * state))
        (folder / "fees.csv").write_text(f"id,amount\n{''.join(fees)}")
        (folder / "light.md").write_text(f"# Lighthouse\n\nThe lighthouse is kept by {keeper}.\n")
        return folder
