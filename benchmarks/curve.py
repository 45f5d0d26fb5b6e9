"""The learning curve on MetaQA. Each point adds examples to those of the point before."""

from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.datasets import HOPS
from benchmarks.report import log, paragraph, percent, table
from clew.agent.evaluating import Scores, score
from clew.graph_store.errors import UserError

MEASURES = {"Hits@1": "hits_at_1", "exact set": "exact"}

Curve = dict[int, dict[int, Scores]]
"""By the number of examples, then by hop count."""


def run(bench: Bench) -> None:
    options = bench.options
    if options.plot and not find_spec("matplotlib"):
        raise UserError("The plot needs matplotlib: `./run uv sync --inexact --group benchmarks`.")
    tests = {n: bench.data.scored("metaqa", n, options.curve_sample) for n in HOPS["metaqa"]}
    curve = {0: {n: score(bench.untaught("metaqa", each)) for n, each in tests.items()}}
    bench.forget("metaqa")
    for start, stop in pairwise(options.points):
        bench.teach("metaqa", bench.data.lessons(stop, start))
        curve[stop] = {n: score(bench.marks("metaqa", each)) for n, each in tests.items()}
    paragraph(f"MetaQA, the same {options.curve_sample:,} questions per hop count at each point.")
    columns = [(name, hops) for name in MEASURES for hops in tests]
    table(
        ("examples per hop count", *(f"{hops}-hop {name}" for name, hops in columns)),
        (
            (f"{point:,}", *(percent(getattr(scores[n], MEASURES[name])) for name, n in columns))
            for point, scores in curve.items()
        ),
    )
    if options.plot:
        _plot(curve, options.curve_sample, options.plot)


def _plot(curve: Curve, sample: int, path: Path) -> None:
    from matplotlib.figure import Figure

    points = list(curve)
    drawing = Figure(figsize=(9, 3.6), layout="constrained")
    panels = drawing.subplots(1, len(MEASURES), sharey=True)
    for panel, (name, field) in zip(panels, MEASURES.items(), strict=True):
        for hops, marker in zip(HOPS["metaqa"], "os^", strict=True):
            values = [100 * getattr(curve[point][hops], field) for point in points]
            panel.plot(points, values, marker=marker, label=f"{hops}-hop")
        panel.set_xscale("symlog", linthresh=points[1], linscale=0.5)
        panel.set_xticks(points, [f"{point:,}" for point in points])
        panel.set(title=name, xlabel="examples taught per hop count")
        panel.minorticks_off()
        panel.grid(alpha=0.3)
    panels[0].set_ylabel(f"% of {sample:,} other MetaQA questions")
    panels[0].legend()
    path.parent.mkdir(parents=True, exist_ok=True)
    drawing.savefig(path, dpi=130)
    log(f"Wrote {path}")
