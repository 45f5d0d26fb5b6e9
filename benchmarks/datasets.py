"""Where the graphs and questions are, and seeded samples of the questions."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from clew.agent.learning.teaching import Example
from clew.agent.readers.questions import Question, read_questions
from clew.graph_store.errors import UserError
from clew.graph_store.folding import fold

HOPS = {"metaqa": (1, 2, 3), "pathquestion": (2, 3)}
NEO4J_EXAMPLES = ("movies", "northwind")
TUNING = ("hospital", "science")
BLIND = ("airline", "research")
"""Nothing may print their questions or how one of them went. By kind, only their sum is shown."""
PRODUCTION = ("bloodbank", "grain", "laundry", "lifts", "translation")
PRODUCTION_BLIND = ("blind-a", "blind-b", "blind-c", "blind-d")
"""Nothing may print these questions either."""

_HERE = Path(__file__).parent


class Datasets:
    """A smaller sample is the start of a larger one, so benchmarks share their questions."""

    def __init__(self, folder: Path, seed: int) -> None:
        self._data, self._seed = folder.absolute(), seed
        self._pools: dict[str, dict[int, list[Question]]] = {}

    def graph(self, name: str) -> Path:
        if name == "science":
            return _HERE.parent / "agent" / "demo" / "graph.jsonl"
        files = {"metaqa": "kb.txt", "pathquestion": "kb.tsv"}
        folder = self._folder(name)
        return folder / files[name] if name in files else min(folder.glob("graph.jsonl*"))

    def questions(self, name: str, size: int | None) -> list[Question]:
        """Of a small graph, in the file's order."""
        found = read_questions(self._folder(name) / "questions.jsonl")
        if name in (*PRODUCTION, *PRODUCTION_BLIND, "stackoverflow"):
            found = [replace(x, rows=x.rows or tuple((y,) for y in x.answers)) for x in found]
        return sorted(self._shuffled(found, name)[:size], key=lambda question: question.line)

    def complex(self, name: str) -> set[str]:
        """The texts of the questions labelled as needing two or more sub-questions."""
        lines = (self._folder(name) / "questions.jsonl").read_text(encoding="utf-8").splitlines()
        records = map(json.loads, filter(str.strip, lines))
        return {record["question"] for record in records if record["complex"]}

    def scored(self, name: str, hops: int, size: int | None = None) -> list[Question]:
        """From the half of the questions that is never taught."""
        return _first(self._pool(name, hops)[0::2], size)

    def examples(self, hops: int, size: int) -> list[Example]:
        """From the half of MetaQA's questions that is never scored."""
        chosen = _first(self._pool("metaqa", hops)[1::2], size)
        return [Example(question.text, question.answers) for question in chosen]

    def lessons(self, stop: int, start: int = 0) -> list[Example]:
        """That stretch of each hop count's examples, with the hop counts mixed."""
        each = [self.examples(hops, stop)[start:] for hops in HOPS["metaqa"]]
        return [example for mixed in zip(*each, strict=True) for example in mixed]

    def _folder(self, name: str) -> Path:
        own = _HERE / "graphs" / name
        return own if own.is_dir() else self._data / name

    def _pool(self, name: str, hops: int) -> list[Question]:
        """No text occurs twice, within a hop count or across them."""
        if name not in self._pools:
            distinct: dict[str, tuple[int, Question]] = {}
            for count in HOPS[name]:
                for question in read_questions(self._folder(name) / f"hop{count}.jsonl"):
                    distinct.setdefault(fold(question.text), (count, question))
            self._pools[name] = {
                count: self._shuffled((q for n, q in distinct.values() if n == count), name)
                for count in HOPS[name]
            }
        return self._pools[name][hops]

    def _shuffled(self, questions: Iterable[Question], name: str) -> list[Question]:
        shuffled = list(questions)
        Random(f"{self._seed} {name}").shuffle(shuffled)
        return shuffled


def _first(questions: Sequence[Question], size: int | None) -> list[Question]:
    if size is not None and size > len(questions):
        raise UserError(f"A sample of {size:,} is too large: there are {len(questions):,}.")
    return list(questions[:size])
