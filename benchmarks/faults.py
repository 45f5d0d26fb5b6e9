"""Killing Clew and its Neo4j at random moments, and many writers on one fact."""

import json
import select
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count, cycle, islice, product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Barrier

import psutil

from benchmarks import replacements
from benchmarks.bench import Bench, new_user
from benchmarks.report import at_most, figure, log, paragraph, table, targets
from benchmarks.victim import EXPLAINED, STEPS_PER_USER, user_of
from clew.agent import Agent, ClewError
from clew.cypher.labels import marker

KILLS, PEOPLE, NOTES, USERS = (20, 2), (3_000, 200), (200, 10), (10, 3)
"""Each at full size, and with --quick."""
WRITERS = 16
TALK, RESTORE, REBUILD = "turns and feedback", "restore", "community rebuild"
WORK = (TALK, "graph load", REBUILD, "document load", RESTORE)
_QUESTION = "Who does Person 1 know?"
_CONTENTS = """
MATCH (n:{marker}) RETURN ['node', n.clew_key] AS item
UNION ALL MATCH (a:{marker})-[r]->(b) RETURN [a.clew_key, type(r), b.clew_key] AS item
UNION ALL MATCH (e:ClewEntry {{space: '{space}'}}) RETURN [e.text, e.key, e.community] AS item
UNION ALL MATCH (c:ClewCommunity {{space: '{space}'}}) RETURN [c.id, c.size] AS item
UNION ALL MATCH (d:ClewDocument {{space: '{space}'}})-->(p) RETURN [d.digest, p.id] AS item
UNION ALL MATCH (p:ClewPassage {{space: '{space}'}})-[r]->(e) RETURN [p.id, type(r), e.name] AS item
UNION ALL MATCH (t:ClewTheme {{space: '{space}'}}), (p:ClewPassage {{space: t.space, theme: t.id}})
  RETURN ['themed', p.id] AS item
"""


@dataclass
class Outcome:
    work: str
    victim: str
    lost: int = 0
    doubled: int = 0
    unusable: int = 0
    crashed: int = 0
    """Ended with a traceback, or could not be finished."""
    acknowledged: int = 0


def run(bench: Bench) -> None:
    kills = KILLS[bench.options.quick]
    with TemporaryDirectory() as folder, ExitStack() as stack:
        trials = _Trials(bench, Path(folder), stack)
        plan = islice(cycle(product(WORK, ("Clew", "Neo4j"))), kills)
        outcomes = [trials.kill(*each) for each in plan]
        verdicts, lost, doubled = _one_fact(bench, trials.space(TALK))
    paragraph(
        f"{kills} kills with SIGKILL, each at a random moment of work that is then run again. "
        f"The graph has {2 * trials.people:,} triples, and the documents {trials.notes} passages. "
        "The result is compared with that of the same work left alone."
    )
    rows = []
    for key in dict.fromkeys((each.work, each.victim) for each in outcomes):
        own = [each for each in outcomes if (each.work, each.victim) == key]
        rows.append((*key, len(own), sum(x.lost for x in own), sum(x.doubled for x in own)))
    table(("work", "killed", "kills", "lost", "duplicated"), rows)
    targets(
        [
            at_most("lost after a kill", sum(each.lost for each in outcomes), 0),
            at_most("duplicated after a kill", sum(each.doubled for each in outcomes), 0),
            at_most(
                "spaces that took no question before the second run",
                sum(each.unusable for each in outcomes),
                0,
            ),
            at_most("tracebacks, and second runs that failed", sum(x.crashed for x in outcomes), 0),
            figure("replies acknowledged before a kill", sum(x.acknowledged for x in outcomes)),
            figure(f"verdicts on one fact, by {WRITERS} writers at once", verdicts),
            at_most("those lost", lost, 0),
            at_most("those counted twice", doubled, 0),
        ]
    )
    with TemporaryDirectory() as folder:
        replacements.run(bench, Path(folder))


class _Trials:
    def __init__(self, bench: Bench, folder: Path, stack: ExitStack) -> None:
        self._bench, self._stack, self._random = bench, stack, Random(bench.options.seed)
        self.people, self.notes, self._users = (
            sizes[bench.options.quick] for sizes in (PEOPLE, NOTES, USERS)
        )
        self._graph, self._notes = folder / "people.tsv", folder / "notes.jsonl"
        self._write_files()
        self._export = folder / "space.clew"
        self._reference: dict[str, tuple[float, Counter[str]]] = {}

    def space(self, work: str) -> Agent:
        """A new one, as that work finds it."""
        agent = self._stack.enter_context(Agent(home=self._bench.home, space=_new_space()))
        agent.stats()
        self._stack.callback(agent.drop_space, agent.settings.space)
        if work in (TALK, REBUILD):
            agent.load(self._graph, allow_shared=True)
        return agent

    def kill(self, work: str, victim: str) -> Outcome:
        seconds, expected = self._left_alone(work)
        outcome = Outcome(work, victim)
        for tries in count():  # until the moment comes before the work has ended
            agent, delay = self.space(work), self._random.uniform(0, seconds / 2**tries)
            with self._start(work, agent, []) as process:
                process.stdout.readline()
                time.sleep(delay)
                said = self._strike(process, victim)
            if said is not None:
                break
        log(f"Killed {victim} {delay:.2f} s into {seconds:.2f} s of {work}: {process.returncode}")
        outcome.crashed += process.returncode not in (0, EXPLAINED, -9)
        replies = [each for each in said if each != "done"]
        outcome.acknowledged = len(replies)
        try:
            agent.ask(_QUESTION, learn=False)
        except ClewError as error:
            log(str(error))
            outcome.unusable += 1
        with self._start(work, agent, replies) as process:
            replies += [json.loads(line) for line in process.stdout][1:-1]
        outcome.crashed += process.returncode != 0
        found = _contents(agent)
        outcome.lost, outcome.doubled = (expected - found).total(), (found - expected).total()
        if work == TALK:
            _check_talk(agent, replies, outcome)
        return outcome

    def _strike(self, process: subprocess.Popen, victim: str) -> list[str | None] | None:
        """What the process wrote. None if it had done its work by then."""
        said = []
        while select.select([process.stdout], [], [], 0)[0] and (line := process.stdout.readline()):
            said.append(json.loads(line))
        if "done" in said:
            return None
        if victim == "Clew":
            process.kill()
        else:
            psutil.Process(self._bench.server.status().pid).kill()
        return said + [json.loads(line) for line in process.stdout]

    def _left_alone(self, work: str) -> tuple[float, Counter[str]]:
        """How long the work takes, and what it leaves."""
        if work not in self._reference:
            if work == RESTORE:
                whole = self.space(TALK)
                whole.load(self._notes)
                whole.export(self._export)
            agent = self.space(work)
            with self._start(work, agent, []) as process:
                moments = [time.perf_counter() for _ in process.stdout]
            if process.returncode:
                raise ClewError(f"The {work} failed with no fault.")
            self._reference[work] = moments[-1] - moments[0], _contents(agent)
        return self._reference[work]

    def _start(self, work: str, agent: Agent, replies: list[str | None]) -> subprocess.Popen:
        settings = {"home": str(self._bench.home), "space": agent.settings.space}
        path = {RESTORE: self._export, "document load": self._notes}.get(work, self._graph)
        job = {"path": str(path), "replace": work == RESTORE, "settings": settings}
        if work == REBUILD:
            job["settings"] |= {"community_size": 10}
        if work == TALK:
            job |= {"users": self._users, "replies": replies}
        command = [sys.executable, "-m", "benchmarks.victim", json.dumps(job)]
        root = Path(__file__).parent.parent
        return subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0, cwd=root)

    def _write_files(self) -> None:
        pick, people = self._random.randrange, self.people
        self._graph.write_text(
            "".join(
                f"Person {n}\tknows\tPerson {pick(people)}\n"
                f"Person {n}\tlives_in\tTown {pick(people // 20)}\n"
                for n in range(people)
            )
        )
        trades = ("bakes rye bread", "builds wooden boats", "studies comets", "keeps bees")
        towns = ("Harnwick", "Ostrava Bay", "Tromsdal", "Lindholm", "Westmere")
        texts = (f"Someone in {towns[n % 5]} {trades[n % 4]} since {n}." for n in range(self.notes))
        records = ({"id": str(n), "text": text} for n, text in enumerate(texts))
        self._notes.write_text("".join(f"{json.dumps(record)}\n" for record in records))


def _new_space() -> str:
    return f"faults_{new_user().removeprefix('user-')}"


def _contents(agent: Agent) -> Counter[str]:
    space = agent.settings.space
    rows = agent.cypher(_CONTENTS.format(space=space, marker=marker(space)))
    return Counter(json.dumps(row["item"]) for row in rows)


def _check_talk(agent: Agent, replies: list[str | None], outcome: Outcome) -> None:
    for step in range(0, len(replies), STEPS_PER_USER):
        user, (told, asked, event) = user_of(step), replies[step : step + STEPS_PER_USER]
        verdicts = [each.id for each in agent.events(user=user)]
        outcome.lost += len({told, asked} - {each.turn for each in agent.history(user=user)})
        outcome.lost += event is not None and event not in verdicts
        for kept in (verdicts, agent.memories(user=user)):
            outcome.lost += not kept
            outcome.doubled += len(kept[1:])
    outcome.doubled += _unbalanced(agent)


def _unbalanced(agent: Agent) -> int:
    """How many beliefs differ from the sum of their events."""
    scope, gaps = f"{{space: '{agent.settings.space}'}}", Counter()
    for row in agent.cypher(f"MATCH (e:ClewEvent {scope}) RETURN e.changes AS changes"):
        for *key, _, weight, wins in json.loads(row["changes"]):
            gaps.update({(*key, "weight"): weight, (*key, "wins"): wins})
    for row in agent.cypher(f"MATCH (b:ClewFact|ClewWording|ClewAlias {scope}) RETURN b {{.*}}"):
        key = [row["b"][name] for name in ("kind", "user", "subject", "object")]
        gaps.subtract({(*key, name): row["b"][name] for name in ("weight", "wins")})
    return len({key[:-1] for key, gap in gaps.items() if abs(gap) > 1e-3})


def _one_fact(bench: Bench, agent: Agent) -> tuple[int, int, int]:
    """The verdicts given, lost and counted twice. Each writer has its own connection and caches.

    They call the fact wrong as one user and as a user each, and then disagree as one user.
    """
    shared, torn, start = new_user(), new_user(), Barrier(WRITERS)

    def write(number: int) -> list[tuple[str, str | None]]:
        events = []
        with Agent(home=bench.home, space=agent.settings.space) as own:
            users = shared, new_user(), torn
            results = [own.ask(_QUESTION, user=user) for user in users]
            for user, result in zip(users, results, strict=True):
                is_right = user == torn and number % 2
                verdict = {"right": True} if is_right else {"fact": result.evidence[0].facts[0].id}
                start.wait(300)
                events.append((user, own.feedback(result.turn, user=user, **verdict).event))
        return events

    log(f"{WRITERS} writers on one fact")
    with ThreadPoolExecutor(WRITERS) as pool:
        given = [each for events in pool.map(write, range(WRITERS)) for each in events]
    lost, doubled = 0, _unbalanced(agent)
    for user in {user for user, _ in given}:
        stored = {event.id for event in agent.events(limit=10 * WRITERS, user=user)}
        acknowledged = {event for each, event in given if each == user and event}
        lost += len(acknowledged - stored) + (not stored)
        doubled += len(stored - acknowledged) + (user != torn) * max(0, len(stored) - 1)
    return len(given), lost, doubled
