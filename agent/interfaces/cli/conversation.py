"""The loop of `clew chat`."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module

from clew.agent.agent import Agent
from clew.agent.interfaces.cli import terminal
from clew.agent.interfaces.cli.commands.batch import failure
from clew.agent.interfaces.cli.session import NO_GRAPH, exit_status
from clew.agent.interfaces.cli.views.graph import size
from clew.agent.interfaces.cli.views.layout import fields, section
from clew.agent.interfaces.cli.views.turn import show_turn
from clew.agent.learning.verdicts import Feedback
from clew.agent.results import Result
from clew.graph_store.errors import ClewError, UserError
from clew.graph_store.learning import new_id

HELP = {
    "/right": "The last answer was right.",
    "/wrong": "It was wrong.",
    "/answer A; B": "These are the right answers.",
    "/reading N": "This reading is the one you meant.",
    "/fact ID": "This fact in its paths is wrong.",
    "/why": "Show every stage of the last turn.",
    "/help": "Show this list.",
    "/quit": "Leave. So does Ctrl-D.",
}
SUGGESTED = 4


@dataclass
class Chat:
    agent: Agent
    conversation: str | None
    learn: bool
    verbose: bool
    as_json: bool
    last: Result | None = None

    def run(self) -> int:
        """The exit status. A line that fails ends nothing, but a script gets to know of it."""
        self.conversation = self.conversation or new_id()
        self._greet()
        statuses = set()
        for line in _typed(self.as_json) if terminal.is_interactive() else _piped():
            if line in ("/quit", "/exit"):
                break
            if not line:
                continue
            try:
                self._take(line)
            except ClewError as error:
                terminal.error(str(error))
                statuses.add(exit_status(error))
                if self.as_json:
                    terminal.write_json(failure(line, str(error)), one_line=True)
            if not self.as_json:
                terminal.show("")
        return 0 if terminal.is_interactive() else min(statuses, default=0)

    def _greet(self) -> None:
        stats = self.agent.stats()
        if self.as_json:
            return
        holds = size(stats.nodes, stats.relationships, stats.communities)
        about = f"The space {self.agent.settings.space!r} holds {holds}."
        terminal.show(NO_GRAPH if stats.source == "empty" else about)
        if questions := self.agent.suggest(SUGGESTED):
            terminal.show(section("You could ask", *map(terminal.plain, questions)))
        terminal.show("", terminal.plain("/help lists the commands; /quit leaves.", "dim"), "")

    def _take(self, line: str) -> None:
        command, _, rest = line.partition(" ")
        if not command.startswith("/"):
            self.last = None  # If the question is refused, no verdict may land on the one before.
            self.last = self.agent.ask(line, conversation=self.conversation, learn=self.learn)
            self._show(self.last, self.verbose)
        elif command == "/why":
            self._show(self._last_turn(), verbose=True)
        elif command == "/help" and self.as_json:
            terminal.write_json(HELP, one_line=True)
        elif command == "/help":
            terminal.show(fields(HELP.items()))
        elif self.as_json:
            terminal.write_json(self._judge(command, rest.strip()), one_line=True)
        else:
            terminal.show(f"Noted. {self._judge(command, rest.strip()).text}")

    def _judge(self, command: str, rest: str) -> Feedback:
        names = [name.strip() for name in rest.split(";") if name.strip()]
        match command:
            case "/right" | "/wrong" if not rest:
                return self.agent.feedback(self._last_turn().turn, right=command == "/right")
            case "/answer" if names:
                return self.agent.feedback(self._last_turn().turn, answers=names)
            case "/reading" if rest.isdecimal() and len(rest) < 10:
                return self.agent.feedback(self._last_turn().turn, reading=int(rest))
            case "/fact" if rest:
                return self.agent.feedback(self._last_turn().turn, fact=rest)
        if usage := next((each for each in HELP if each.split()[0] == command), None):
            raise UserError(f"Write it as `{usage}`.")
        raise UserError(f"There is no command {command}. /help lists them.")

    def _last_turn(self) -> Result:
        if self.last is None:
            raise UserError("Ask a question first.")
        return self.last

    def _show(self, result: Result, verbose: bool) -> None:
        if self.as_json:
            terminal.write_json(result, one_line=True)
        else:
            show_turn(result, verbose=verbose, hint="Not right? /wrong, /answer NAME or /why")


def _typed(quiet: bool) -> Iterator[str]:
    with suppress(ImportError):  # Windows has no readline; its console edits lines by itself.
        import_module("readline")
    while True:
        try:
            yield input("" if quiet else "> ").strip()
        except EOFError:
            print(file=sys.stderr)
            return


def _piped() -> Iterator[str]:
    for line in sys.stdin.buffer:
        yield line.decode("utf-8-sig", errors="replace").strip()
