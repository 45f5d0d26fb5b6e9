"""Do communities help a search that may look at only so much? Real ones against shuffled ones.

The shuffled communities have the real ones' sizes and links, and members dealt at random.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, islice
from random import Random
from statistics import fmean
from typing import TypeVar

import numpy as np

from benchmarks.bench import Bench, view_of
from benchmarks.corpora import CORPORA, corpus, loaded, sampled
from benchmarks.datasets import HOPS
from benchmarks.report import Row, paragraph, percent, table
from clew.agent.documents.grouping import centre, matrix
from clew.agent.documents.library import Library
from clew.agent.readers.questions import Question
from clew.graph_store.documents.themes import Themes
from clew.graph_store.folding import fold

SHARES = (0.05, 0.2)
"""Of a corpus, that a search may read."""
NODES = (100, 1_000)
_SHUFFLES = 5
_LONGEST_NAME = 12

T = TypeVar("T")


def run(bench: Bench) -> None:
    paragraph(
        "Documents: themes are read in the order of their centres' likeness to the question until "
        "the budget is spent, and the five passages read that are most like it are kept. Recall@5."
    )
    table(
        ("corpus", "questions", "budget", "real", "shuffled", "no budget"),
        chain.from_iterable(_documents(bench, name) for name in CORPORA),
    )
    paragraph(
        "MetaQA: the community of the node that the question names is read, then those most "
        "strongly linked to it, until the budget is spent. Questions with an answer among the "
        "nodes read."
    )
    table(("hops", "questions", "budget", "real", "shuffled"), _graph(bench))


def _documents(bench: Bench, name: str) -> Iterable[Row]:
    with loaded(bench, name, corpus(bench, name)) as (library, _):
        yield from theme_rows(
            library, sampled(bench, f"{name}/questions.jsonl"), bench.options.seed
        )


def theme_rows(library: Library, questions: Sequence[Question], seed: int) -> Iterable[Row]:
    store = Themes(library.space)
    members = store.members(store.sizes())
    ids = [hit.id for hit in library.passages([member.key for member in members])]
    asked = library.embedder.embed([question.text for question in questions])
    cosines = asked @ matrix(members).T

    def recall(themes: Sequence[int], budget: int) -> float:
        groups = list(_grouped(enumerate(themes)).values())
        likeness = asked @ np.array([centre([members[n] for n in group]) for group in groups]).T
        recalls = []
        for question, near, row in zip(questions, likeness, cosines, strict=True):
            read = list(islice((n for g in np.argsort(-near) for n in groups[g]), budget))
            kept = {ids[read[n]] for n in np.argsort(-row[read])[:5]}
            recalls.append(fmean(id in kept for id in question.supporting))
        return fmean(recalls)

    real = [member.theme for member in members]
    unlimited = percent(recall(real, len(members)))
    for share in SHARES:
        budget = round(share * len(members))
        compared = _compared(lambda themes, budget=budget: recall(themes, budget), real, seed)
        yield library.space.name, len(questions), f"{budget} passages", *compared, unlimited


def _graph(bench: Bench) -> Iterable[Row]:
    space = view_of(bench.agent("metaqa")).space
    lines = bench.data.graph("metaqa").read_text(encoding="utf-8").splitlines()
    names = sorted({fold(name) for line in lines for name in line.split("|")[::2]})
    nodes = sorted((hit for hit in space.names.exact(names) if hit.key), key=lambda hit: hit.key)
    Random(bench.options.seed).shuffle(nodes)
    named = _grouped((number, node.folded) for number, node in enumerate(nodes))
    real = [node.community or 0 for node in nodes]
    links: dict[int, list[int]] = {}

    def order(home: int) -> list[int]:
        if home not in links:
            links[home] = [link.community for link in space.communities.show(home).links]
        return [home, *links[home]]

    def reach(cases: Sequence[tuple[int, set[str]]], homes: Sequence[int], budget: int) -> float:
        groups = _grouped(enumerate(homes))
        return fmean(
            any(
                nodes[n].text in answers
                for n in islice((n for id in order(homes[topic]) for n in groups[id]), budget)
            )
            for topic, answers in cases
        )

    for hops in HOPS["metaqa"]:
        questions = bench.data.scored("metaqa", hops, bench.options.sample)
        cases = [(named[t][0], set(q.answers)) for q in questions if (t := _topic(q.text, named))]
        for budget in NODES:
            compared = _compared(
                lambda homes, c=cases, b=budget: reach(c, homes, b), real, bench.options.seed
            )
            yield hops, len(cases), f"{budget:,} nodes", *compared


def _topic(text: str, names: Mapping[str, object]) -> str:
    """The longest name in the question."""
    words = fold(text).split()
    starts = range(len(words))
    phrases = (" ".join(words[a : a + n]) for a in starts for n in range(1, _LONGEST_NAME))
    return max((phrase for phrase in phrases if phrase in names), key=len, default="")


def _compared(score: Callable[..., float], real: Sequence[int], seed: int) -> tuple[str, str]:
    shuffles = (Random(f"{seed} {n}").sample(real, len(real)) for n in range(_SHUFFLES))
    return percent(score(real)), percent(fmean(map(score, shuffles)))


def _grouped(places: Iterable[tuple[int, T]]) -> dict[T, list[int]]:
    groups = defaultdict(list)
    for number, place in places:
        groups[place].append(number)
    return groups
