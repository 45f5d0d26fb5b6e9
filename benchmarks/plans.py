"""What the candidate plans reach, loaded and attached; their Cypher; which questions are split."""

from collections.abc import Iterator, Sequence

from benchmarks.attaching import attached, own_database, traces
from benchmarks.bench import Bench, answerable, view_of
from benchmarks.datasets import BLIND, NEO4J_EXAMPLES, TUNING
from benchmarks.report import Row, at_least, figure, holds, log, paragraph, percent, rate, targets
from clew.agent import Agent
from clew.agent.comparing import normal
from clew.agent.evaluating import Mark, compare, evaluate
from clew.agent.interpreting import USUAL_SEARCH, WIDE_SEARCH, candidates, extracted, parser_for
from clew.agent.knowledge import View
from clew.agent.readers.questions import Question
from clew.agent.results import Result
from clew.graph_store.errors import ClewError
from clew.graph_store.profile import as_text
from clew.graph_store.running import scalar

REACHED = 0.95
DETECTED = 0.80


def run(bench: Bench) -> None:
    rows: list[Row] = []
    notes: list[str] = []
    for graph in NEO4J_EXAMPLES:
        marks = bench.untaught(graph, bench.questions(graph))
        rows += _measure(f"{graph}, loaded", bench.agent(graph), marks, notes)
    with own_database() as database:
        for graph in NEO4J_EXAMPLES:
            database.fill(bench.data.graph(graph))
            with attached(bench, database, "local") as agent:
                marks = evaluate(agent, bench.questions(graph))
                rows += _measure(f"{graph}, attached", agent, marks, notes)
        rows += traces(bench, database, NEO4J_EXAMPLES[-1])
    targets([*rows, *_detection(bench, "blind", BLIND), *_detection(bench, "tuning", TUNING)])
    if notes:
        paragraph("\n".join(f"- {note}" for note in dict.fromkeys(notes)))


def _measure(name: str, agent: Agent, marks: Sequence[Mark], notes: list[str]) -> list[Row]:
    """The notes quote questions, so this is not for the blind graphs."""
    log(f"Running the candidate plans of {name}")
    wide, usual = [], []
    for question in (mark.question for mark in answerable(marks)):
        view = view_of(agent)
        failures: list[str] = []
        usual.append(any(_fits(question, view, USUAL_SEARCH, failures)))
        wide.append(any(_fits(question, view, WIDE_SEARCH, failures)))
        notes += [f"{name}: a plan failed for: {question.text} ({each})" for each in failures]
        if not wide[-1]:
            notes.append(f"{name}: no plan gives the answers to: {question.text}")
    results = [agent.turn(mark.turn) for mark in marks if mark.turn]
    pasted = [result for result in results if result.cypher]
    different = [result for result in pasted if not _pastes(result, view_of(agent))]
    notes += [f"{name}: the `cypher` gives other answers to: {each.question}" for each in different]
    notes += [f"{name}: {m.question.text} ({m.text})" for m in marks if m.status == "error"]
    return [
        at_least(f"{name}: some plan is exact, of {len(wide)}, wide search", rate(wide), REACHED),
        figure(f"{name}: the same, usual search", percent(rate(usual))),
        holds(f"{name}: all {len(pasted)} pasted `cypher` give the same answers", not different),
    ]


def _fits(
    question: Question, view: View, search: tuple[int, float], failures: list[str]
) -> Iterator[bool]:
    """Whether each candidate plan, best first, gives the exact set."""
    for candidate in candidates(parser_for(extracted(question.text, view)[0], view), view, search):
        if plan := candidate.reading.plan:
            try:
                yield compare(view.run(plan).names, question)[1]
            except ClewError as error:
                failures.append(str(error))


def _pastes(result: Result, view: View) -> bool:
    assert result.cypher is not None
    try:
        rows = view.space.domain.read(result.cypher, timeout=view.settings.query_seconds)
    except ClewError:
        return False
    found = {normal(as_text(scalar(row["answer"]))) for row in rows}
    return found == {normal(answer.name) for answer in result.answers}


def _detection(bench: Bench, name: str, graphs: Sequence[str]) -> list[Row]:
    pairs = []
    for graph in graphs:
        agent, labelled = bench.agent(graph), bench.data.complex(graph)
        for mark in answerable(bench.untaught(graph, bench.questions(graph))):
            split = mark.turn is not None and _was_split(agent.turn(mark.turn))
            pairs.append((mark.question.text in labelled, split))
    what = f"{name}: complex or not is told rightly, of {len(pairs)}"
    missed, needless = pairs.count((True, False)), pairs.count((False, True))
    complex = sum(label for label, _ in pairs)
    return [
        at_least(what, rate(label == split for label, split in pairs), DETECTED),
        figure(f"{name}: complex, but not split", f"{missed} of {complex}"),
        figure(f"{name}: simple, but split", f"{needless} of {len(pairs) - complex}"),
    ]


def _was_split(result: Result) -> bool:
    """The trace has a `decompose` step only for a reading with two or more sub-questions."""
    chosen = {each.number for each in result.interpretations if each.fate == "chosen"}
    return any(step.stage == "decompose" and step.reading in chosen for step in result.steps)
