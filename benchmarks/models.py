"""Clew with a chat model, beside that model's one query from the schema alone."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from random import Random
from statistics import fmean
from typing import Any

from benchmarks.attaching import own_database
from benchmarks.bench import Bench, new_user, view_of
from benchmarks.recordings import Recording, Replayed
from benchmarks.report import (
    amount,
    at_least,
    at_most,
    log,
    paragraph,
    percent,
    rate,
    table,
    targets,
)
from benchmarks.spider import questions_of
from clew.agent import Agent, Result
from clew.agent.comparing import same_rows
from clew.agent.evaluating import mark
from clew.agent.knowledge import View
from clew.agent.llm.briefing import schema_of
from clew.agent.llm.client import Chat
from clew.agent.llm.client.prompting import Prompt
from clew.agent.llm.confining import confined
from clew.agent.llm.queries import queries_in
from clew.agent.readers.questions import Question
from clew.agent.settings import read_settings
from clew.cypher.syntax import CypherError
from clew.graph_store.connection import Connection
from clew.graph_store.credentials import Credentials
from clew.graph_store.errors import ClewError
from clew.graph_store.folding import fold
from clew.graph_store.profile import joined

DATABASES = (
    *("cre_Drama_Workshop_Groups", "customers_and_invoices", "loan_1"),
    *("school_player", "student_assessment", "wrestler"),
)
"""The prompt was developed on six others."""
BEHIND, CALLS, WITH_EVIDENCE, LEARNED = 0.02, 0.8, 0.85, 0.9
ONE_QUERY = Prompt(
    "write Cypher",
    "Write one read-only Neo4j 5 Cypher query that answers the question, with no APOC. Use only "
    "the schema given. Reply with the query alone.",
    ("schema", "question"),
    str,
    listing="schema",
)
Asked = Mapping[str, Sequence[Question]]


@dataclass(frozen=True)
class Turn:
    right: bool
    calls: int
    tokens: int
    seconds: float
    result: Result | None = None

    @property
    def query(self) -> str:
        """The last that the model wrote."""
        steps = self.result.steps if self.result else ()
        return next((x.action for x in steps[::-1] if x.stage == "model" and x.action), "")


class Trial:
    """With the model in the environment, or else with the recorded replies."""

    def __init__(self, bench: Bench) -> None:
        self.bench, self.recording = bench, Recording(bench.options.replies)

    def model(self, graph: str) -> dict[str, Any]:
        return self.bench.model or {"chat_model": Replayed(recording=self.recording, graph=graph)}

    def agent(self, graph: str, **settings: Any) -> Agent:
        self.bench.agent(graph)
        return Agent(home=self.bench.home, space=graph, **self.model(graph), **settings)

    def turns(self, asked: Asked, mode: str) -> list[Turn]:
        found = []
        for graph, questions in asked.items():
            log(f"Asking {graph} in the mode {mode}")
            with self.agent(graph, model_mode=mode) as agent:
                agent._knowledge.space.records.write(_NO_RECORD, {"space": graph})
                found += [timed_turn(agent, each) for each in questions]
        return found

    def alone(self, asked: Asked, database: Any) -> list[Turn]:
        """The query runs as it is, on a database that holds only that graph."""
        found, connection = [], Connection(Credentials(*database.settings.values()))
        for graph, questions in asked.items():
            view, given = view_of(self.bench.agent(graph)), dict(self.model(graph))
            own = given.pop("chat_model", None)
            chat = Chat(read_settings(home=self.bench.home, **given), own)
            database.fill(self.bench.data.graph(graph))
            for each in questions:
                session, schema = chat.session(), schema_of(view.space.catalog)
                reply = session.write(ONE_QUERY, schema=schema, question=each.text) or ""
                try:
                    rows = connection.read_guarded(next(iter(queries_in(reply)), reply))
                except ClewError:
                    rows = []
                found.append(Turn(_gives(rows, each, view), session.calls, session.tokens, 0))
        connection.close()
        return found

    def confirmed(self, asked: Asked, turns: Sequence[Turn]) -> list[Turn]:
        """Each right answer of the model's is confirmed, and then asked about other values."""
        found, rest = [], iter(turns)
        for graph, questions in asked.items():
            view = view_of(self.bench.agent(graph))
            own = [(each, next(rest)) for each in questions]
            pairs = [(x, y) for x, turn in own if turn.right for y in _varied(x, turn.query, view)]
            with self.agent(graph, user=new_user()) as agent:
                for first, _ in pairs:
                    agent.feedback(agent.ask(first.text).turn, right=True)
                user = agent.settings.user
            # With no budget, a turn that would have called the model says so.
            with self.agent(graph, user=user, turn_calls=0) as agent:
                found += [timed_turn(agent, other) for _, other in pairs]
        return found


_NO_RECORD = "MATCH (s:ClewSpace {name: $space}) REMOVE s.trials"


def run(bench: Bench) -> None:
    trial, rows, verdicts = Trial(bench), [], []
    sets = {
        "Spider": sample(bench, "tuning", DATABASES, bench.options.mixed),
        "`stackoverflow`": {"stackoverflow": bench.questions("stackoverflow")},
    }
    with own_database() as database:
        alone = {name: trial.alone(asked, database) for name, asked in sets.items()}
    for name, asked in sets.items():
        runs = {f"`{mode}`": trial.turns(asked, mode) for mode in ("off", "auto", "always")}
        rows += [(name, *row(*each)) for each in ({"one query": alone[name]} | runs).items()]
        least, auto = fmean(x.right for x in alone[name]), runs["`auto`"]
        learned = trial.confirmed(asked, runs["`always`"])
        verdicts += [
            at_least(f"{name}: `auto`", rate(x.right for x in auto), least - BEHIND),
            at_most(f"{name}: its calls", fmean(x.calls for x in auto), CALLS, digits=2),
            at_least(f"{name}: `always`", rate(x.right for x in runs["`always`"]), least),
            at_least(f"{name}: with evidence", with_evidence(runs["`always`"]), WITH_EVIDENCE),
            at_least(f"{name}: {len(learned)} learned", rate(map(is_own, learned)), LEARNED),
        ]
    paragraph(f"Model: {bench.model.get('model', f'recorded in {bench.options.replies.name}')}.")
    if lacking := len(trial.recording.lacking):
        paragraph(f"**{lacking} prompts have no recorded reply, so these figures are too low.**")
    targets(verdicts)
    table(("questions", "system", "asked", "right", "calls", "tokens"), rows)


def sample(bench: Bench, split: str, databases: Sequence[str], size: int) -> Asked:
    graphs = [f"spider/{split}/{name}" for name in databases]
    pool = [(x, y) for x in graphs for y in questions_of(bench.options.data / x, "spider")]
    chosen = Random(bench.options.seed).sample(pool, min(size, len(pool)))
    return {graph: [each for own, each in chosen if own == graph] for graph in graphs}


def timed_turn(agent: Agent, question: Question) -> Turn:
    began = time.perf_counter()
    result = agent.ask(question.text, learn=False)
    seconds, usage = time.perf_counter() - began, result.usage
    right = mark(question, result, 0, agent).exact
    return Turn(right, usage.llm_calls, usage.tokens, seconds, result)


def with_evidence(turns: Sequence[Turn]) -> float | None:
    results = [x.result for x in turns if x.query and x.result and x.result.status == "answered"]
    return rate(any(x.facts or x.values for x in each.evidence) for each in results)


def is_own(turn: Turn) -> bool:
    return turn.right and not any("turn_calls" in x for x in turn.result and turn.result.warnings)


def row(name: str, turns: Sequence[Turn]) -> Sequence[object]:
    calls, tokens = fmean(x.calls for x in turns), fmean(x.tokens for x in turns)
    right = percent(rate(x.right for x in turns))
    return name, len(turns), right, amount(calls, digits=2), amount(tokens)


def _gives(found: Sequence[Mapping[str, Any]], question: Question, view: View) -> bool:
    """As leniently as Clew is scored. A list gives a row for each item, and a map its values."""
    rows = [_cells(each.values(), view) for each in found]
    cells = [cell for each in found for cell in each.values()]
    nodes = [x["properties"] for x in cells if isinstance(x, dict) and "labels" in x]
    items = [_cells([x], view) for cell in cells if isinstance(cell, list) for x in cell]
    tables = ([*zip(*zip_longest(*each), strict=True)] for each in (rows, items))
    return any(same_rows(each, question.rows, lambda: nodes) for each in tables)


def _cells(values: Any, view: View) -> list[Any]:
    cells = []
    for each in values:
        if isinstance(each, dict) and "labels" in each:
            own = [x for x in view.space.catalog.labels if x.name in each["labels"]]
            held = [each["properties"].get(x.name) for x in own[0].properties]
            cells += [joined(each["properties"], own[0].name_properties), *held]
        else:
            cells.append(("yes" if each else "no") if isinstance(each, bool) else each)
    return cells


def _varied(question: Question, cypher: str, view: View) -> Iterator[Question]:
    """The question about another value, if it spells one of its query's. The rows are those of the
    query with that value, and are not empty."""
    catalog = view.space.catalog
    texts, numbers = re.findall(r"'([^']+)'", cypher), re.findall(r"[<>=] ?(\d+)\b", cypher)
    options = [(x, str(int(x) + y)) for x in numbers for y in (1, -1)]
    for text in texts:
        for hit in view.space.names.exact([fold(text)]):
            info = catalog.property(hit.owner, hit.property or "", hit.on_edge)
            others = info.examples if info else catalog.label(hit.labels[0]).examples
            options += [(text, each) for each in others if each != text and "'" not in each]
    for old, new in options:
        said, count = re.subn(rf"(?<!\w){re.escape(old)}(?!\w)", new, question.text, flags=re.I)
        changed = cypher.replace(f"'{old}'", f"'{new}'")
        changed = re.sub(rf"([<>=] ?){re.escape(old)}\b", rf"\g<1>{new}", changed)
        try:
            found = view.space.domain.read_guarded(confined(changed, catalog, (), ())) * count
        except (ClewError, CypherError):
            continue
        width = len(question.rows[0])
        rows = [tuple(_cells(each.values(), view)[:width]) for each in found]
        if count == 1 and any(x not in (None, 0) for each in rows for x in each):
            yield replace(question, text=said, rows=tuple(rows), answers=(), aliases={})
            return
