"""What a step of any length costs over a large graph, beside the Cypher that one would write."""

import json
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.bench import Bench, view_of
from benchmarks.report import amount, log, table
from clew.agent import Agent
from clew.cypher.labels import marker
from clew.cypher.plan import Match, Measure, Node, Plan, Property, Step, Test
from clew.graph_store import running
from clew.graph_store.space import Space

TIMES, RUNS, LINKS = 3, 9, 3
SIZE = Measure("value", property=Property("size", "number"))


def run(bench: Bench) -> None:
    rows = []
    for shape in ("tree", "cyclic"):
        log(f"Loading and walking the {shape} graph")
        with (
            Agent(home=bench.home, space=f"closure_{shape}") as agent,
            TemporaryDirectory() as folder,
        ):
            path = Path(folder, "parts.jsonl")
            path.write_text("\n".join(export(shape, bench.options.reached)), encoding="utf-8")
            agent.load(path, replace=True)
            rows += [(shape, *row) for row in measured(view_of(agent).space)]
    table(("graph", "question", "Clew", "by hand", "ratio", f"≤ {TIMES}"), rows)


def export(shape: str, size: int) -> Iterator[str]:
    """Every part is below the first. In the cyclic graph it is in two more, anywhere."""
    random = Random(0)
    for number in range(size):
        properties = {"name": f"Part {number}", "size": number % 100}
        yield json.dumps(
            {"type": "node", "id": number, "labels": ["Part"], "properties": properties}
        )
    for number in range(1, size):
        others = random.sample(range(size), LINKS - 1) if shape == "cyclic" else []
        for whole in (number // 4, *others):
            ends = {"start": {"id": number}, "end": {"id": whole}}
            yield json.dumps({"type": "relationship", "label": "PART_OF", **ends})


def measured(space: Space) -> Iterator[tuple[str, ...]]:
    top, last = space.nodes.resolve(["0", str(space.catalog.nodes - 1)])
    for question, plan, cypher in _cases(top, last, marker(space.name)):
        ours, theirs = running.run(space, plan), space.domain.read(cypher)[0]["answer"]
        same = ours.matched == len(theirs) if plan.kind == "list" else ours.values == (theirs,)
        assert same, f"The plan and the query differ on {question!r}."
        clew, hand = _medians(lambda: running.run(space, plan), lambda: space.domain.read(cypher))  # noqa: B023
        verdict = "met" if clew <= TIMES * hand else "MISSED"
        yield question, amount(clew, "ms"), amount(hand, "ms"), f"{clew / hand:.1f}", verdict


def _cases(top: Node, last: Node, label: str) -> Iterator[tuple[str, Plan, str]]:
    below = Step("PART_OF", "out", Match("Part", (top,)), hops=(1, None))
    parts, large = Match("Part", where=(below,)), Match("Part", where=(below, Test(SIZE, ">", 98)))
    start = f"MATCH (top:{label} {{clew_key: '{top.key}'}})"
    walk = f"{start}<-[:PART_OF*]-(part) WITH DISTINCT part"
    yield "all below", Plan("list", parts), f"{walk} RETURN collect(part.name) AS answer"
    yield "how many", Plan("measure", parts, Measure("count")), f"{walk} RETURN count(*) AS answer"
    yield (
        "those of a size",
        Plan("list", large),
        f"{walk} WHERE part.size > 98 RETURN collect(part.name) AS answer",
    )
    yield (
        "their total size",
        Plan("measure", parts, Measure("sum", property=SIZE.property)),
        f"{walk} RETURN sum(part.size) AS answer",
    )
    above = Step("PART_OF", "in", Match("Part", (last,)), hops=(1, None))
    yield (
        "whether the last is below",
        Plan("exists", Match("Part", (top,), (above,))),
        f"{walk} WITH collect(part.clew_key) AS keys "
        f"RETURN CASE WHEN '{last.key}' IN keys THEN 'yes' ELSE 'no' END AS answer",
    )


def _medians(*works: Callable[[], object]) -> list[float]:
    """In milliseconds, taking turns."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(RUNS):
        for work, own in zip(works, times, strict=True):
            began = time.perf_counter()
            work()
            own.append(1000 * (time.perf_counter() - began))
    return [*map(statistics.median, times)]
