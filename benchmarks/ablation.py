"""What each engine adds on PathQuestion: the network alone, with no parser and the topic given."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from benchmarks.bench import Bench, view_of
from benchmarks.neural import names_in, split, topic_of
from benchmarks.report import log, paragraph, percent, table
from clew.agent.comparing import normal
from clew.agent.neural.arrays import ENGINES, Hops, Sample
from clew.agent.neural.examples import walks_giving
from clew.agent.neural.retrieval import Subgraph, retrieve
from clew.agent.neural.sampling import WIDTH, sampled, surroundings
from clew.agent.neural.text import hops_of
from clew.agent.neural.walks import Atlas
from clew.graph_store.folding import fold

VARIANTS = {
    "plain sequence ranker": (),
    "all three engines": ENGINES,
    **{f"without {gone}": tuple(e for e in ENGINES if e != gone) for gone in ENGINES},
}
SEEDS, EPOCHS, DEPTH = 3, 25, 3


def run(bench: Bench) -> None:
    from clew.agent.neural.network.fitting import fit

    hops, samples, cells = tensors(bench)
    rows = []
    for name, engines in VARIANTS.items():
        hits = []
        for seed in range(SEEDS):
            log(f"Training {name}, seed {seed}")
            network = fit(samples, hops, engines, epochs=EPOCHS, seed=seed, on_epoch=lambda _: None)
            hits.append([fmean(s.right[network.judge(s).walks.argmax()] for s in c) for c in cells])
        spreads = (
            f"{percent(fmean(each))} ({percent(min(each))} to {percent(max(each))})"
            for each in zip(*hits, strict=True)
        )
        rows.append((name, *spreads))
    paragraph(f"Trained on {len(samples):,} examples; the mean and the range of {SEEDS} seeds.")
    table(("network", "2-hop Hits@1", "3-hop Hits@1"), rows)


def tensors(bench: Bench) -> tuple[Hops, list[Sample], list[list[Sample]]]:
    """In a scored sample, a walk is right if its likeliest end is an answer."""
    view, names = view_of(bench.agent("pathquestion")), names_in(bench)
    assert view.focus is not None
    atlas, around = Atlas(view.focus.whole.schema), surroundings(view)
    keys = {hit.key for hit in view.space.names.exact(names) if hit.key}
    nodes = {fold(node.name): node for node in view.space.nodes.resolve(sorted(keys))}

    def read(text: str) -> tuple[str, Subgraph]:
        topic = topic_of(text, names)
        phrase = f" {fold(text)} ".replace(f" {topic} ", " @ ", 1).strip()
        return phrase, retrieve(around, atlas, nodes[topic], depth=DEPTH, width=WIDTH)

    def scored(text: str, answers: Sequence[str]) -> Sample:
        phrase, graph = read(text)
        given, wanted = sampled(phrase, graph, atlas, DEPTH), set(map(normal, answers))
        ends = (graph.walks[walk].ends for walk in given.walks)
        firsts = (graph.nodes[max(each, key=each.__getitem__)].name for each in ends)
        return replace(given.sample, right=np.array([normal(name) in wanted for name in firsts]))

    examples, cells = split(bench, "pathquestion")
    samples = []
    for example in examples:
        phrase, graph = read(example.question)
        if right := list(walks_giving(graph, example.answers)):
            samples.append(sampled(phrase, graph, atlas, DEPTH, right).sample)
    return hops_of(atlas), samples, [[scored(q.text, q.answers) for q in c] for c in cells.values()]
