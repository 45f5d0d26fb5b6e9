"""The neural layer against teaching alone, and inferred answers."""

import time
import zlib
from collections.abc import Sequence
from random import Random
from statistics import median

import psutil

from benchmarks.bench import Bench, view_of
from benchmarks.datasets import HOPS
from benchmarks.report import (
    amount,
    at_least,
    at_most,
    figure,
    log,
    paragraph,
    percent,
    targets,
)
from clew.agent import Agent, Example
from clew.agent.evaluating import compare, score
from clew.agent.interpreting import candidates, extracted, parser_for
from clew.agent.readers.questions import Question, read_questions
from clew.graph_store.folding import fold

HITS = {"metaqa": {1: 0.97, 2: 0.995, 3: 0.995}, "pathquestion": {2: 0.95, 3: 0.96}}
HALVED = "metaqa-half"
Cells = dict[int, list[Question]]


def run(bench: Bench) -> None:
    for graph in HITS:
        examples, cells = split(bench, graph)
        bench.agent(graph).use_model(None)
        bench.teach_only(graph, examples)
        trained(bench, graph, cells)
    inference(bench)


def split(bench: Bench, graph: str) -> tuple[list[Example], Cells]:
    """PathQuestion asks the same thing in several wordings, so it is halved by topic entity."""
    options, hops = bench.options, HOPS[graph]
    if graph == "metaqa":
        cells = {n: bench.data.scored(graph, n, options.trained_sample) for n in hops}
        return bench.data.lessons(-(-options.trained_on // 3))[: options.trained_on], cells
    triples, names = bench.data.graph(graph), names_in(bench)
    examples, cells = [], {}
    for count in hops:
        questions = read_questions(triples.with_name(f"hop{count}.jsonl"))
        halves: tuple[list[Question], list[Question]] = [], []
        for each in Random(options.seed).sample(questions, len(questions)):
            halves[zlib.crc32(topic_of(each.text, names).encode()) % 2].append(each)
        cells[count] = halves[0][: options.trained_sample]
        examples += [Example(q.text, q.answers) for q in halves[1][: options.trained_on // 2]]
    return Random(options.seed).sample(examples, len(examples)), cells


def trained(bench: Bench, graph: str, cells: Cells) -> None:
    agent = bench.agent(graph)
    before = {hops: score(bench.marks(graph, each)) for hops, each in cells.items()}
    log(f"Training {graph}")
    began = time.process_time()
    model = agent.train(seed=bench.options.seed)
    busy, memory = time.process_time() - began, psutil.Process().memory_info().rss / 2**30
    after = {hops: score(bench.marks(graph, each)) for hops, each in cells.items()}
    added = _added_ms(agent, [each for cell in cells.values() for each in cell[:30]])
    agent.use_model(None)
    paragraph(
        f"{graph}: {bench.options.trained_on:,} examples taught, then `train`; "
        f"{bench.options.trained_sample:,} other questions per hop count."
    )
    rows = []
    for hops, least in HITS[graph].items():
        rows.append(figure(f"{hops}-hop: Hits@1, taught alone", percent(before[hops].hits_at_1)))
        rows.append(at_least(f"{hops}-hop: Hits@1, trained", after[hops].hits_at_1, least))
        exact = (percent(each[hops].exact) for each in (before, after))
        rows.append(figure(f"{hops}-hop: exact set, taught and trained", " and ".join(exact)))
    held = f"{percent(model.accuracy_before)} and {percent(model.accuracy)} of {model.held_out}"
    targets(
        [
            *rows,
            figure("held out, before and after", f"{held}; {'on' if model.active else 'off'}"),
            at_most("training", model.seconds, 600, "s"),
            figure("training, this process's CPU time", amount(busy, "s")),
            at_most("this process's memory after training", memory, 4, "GB", 1),
            at_most("added to a turn, median", added[0], 100, "ms"),
            figure("the same in this process's CPU time", amount(added[1], "ms")),
        ]
    )


def inference(bench: Bench) -> None:
    """Inferring only ever replaces an `unknown`, so one pass gives the figures with and without."""
    options, rows = bench.options, []
    with Agent(home=bench.home, space=HALVED, infer=True) as agent:
        if not agent.stats().nodes:
            lines = bench.data.graph("metaqa").read_text(encoding="utf-8").splitlines()
            kept = Random(options.seed).sample(lines, len(lines) // 2)
            (path := bench.home / "half.txt").write_text("\n".join(kept), encoding="utf-8")
            agent.load(path)
        log(f"Training {HALVED}")
        agent.use_model(agent.train(epochs=5, seed=options.seed).version)
        for hops in (1, 2):
            questions = bench.data.scored("metaqa", hops, options.trained_sample)
            results = [agent.ask(each.text, learn=False) for each in questions]
            hits = [
                compare([answer.name for answer in result.answers], question)[0]
                for result, question in zip(results, questions, strict=True)
            ]
            guesses = [(r, hit) for r, hit in zip(results, hits, strict=True) if r.inferred]
            lift, count = sum(hit for _, hit in guesses) / len(hits), max(len(guesses), 1)
            claimed = sum(result.confidence for result, _ in guesses) / count
            rows += [
                figure(f"{hops}-hop: Hits@1 without", percent(sum(hits) / len(hits) - lift)),
                at_least(f"{hops}-hop: lift from inferred answers", lift, 0.10),
                figure(
                    f"{hops}-hop: inferred answers, the share right, their mean probability",
                    f"{len(guesses)}, {percent(lift * len(hits) / count)}, {percent(claimed)}",
                ),
            ]
    paragraph(
        "MetaQA with half of its triples removed at random, nothing taught, trained on generated "
        f"questions for 5 epochs; {options.trained_sample:,} questions per hop count."
    )
    targets(rows)


def _added_ms(agent: Agent, questions: Sequence[Question]) -> tuple[float, float]:
    """By the clock and in CPU time: listing the readings with the model, less the same without."""
    gaps = []
    for question in questions:
        view, spent = view_of(agent), []
        parser = parser_for(extracted(question.text, view)[0], view)
        for rescorer in (None, None, view.rescorer):  # the first fills the parser's cache
            view.rescorer, began = rescorer, (time.perf_counter(), time.process_time())
            candidates(parser, view)
            spent.append((time.perf_counter() - began[0], time.process_time() - began[1]))
        gaps.append([1000 * (on - off) for off, on in zip(*spent[1:], strict=True)])
    return median(gap[0] for gap in gaps), median(gap[1] for gap in gaps)


def names_in(bench: Bench) -> set[str]:
    """PathQuestion's, folded."""
    lines = bench.data.graph("pathquestion").read_text(encoding="utf-8").splitlines()
    return {fold(name) for line in lines for name in line.split("\t")[::2]}


def topic_of(text: str, names: set[str]) -> str:
    """The longest name in it."""
    words = fold(text).split()
    spans = (
        " ".join(words[at : at + size])
        for size in range(len(words), 0, -1)
        for at in range(len(words) - size + 1)
    )
    return next((span for span in spans if span in names), "")
