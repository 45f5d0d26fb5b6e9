"""What teaching achieves on MetaQA, measured after a restart."""

import time

from benchmarks import correction
from benchmarks.bench import Bench
from benchmarks.report import amount, at_least, figure, paragraph, targets
from clew.agent.evaluating import score

HITS = {1: 0.95, 2: 0.97, 3: 0.97}
EXACT = 0.90


def run(bench: Bench) -> None:
    correction.run(bench)
    options = bench.options
    examples = bench.data.lessons(options.examples)
    bench.forget("metaqa")
    began = time.perf_counter()
    taught = bench.teach("metaqa", examples)
    seconds = time.perf_counter() - began
    bench.restart()
    rows, errors = [], 0
    for hops, least in HITS.items():
        scores = score(bench.marks("metaqa", bench.data.scored("metaqa", hops, options.sample)))
        errors += scores.errors
        rows.append(at_least(f"{hops}-hop: Hits@1", scores.hits_at_1, least))
        rows.append(at_least(f"{hops}-hop: exact set", scores.exact, EXACT))
    paragraph(
        f"MetaQA: {options.examples:,} examples taught per hop count, then a restart of the server "
        f"and the agent, then {options.sample:,} other questions per hop count."
    )
    targets(
        [
            *rows,
            figure("questions that ended in an error", errors),
            figure("examples that a plan explains", f"{taught.explained:,} of {len(examples):,}"),
            figure("teaching, per example", amount(seconds / len(examples), "s", 2)),
        ]
    )
