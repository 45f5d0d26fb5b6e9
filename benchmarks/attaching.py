"""What attaching, asking and giving feedback leave behind on a user's own database."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import cycle, islice

from benchmarks.bench import Bench, new_user, running_server
from benchmarks.own_database import OwnDatabase
from benchmarks.report import Row, holds, log
from clew.agent import Agent
from clew.agent.evaluating import mark
from clew.agent.readers.questions import Question
from clew.agent.results import Result
from clew.graph_store.errors import UserError

FACT_EVERY = 10
"""One turn in this many has a fact of its evidence called wrong."""


@contextmanager
def own_database() -> Iterator[OwnDatabase]:
    with running_server() as (_, server), closing(OwnDatabase(server.start())) as database:
        yield database


@contextmanager
def attached(bench: Bench, database: OwnDatabase, records: str) -> Iterator[Agent]:
    space = f"attached by {new_user()}"
    with Agent(home=bench.home, space=space, records=records, **database.settings) as agent:
        agent.attach()
        try:
            yield agent
        finally:
            agent.detach()


def traces(bench: Bench, database: OwnDatabase, graph: str) -> list[Row]:
    """For a database that holds this graph."""
    dump, commit = database.dump(), database.last_commit()
    _use(bench, database, graph, "local")
    only_read = database.last_commit() == commit
    _use(bench, database, graph, "same")
    # That one did write. If it did not show, neither would a write by the first.
    writes_show = database.last_commit() != commit
    what = f"{graph}: attach, {bench.options.turns} turns with feedback, detach"
    return [
        holds(f"{what}: the dump is as before", database.dump() == dump),
        holds("the same with local records commits no write", only_read if writes_show else None),
    ]


def _use(bench: Bench, database: OwnDatabase, graph: str, records: str) -> None:
    log(f"Giving feedback on attached {graph}, records {records}")
    with attached(bench, database, records) as agent:
        for number, question in enumerate(
            islice(cycle(bench.questions(graph)), bench.options.turns)
        ):
            _judge(agent, question, agent.ask(question.text), number % FACT_EVERY == 0)


def _judge(agent: Agent, question: Question, result: Result, blame_fact: bool) -> None:
    facts = [fact for evidence in result.evidence for fact in evidence.facts]
    if blame_fact and facts:
        agent.feedback(result.turn, fact=facts[0].id)
        return
    right = mark(question, result, 0).exact
    if question.answers and not right:
        with suppress(UserError):  # No reading may lead to them.
            agent.feedback(result.turn, answers=question.answers)
            return
    agent.feedback(result.turn, right=right)
