"""The command line, with the size of every sample."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path

# Flag: its full size, its size with --quick, and what it counts. None means all there are.
SIZES = {
    "sample": (500, 10, "questions scored per hop count (untaught, taught, conversation)"),
    "questions": (None, 6, "questions scored per small graph (untaught, plans, adapting)"),
    "examples": (100, 5, "examples taught per hop count (taught, speed)"),
    "searched": (200, 10, "questions per hop count searched for a wrong reading (taught)"),
    "wins": (100, 5, "times that a wrong reading wins before it is corrected (taught)"),
    "unrelated": (100, 6, "answers that a correction must leave alone (taught)"),
    "turns": (100, 8, "turns with feedback between attach and detach (plans)"),
    "queries": (60, 3, "queries run beside their plans on each made-up graph (reading)"),
    "reached": (100_000, 500, "nodes that a step of any length reaches (closures)"),
    "generated": (150, 6, "generated questions taught per graph (adapting)"),
    "triples": (None, 3_000, "MetaQA triples in the timed loads (speed)"),
    "warm-up": (100, 5, "three-hop questions asked before the timed ones (speed)"),
    "timed": (200, 10, "three-hop questions timed (speed)"),
    "processes": (5, 1, "whole `clew ask` processes timed (speed)"),
    "trained-on": (1_000, 60, "examples taught before training (neural, ablation)"),
    "trained-sample": (200, 5, "questions scored per hop count (neural, ablation)"),
    "curve-sample": (200, 5, "questions scored per hop count at each point (curve)"),
    "conversations": (None, 4, "scripted conversations of each set (conversation, beam)"),
    "long-turns": (1_000, 40, "turns of the long conversation (conversation)"),
    "retrieved": (None, 5, "questions searched for in each corpus (retrieval, communities)"),
    "answered": (None, 3, "questions asked of each half of each set of documents (answers)"),
    "clients": (32, 4, "clients at once (serving)"),
    "seconds": (60, 3, "seconds for which they call (serving)"),
    "largest": (10**7, 10**5, "relationships in the largest generated graph (scale)"),
    "mixed": (200, 6, "Spider questions asked with and without a chat model (models)"),
    "compared": (None, 2, "`movies` questions put to each system (peers)"),
}
POINTS = [10, 30, 100, 300, 1_000], [2, 5]
REPLIES = Path(__file__).parent / "replies.jsonl"
PLOT = Path(__file__).parent.parent / "docs" / "learning-curve.png"


def parse(names: Sequence[str]) -> Namespace:
    parser = ArgumentParser("python -m benchmarks", description="Measure Clew against its targets.")
    add = parser.add_argument
    add("data", type=Path, help="the folder that holds metaqa, pathquestion, movies and northwind")
    add("names", nargs="*", metavar="NAME", help=f"{', '.join(names)}; by default all")
    add("--quick", action="store_true", help="tiny samples, to see that everything runs")
    add("--home", type=Path, help="keep the loaded graphs in this folder, for the next run")
    add("--seed", type=int, default=0, help="of the samples; default 0")
    add("--plot", type=Path, help=f"default docs/{PLOT.name}; with --quick, no plot")
    add("--replies", type=Path, default=REPLIES, help="recorded, for `models` if no model is set")
    add("--points", type=_size, nargs="+", metavar="N", help=f"of the curve; default {POINTS[0]}")
    for flag, (full, _, counted) in SIZES.items():
        add(f"--{flag}", type=_size, metavar="N", help=f"{counted}; default {full or 'all'}")
    options = parser.parse_intermixed_args()
    if unknown := set(options.names) - set(names):
        parser.error(f"no benchmark is called {min(unknown)}; choose from {', '.join(names)}")
    if not options.data.is_dir():
        parser.error(f"{options.data} is not a folder")
    for flag, sizes in SIZES.items():
        name = flag.replace("-", "_")
        setattr(options, name, getattr(options, name) or sizes[options.quick])
    options.names = options.names or names
    options.points = sorted({0, *(options.points or POINTS[options.quick])})
    options.plot = options.plot or (None if options.quick else PLOT)
    return options


def _size(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)
