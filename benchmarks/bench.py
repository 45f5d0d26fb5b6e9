"""What the benchmarks share: a home of their own, its server, and an agent for each graph."""

import os
import secrets
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.datasets import Datasets
from benchmarks.report import log
from clew.agent import Agent
from clew.agent.evaluating import Mark, evaluate
from clew.agent.knowledge import View
from clew.agent.learning.teaching import Example, Taught
from clew.agent.readers.questions import Question
from clew.agent.settings import Settings, variable
from clew.graph_store.errors import UserError
from clew.graph_store.server import ManagedServer

MARKER = "clew-benchmarks"
"""The file that tells a benchmarks' home from one that holds somebody's data."""
EMPTY = "empty"
"""The space that has no graph."""
_ALL_EVENTS = 100_000
_MODEL_SETTINGS = (
    *("model", "cheap_model", "openai_base_url", "openai_api_key", "temperature"),
    *("reply_tokens", "context_window", "request_seconds", "turn_seconds"),
)


class Bench:
    def __init__(self, options: Namespace, home: Path, server: ManagedServer) -> None:
        self.options, self.home, self.server = options, home, server
        self.data = Datasets(options.data, options.seed)
        self.model: dict[str, Any] = {}
        """The settings of the chat model in the environment, for the benchmarks that want one."""
        self._agents: dict[str, Agent] = {}
        self._taught: dict[str, list[Example]] = {}
        self._untaught: dict[tuple[str, str], Mark] = {}

    def agent(self, graph: str) -> Agent:
        """For the space of that name, which is loaded if the home does not hold it yet."""
        if graph not in self._agents:
            agent = self._agents[graph] = Agent(home=self.home, space=graph)
            if not agent.stats().nodes and graph != EMPTY:
                log(f"Loading {graph}")
                agent.load(self.data.graph(graph))
                agent.warm_up()  # As `clew load` does.
            if graph not in self._taught:
                self.forget(graph)  # What an earlier run taught.
        return self._agents[graph]

    def teach(self, graph: str, examples: Sequence[Example]) -> Taught:
        """Add to what the space was taught."""
        agent = self.agent(graph)
        log(f"Teaching {graph} {len(examples):,} examples")
        self._taught[graph] += examples
        return agent.teach(examples)

    def teach_only(self, graph: str, examples: Sequence[Example]) -> Taught | None:
        """Have the space know these examples and no others. None if that was so already."""
        if self._taught.get(graph) == list(examples):
            return None
        self.forget(graph)
        return self.teach(graph, examples)

    def forget(self, graph: str) -> None:
        agent = self.agent(graph)
        for event in agent.events(limit=_ALL_EVENTS):
            if not event.undone:
                agent.undo(event.id)
        self._taught[graph] = []

    def marks(self, graph: str, questions: Sequence[Question]) -> list[Mark]:
        """How the space does on the questions now."""
        agent = self.agent(graph)
        log(f"Asking {graph} {len(questions):,} questions")
        return evaluate(agent, questions)

    def untaught(self, graph: str, questions: Sequence[Question]) -> list[Mark]:
        """How it does with nothing taught. A run asks each question this way only once."""
        if new := [each for each in questions if (graph, each.text) not in self._untaught]:
            self.forget(graph)
            self._untaught |= {(graph, m.question.text): m for m in self.marks(graph, new)}
        return [self._untaught[graph, each.text] for each in questions]

    def questions(self, graph: str) -> list[Question]:
        return self.data.questions(graph, self.options.questions)

    def restart(self) -> None:
        """Leave nothing in the memory of the server or of any agent."""
        log("Restarting the server")
        self.close()
        self.server.stop()
        self.server.start()

    def close(self) -> None:
        while self._agents:
            self._agents.popitem()[1].close()


@contextmanager
def open_bench(options: Namespace) -> Iterator[Bench]:
    given = {name: os.environ.pop(variable(name), None) for name in Settings.model_fields}
    with running_server(options.home and _claimed(options.home)) as (home, server):
        bench = Bench(options, home, server)
        if given["model"]:
            bench.model = {name: given[name] for name in _MODEL_SETTINGS if given[name]}
        try:
            yield bench
        finally:
            bench.close()


@contextmanager
def running_server(home: Path | None = None) -> Iterator[tuple[Path, ManagedServer]]:
    """A managed server, newly started, that stops with the block. By default its home goes too."""
    with ExitStack() as stack:
        home = home or Path(stack.enter_context(TemporaryDirectory(prefix=f"{MARKER}-")))
        server = ManagedServer(home)
        stack.callback(server.stop)
        log("Starting a server")
        server.stop()
        server.start()
        yield home, server


def new_user() -> str:
    """What one user's turns and feedback teach reaches no other, so each experiment has its own."""
    return f"user-{secrets.token_hex(4)}"


def view_of(agent: Agent) -> View:
    """For measuring the parts of a turn that `Agent` does not expose."""
    return agent._knowledge.view(agent.settings.user)


def answerable(marks: Iterable[Mark]) -> list[Mark]:
    return [mark for mark in marks if mark.question.answers]


def _claimed(home: Path) -> Path:
    home = home.expanduser().absolute()
    if home.exists() and not (home / MARKER).exists() and (home.is_file() or any(home.iterdir())):
        raise UserError(f"The benchmarks did not make {home}. Give --home a new or empty folder.")
    home.mkdir(parents=True, exist_ok=True)
    (home / MARKER).touch()
    return home
