"""Loading and asking as a generated graph grows tenfold, each size on a new server."""

import time
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median

import neo4j
import numpy as np

from benchmarks.bench import Bench, running_server
from benchmarks.metering import Metered, metered_clew
from benchmarks.power_law import PowerLaw, generate
from benchmarks.report import amount, at_most, log, paragraph, percent, table, targets
from clew.agent import Agent
from clew.graph_store.server import ManagedServer

SIZES, QUICK_SIZES = (10**5, 10**6, 10**7), (10**4, 10**5)
COMPARED = 10**6
"""The most relationships that are also loaded by plain `UNWIND`."""
WARM_UP, TIMED, BATCH = 60, 60, 10_000
WALK = "bought", "made_by", "located_in"
QUESTION = "Where are the makers of the products that {} bought located?"
BARE = """MATCH (:Clew_default {clew_key: $key})-[:bought]->()-[:made_by]->()-[:located_in]->(city)
RETURN DISTINCT city.name"""
HUB_QUESTIONS = (
    "How many people bought {hub}?",
    "Who bought {hub}?",
    "Where are the employers of the people who bought {hub} located?",
    "Who bought the same products as {buyer}?",
)
PLAIN = (
    "CREATE CONSTRAINT FOR (n:Plain) REQUIRE n.name IS UNIQUE",
    "UNWIND $rows AS name CREATE (:Plain {name: name})",
    "UNWIND $rows AS row MATCH (a:Plain {name: row[0]}), (b:Plain {name: row[1]}) "
    "CREATE (a)-[:%s]->(b)",
)


@dataclass(frozen=True)
class Measured:
    size: int
    load: Metered
    plain_seconds: float | None
    ms: float
    bare_ms: float
    exact: float
    answers: float


def run(bench: Bench) -> None:
    options = bench.options
    sizes = QUICK_SIZES if options.quick else [n for n in SIZES if n <= options.largest]
    measured = [_measure(size, options.seed) for size in sizes]
    first, last = measured[0], measured[-1]
    columns = "load", "peak memory", "rate against plain `UNWIND`", "three hops, median"
    table(
        ("relationships", *columns, "against bare Cypher", "exact set", "answers, median"),
        map(_row, measured),
    )
    growth = max(
        (after.load.seconds / before.load.seconds) / (after.size / before.size)
        for at, before in enumerate(measured)
        for after in measured[at:]
        if after is not before or first is last
    )
    targets(
        [
            at_most("load time against linear growth, at worst", growth, 1.3, "times", 2),
            at_most("peak memory of `clew load`", last.load.megabytes / 1000, 4, "GB", 1),
            at_most("three hops, largest against smallest", last.ms / first.ms, 2, "times", 2),
        ]
    )


def _measure(size: int, seed: int) -> Measured:
    graph = generate(size, seed)
    with running_server() as (home, server):
        graph.write(path := home / "graph.tsv")
        log(f"Loading {size:,} relationships")
        load = metered_clew(home, "default", "load", str(path))
        log(f"{load.seconds:.0f} s, {load.megabytes:.0f} MB")
        asked = _ask(graph, home, server, seed)
    measured = Measured(size, load, _plain_load(graph) if size <= COMPARED else None, *asked)
    log(" | ".join(_row(measured)))
    return measured


def _ask(graph: PowerLaw, home: Path, server: ManagedServer, seed: int) -> tuple[float, ...]:
    people, bought = graph.names["person"], graph.links["bought"][2]
    rows = []
    with Agent(home=home) as agent, _driver(server) as driver, driver.session() as session:
        for person in Random(seed).sample(np.unique(bought[:, 0]).tolist(), WARM_UP + TIMED):
            began = time.perf_counter()
            result = agent.ask(QUESTION.format(people[person]))
            ms, expected = _ms_since(began), set(graph.reached([person], *WALK))
            key = agent._knowledge.space.names.exact([people[person].lower()])[0].key
            began = time.perf_counter()
            bare = set(session.run(BARE, key=key).value())
            is_exact = {answer.name for answer in result.answers} == expected == bare
            rows.append((ms, _ms_since(began), is_exact, len(expected)))
        _hubs(graph, agent)
    ms, bare_ms, exact, answers = zip(*rows[WARM_UP:], strict=True)
    return median(ms), median(bare_ms), sum(exact) / TIMED, median(answers)


def _hubs(graph: PowerLaw, agent: Agent) -> None:
    buyers, rows = graph.reached([0], back="bought"), []
    for question in HUB_QUESTIONS:
        began = time.perf_counter()
        result = agent.ask(question.format(hub=graph.names["product"][0], buyer=buyers[0]))
        seconds = amount(time.perf_counter() - began, "s", 1)
        cut = ", said to be cut" * result.truncated
        rows.append((question, seconds, f"{result.status}: {len(result.answers):,} answers{cut}"))
        log(result.text[:200])
    paragraph(f"Through a product that {len(buyers):,} people bought, each asked once:")
    table(("question", "time", "result"), rows)


def _plain_load(graph: PowerLaw) -> float:
    """Nodes and relationships alone, already parsed: no name index, catalog or communities."""
    constraint, nodes, edges = PLAIN
    with running_server() as (_, server), _driver(server) as driver:
        began = time.perf_counter()
        driver.execute_query(constraint)
        for names in graph.names.values():
            for at in range(0, len(names), BATCH):
                driver.execute_query(nodes, rows=names[at : at + BATCH])
        for type, (start, end, pairs) in graph.links.items():
            starts, ends = graph.names[start], graph.names[end]
            for at in range(0, len(pairs), BATCH):
                rows = [[starts[a], ends[b]] for a, b in pairs[at : at + BATCH].tolist()]
                driver.execute_query(edges % type, rows=rows)
        return time.perf_counter() - began


def _row(each: Measured) -> tuple[str, ...]:
    return (
        f"{each.size:,}",
        amount(each.load.seconds, "s"),
        amount(each.load.megabytes, "MB"),
        amount(each.plain_seconds and each.plain_seconds / each.load.seconds, digits=2),
        amount(each.ms, "ms"),
        f"{each.ms / each.bare_ms:.0f} times {each.bare_ms:.1f} ms",
        percent(each.exact),
        amount(each.answers),
    )


def _driver(server: ManagedServer) -> neo4j.Driver:
    running = server.start()
    return neo4j.GraphDatabase.driver(running.uri, auth=(running.username, running.password))


def _ms_since(began: float) -> float:
    return 1000 * (time.perf_counter() - began)
