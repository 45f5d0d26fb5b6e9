"""Time and memory on MetaQA: loading, a warm three-hop question, and a whole process."""

import math
import time
from collections.abc import Sequence
from statistics import fmean, median

import neo4j

from benchmarks.bench import Bench, new_user, running_server
from benchmarks.metering import metered_clew
from benchmarks.report import Row, amount, at_most, figure, log, paragraph, percent, rate, targets
from clew.agent.evaluating import mark
from clew.agent.readers.questions import Question

LOAD_SECONDS = 25
MEDIAN_MS = 60
P95_MS = 250
PROCESS_SECONDS = 2.5
MEGABYTES = 500


def run(bench: Bench) -> None:
    options = bench.options
    bench.teach_only("metaqa", bench.data.lessons(options.examples))
    asked = options.warm_up + options.timed
    questions = bench.data.scored("metaqa", 3, asked + options.processes)
    rows = _turns(bench, questions[: options.warm_up], questions[options.warm_up : asked])
    rows += _processes(bench, questions[asked:])
    rows += _loads(bench)
    paragraph(
        f"MetaQA after {options.examples:,} examples per hop count. {options.timed:,} three-hop "
        f"questions are timed after {options.warm_up:,} others, with learning on. The bare Cypher "
        "is each result's `cypher`, timed on its second run so that it is not planned. A load is "
        "a whole `clew load` process, communities included, into a new space."
    )
    targets(rows)


def _turns(bench: Bench, warm_up: Sequence[Question], timed: Sequence[Question]) -> list[Row]:
    agent, user = bench.agent("metaqa"), new_user()
    log(f"Timing {len(timed):,} questions")
    for question in warm_up:
        agent.ask(question.text, user=user)
    results, marks = [], []
    for question in timed:
        began = time.perf_counter()
        results.append(agent.ask(question.text, user=user))
        marks.append(mark(question, results[-1], _ms_since(began)))
    bare, scans = _bare(bench, [result.cypher for result in results if result.cypher])
    times, queries = [each.ms for each in marks], [each.usage.db_queries for each in results]
    return [
        at_most("three-hop question, median", median(times), MEDIAN_MS, "ms", 1),
        at_most("three-hop question, p95", _p95(times), P95_MS, "ms", 1),
        figure("bare Cypher, median", amount(median(bare) if bare else None, "ms", 1)),
        figure("bare Cypher, p95", amount(_p95(bare), "ms", 1)),
        figure("bare Cypher that finds its node by a scan, not an index", percent(rate(scans))),
        figure("queries per turn", f"{fmean(queries):.1f} on average, {max(queries)} at most"),
        figure("exact set, of the timed questions", percent(rate(each.exact for each in marks))),
    ]


def _bare(bench: Bench, queries: Sequence[str]) -> tuple[list[float], list[bool]]:
    """The time of each query, and whether it has no index to start from, which slows it."""
    server, times, scans = bench.server.start(), [], []
    login = server.username, server.password
    with neo4j.GraphDatabase.driver(server.uri, auth=login) as driver, driver.session() as session:
        for query in queries:
            session.run(query).values()
            began = time.perf_counter()
            session.run(query).values()
            times.append(_ms_since(began))
            scans.append("Seek" not in str(session.run(f"EXPLAIN {query}").consume().plan))
    return times, scans


def _processes(bench: Bench, questions: Sequence[Question]) -> list[Row]:
    user = new_user()
    runs = [
        metered_clew(bench.home, "metaqa", "ask", "--user", user, each.text) for each in questions
    ]
    seconds, peak = median(each.seconds for each in runs), max(each.megabytes for each in runs)
    return [
        at_most(f"whole `clew ask`, median of {len(runs)}", seconds, PROCESS_SECONDS, "s", 2),
        at_most("`clew ask`, peak memory", peak, MEGABYTES, "MB"),
    ]


def _loads(bench: Bench) -> list[Row]:
    lines = bench.data.graph("metaqa").read_bytes().splitlines(keepends=True)
    lines = lines[: bench.options.triples]
    with running_server() as (home, _):
        triples = home / "kb.txt"
        triples.write_bytes(b"".join(lines))
        log("Timing two loads")
        first, second = (
            metered_clew(home, space, "load", str(triples)) for space in ("first", "second")
        )
    what = f"load of {len(lines):,} triples"
    return [
        at_most(f"{what}, server just started", first.seconds, LOAD_SECONDS, "s", 1),
        at_most(f"{what}, server warmed by that load", second.seconds, LOAD_SECONDS, "s", 1),
        at_most(
            "`clew load`, peak memory", max(first.megabytes, second.megabytes), MEGABYTES, "MB"
        ),
    ]


def _ms_since(began: float) -> float:
    return 1000 * (time.perf_counter() - began)


def _p95(values: Sequence[float]) -> float | None:
    return sorted(values)[math.ceil(0.95 * len(values)) - 1] if values else None
