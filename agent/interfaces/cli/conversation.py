"""The loop of `clew chat`."""

from collections.abc import Iterator
from dataclasses import dataclass

from clew.agent.agent import Agent
from clew.agent.forgetting import FORGOTTEN
from clew.agent.interfaces.cli import terminal, typing_in
from clew.agent.interfaces.cli.commands.batch import failure
from clew.agent.interfaces.cli.session import NO_GRAPH, exit_status
from clew.agent.interfaces.cli.views.graph import holdings
from clew.agent.interfaces.cli.views.layout import fields, section
from clew.agent.interfaces.cli.views.learning import show_memories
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
    "/undo": "Take back the last thing you told or taught in this conversation.",
    "/memory": "List the facts that you have told.",
    "/forget WORDS": "Forget those facts; with no words, the last turn.",
    "/why": "Show every stage of the last turn.",
    "/help": "Show this list.",
    "/quit": "Leave. So does Ctrl-D.",
}
SUGGESTED = 4
TURNS_REPLAYED = 3
LINES_RECALLED = 200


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
        earlier = self.agent.history(conversation=self.conversation) if self.conversation else []
        self.conversation = self.conversation or new_id()
        self.last = next(filter(_can_be_judged, reversed(earlier)), None)
        self._greet(earlier[-TURNS_REPLAYED:])
        statuses = set()
        for line in self._lines():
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

    def _lines(self) -> Iterator[str]:
        if not terminal.is_interactive():
            return typing_in.piped()
        said = (each.question for each in self.agent.history(limit=LINES_RECALLED))
        commands = (each.split()[0] for each in HELP)
        return typing_in.typed("> ", (each for each in said if each != FORGOTTEN), commands)

    def _greet(self, earlier: list[Result]) -> None:
        stats = self.agent.stats()
        if self.as_json:
            return
        is_empty = stats.source == "empty" and not stats.passages
        about = f"The space {self.agent.settings.space!r} holds {holdings(stats)}."
        terminal.show(f"{NO_GRAPH} You can still tell me things." if is_empty else about)
        if earlier:
            turns = (
                (terminal.plain(f"> {e.question}", "bold"), terminal.plain(e.text)) for e in earlier
            )
            terminal.show(section("Where you left off", *(line for each in turns for line in each)))
        elif questions := self.agent.suggest(SUGGESTED):
            terminal.show(section("You could ask", *map(terminal.plain, questions)))
        terminal.show("", terminal.plain("/help lists the commands; /quit leaves.", "dim"), "")

    def _take(self, line: str) -> None:
        command, _, rest = line.partition(" ")
        if not command.startswith("/"):
            self._say(line)
        elif command == "/memory" and self.as_json:
            terminal.write_json(self.agent.memories(), one_line=True)
        elif command == "/memory":
            show_memories(self.agent.memories())
        elif command in ("/undo", "/forget"):
            text = self._undo() if command == "/undo" else self._forget(rest.strip())
            if self.as_json:
                terminal.write_json({"text": text}, one_line=True)
            else:
                terminal.show(text)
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

    def _say(self, line: str) -> None:
        before, self.last = self.last, None  # If it is refused, no verdict may land on the last.
        with typing_in.watching() as on_event:
            result = self.agent.ask(
                line, conversation=self.conversation, learn=self.learn, on_event=on_event
            )
        self.last = result if _can_be_judged(result) else before
        self._show(result, self.verbose)

    def _undo(self) -> str:
        turns = self.agent.history(conversation=self.conversation)
        ids = {each.turn for each in turns}
        taught = next((e for e in self.agent.events() if e.turn in ids and not e.undone), None)
        told = next((t for t in reversed(turns) if t.status == "noted" and t.evidence), None)
        if told and not (taught and taught.at > told.at):
            self.agent.forget(turn=told.turn)
            self.last = None
            return f"Undone: {told.question}"
        if taught is None:
            raise UserError("There is nothing to undo in this conversation.")
        self.agent.undo(taught.id)
        return f"Undone: {taught.text}"

    def _forget(self, words: str) -> str:
        gone = self.agent.forget(words) if words else self.agent.forget(turn=self._last_turn().turn)
        self.last = None
        return gone.text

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
            hint = "Not right? /wrong, /answer NAME or /why"
            show_turn(result, verbose=verbose, hint=None if result.options else hint)


def _can_be_judged(result: Result) -> bool:
    """Small talk, a verdict and a request to forget cannot."""
    return result.status != "noted" or bool(result.interpretations)
