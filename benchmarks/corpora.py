"""The document corpora, loaded into spaces of their own."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from random import Random

from benchmarks.bench import Bench, view_of
from benchmarks.report import log
from clew.agent import Agent
from clew.agent.documents.library import Library
from clew.agent.readers.documents import read_document
from clew.agent.readers.questions import Question, read_questions
from clew.graph_store.sources import Document

CORPORA = ("2wiki", "hotpotqa", "musique")
_QUICK_PASSAGES = 100


def corpus(bench: Bench, name: str, titled: bool = True) -> Document:
    """A quick run keeps the passages that its questions need, and a few more."""
    document = read_document(bench.options.data / name / "corpus.jsonl", name)
    parts = document.parts
    if bench.options.quick:
        needed = {id for q in sampled(bench, f"{name}/questions.jsonl") for id in q.supporting}
        parts = tuple(p for n, p in enumerate(parts) if n < _QUICK_PASSAGES or p.id in needed)
    return replace(document, parts=tuple(p if titled else replace(p, title="") for p in parts))


def chat_logs(bench: Bench) -> Iterator[tuple[Document, list[Question]]]:
    paths = sorted((bench.options.data / "locomo").glob("*.turns.jsonl"))
    for path in paths[:1] if bench.options.quick else paths:
        name = path.name.removesuffix(".turns.jsonl")
        yield read_document(path, name), sampled(bench, f"locomo/{name}.questions.jsonl")


def sampled(bench: Bench, file: str) -> list[Question]:
    questions = [each for each in read_questions(bench.options.data / file) if each.supporting]
    Random(f"{bench.options.seed} {file}").shuffle(questions)
    return questions[: bench.options.retrieved]


@contextmanager
def loaded(bench: Bench, space: str, document: Document) -> Iterator[tuple[Library, float | None]]:
    """With the passages loaded a second, unless the home held some of them already."""
    log(f"Loading {space}")
    with Agent(home=bench.home, space=space) as agent:
        library = view_of(agent).library
        library.embedder.embed(["Opening the model is not timed."])
        began = time.perf_counter()
        report = library.load([document], replace=True)
        speed = report.passages.added / (time.perf_counter() - began)
        yield library, None if report.passages.unchanged else speed
