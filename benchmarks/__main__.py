"""Run the benchmarks. Markdown goes to standard output and progress to standard error."""

import os
import platform
import signal
import sys
import time

import psutil

from benchmarks import (
    ablation,
    adapting,
    answers,
    beam,
    closures,
    communities,
    conversation,
    curve,
    drift,
    faults,
    manuals,
    memory,
    models,
    neural,
    peers,
    plans,
    reading,
    retrieval,
    scale,
    serving,
    speed,
    spoilt,
    taught,
    unseen,
    untaught,
)
from benchmarks.bench import Bench, open_bench
from benchmarks.options import parse
from benchmarks.report import heading, log, paragraph
from clew.graph_store.errors import ClewError

# They always run in this order: first-time questions are timed before anything else asks them.
BENCHMARKS = {
    "unseen": unseen.run,
    "untaught": untaught.run,
    "spoilt": spoilt.run,
    "drift": drift.run,
    "plans": plans.run,
    "reading": reading.run,
    "closures": closures.run,
    "adapting": adapting.run,
    "taught": taught.run,
    "speed": speed.run,
    "curve": curve.run,
    "neural": neural.run,
    "ablation": ablation.run,
    "conversation": conversation.run,
    "beam": beam.run,
    "retrieval": retrieval.run,
    "communities": communities.run,
    "answers": answers.run,
    "manuals": manuals.run,
    "memory": memory.run,
    "serving": serving.run,
    "scale": scale.run,
    "models": models.run,
    "peers": peers.run,
    "faults": faults.run,
}


def main() -> None:
    options = parse(list(BENCHMARKS))
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with open_bench(options) as bench:
            _introduce(bench)
            for name, run in BENCHMARKS.items():
                if name in options.names:
                    began = time.perf_counter()
                    heading(name)
                    run(bench)
                    log(f"{name} took {time.perf_counter() - began:.0f} s")
    except ClewError as error:
        sys.exit(str(error))


def _introduce(bench: Bench) -> None:
    paragraph("# Clew benchmarks")
    paragraph(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, Python {platform.python_version()}, "
        f"Neo4j {bench.server.status().release}, seed {bench.options.seed}. "
        "Only `models`, `peers` and the judge of `beam` use a chat model."
    )
    if bench.options.quick:
        paragraph("A quick run: its samples are too small for the verdicts to mean anything.")


if __name__ == "__main__":
    main()
