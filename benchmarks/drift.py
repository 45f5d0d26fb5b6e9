"""Questions on an attached graph that is edited at random, with no new `attach`."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random
from statistics import median
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks.attaching import attached, own_database
from benchmarks.bench import Bench
from benchmarks.own_database import OwnDatabase
from benchmarks.report import Row, amount, at_most, figure, log, targets
from clew.agent import Agent, Result
from clew.graph_store.live import keeper

EDITS = 200
_SOUNDS = ("ka", "lor", "mi", "ven", "dru", "sé", "tho", "bra", "nul", "wy", "zo", "rø", "pe")
_PATIENT = "MATCH (p:Patient {fullName: $who}) "


class Check(NamedTuple):
    question: str
    truth: str
    """Cypher for its answers, given `$name`."""
    name: str


def run(bench: Bench) -> None:
    with own_database() as database:
        small = measure(bench, database, "read through for each question")
        with patch.object(keeper, "SMALL", 0):
            targets(small + measure(bench, database, "treated as large"))


def measure(bench: Bench, database: OwnDatabase, how: str) -> list[Row]:
    """A miss counts against the index only if a space that is attached afresh does better."""
    database.fill(bench.data.graph("hospital"))
    editor, edits = (
        _Editor(database, Random(bench.options.seed)),
        20 if bench.options.quick else EDITS,
    )
    faults, times, earlier = Counter[str](), list[float](), list[Check]()

    def ask(agent: Agent, check: Check) -> tuple[Result, bool]:
        result = agent.ask(check.question, learn=False)
        found = {answer.name for answer in result.answers}
        wanted = {str(x) for (x,) in database.run(check.truth, name=check.name)}
        return result, found == wanted

    with attached(bench, database, "local") as agent:
        for number in range(edits):
            checks = list(editor.edit())
            for check in checks + editor.random.sample(earlier, min(1, len(earlier))):
                began = time.perf_counter()
                result, is_right = ask(agent, check)
                times.append(1000 * (time.perf_counter() - began))
                if not is_right:
                    kind = "stale" if result.answers else "denied"
                    if database.run(check.truth, name=check.name):
                        with attached(bench, database, "local") as fresh:
                            kind = kind if ask(fresh, check)[1] else "misread"
                    faults[kind] += 1
                    log(f"After edit {number + 1}, {kind}: {check.question} {result.text}")
            earlier += checks
    return [
        at_most(f"{edits} edits, {how}: false denials", faults["denied"], 0),
        at_most("answers for a name or value that is gone", faults["stale"], 0),
        figure("misread, as after a fresh `attach`", f"{faults['misread']} of {len(times)}"),
        figure("a question, median", amount(median(times), "ms")),
    ]


class _Editor:
    def __init__(self, database: OwnDatabase, random: Random) -> None:
        self._database, self.random = database, random

    def edit(self) -> Iterator[Check]:
        kinds: list[Callable[[str], Iterator[Check]]] = [self._rename, self._delete, self._create]
        kinds += [self._swap, self._move, self._rename_keyed, self._property, self._label]
        return self.random.choice(kinds)(self._any("MATCH (p:Patient) RETURN p.fullName"))

    def _rename(self, who: str) -> Iterator[Check]:
        new = f"{self.random.choice([who.split()[0], self._word()])} {self._word()}"
        self._run(_PATIENT + "SET p.fullName = $new", who=who, new=new)
        yield from map(_city, (who, new))

    def _delete(self, who: str) -> Iterator[Check]:
        self._run(_PATIENT + "DETACH DELETE p", who=who)
        yield _city(who)

    def _create(self, who: str, new: str = "") -> Iterator[Check]:
        new = new or f"{self._word()} {who.split()[-1]}"
        self._run("CREATE (:Patient {fullName: $new, city: $city})", new=new, city=self._word())
        yield _city(new)

    def _swap(self, who: str) -> Iterator[Check]:
        """For one whose name differs by a letter. The counts stay as they were."""
        yield from (*self._delete(who), *self._create(who, f"{who}{self.random.choice('aeo')}"))

    def _move(self, who: str) -> Iterator[Check]:
        self._run(_PATIENT + "SET p.city = $city", who=who, city=(city := self._word()))
        truth = "MATCH (p:Patient {city: $name}) RETURN p.fullName"
        yield Check(f"Which patients have the city {city}?", truth, city)

    def _rename_keyed(self, _: str) -> Iterator[Check]:
        old, new = self._any("MATCH (m:Medication) RETURN m.name"), self._word()
        self._run("MATCH (m:Medication {name: $old}) SET m.name = $new", old=old, new=new)
        truth = "MATCH (m:Medication {name: $name}) RETURN m.form"
        yield from (Check(f"What is the form of {each}?", truth, each) for each in (old, new))

    def _property(self, who: str) -> Iterator[Check]:
        key = self.random.choice(
            ("occupation", "language", "religion", "diet", "employer", "hobby")
        )
        self._run(_PATIENT + f"SET p.{key} = $value", who=who, value=self._word())
        truth = f"MATCH (p:Patient {{fullName: $name}}) RETURN p.{key}"
        yield Check(f"What is the {key} of {who}?", truth, who)

    def _label(self, who: str) -> Iterator[Check]:
        label, name = self.random.choice(("Clinic", "Pharmacy", "Gym", "Museum")), self._word()
        self._run(_PATIENT + f"CREATE (p)-[:VISITED]->(:{label} {{name: $x}})", who=who, x=name)
        truth = "MATCH (p)-[:VISITED]->({name: $name}) RETURN p.fullName"
        yield Check(f"Which patients visited the {label.lower()} {name}?", truth, name)

    def _run(self, query: str, **params: Any) -> list[list[Any]]:
        return self._database.run(query, **params)

    def _any(self, query: str) -> str:
        return str(self.random.choice(sorted(self._run(query)))[0])

    def _word(self) -> str:
        return "".join(self.random.choices(_SOUNDS, k=4)).capitalize()


def _city(name: str) -> Check:
    truth = "MATCH (p:Patient {fullName: $name}) RETURN p.city"
    return Check(f"What is the city of {name}?", truth, name)
