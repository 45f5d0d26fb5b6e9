"""The lines of a chat, as they are typed or piped in, and the status shown while one is taken."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from clew.agent.interfaces.cli import terminal
from clew.agent.results import TurnEvent


def typed(prompt: str, earlier: Iterable[str], commands: Iterable[str]) -> Iterator[str]:
    """The history is made from the stored turns, so what is forgotten leaves no file behind."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter
    from prompt_toolkit.history import InMemoryHistory
    from prompt_toolkit.output import create_output

    session: PromptSession[str] = PromptSession(
        prompt,
        history=InMemoryHistory(list(earlier)),
        completer=WordCompleter(list(commands), sentence=True),
        complete_while_typing=False,
        output=create_output(sys.stdout if sys.stdout.isatty() else sys.stderr),
    )
    while True:
        try:
            yield session.prompt().strip()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def piped() -> Iterator[str]:
    for line in sys.stdin.buffer:
        yield line.decode("utf-8-sig", errors="replace").strip()


@contextmanager
def watching() -> Iterator[Callable[[TurnEvent], None] | None]:
    """On a terminal, shows the latest step, or the reply as a model writes it, and then clears."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.status import Status

    written: list[str] = []

    def show(event: TurnEvent) -> None:
        if event.text:
            written.append(event.text)
            status.update(terminal.plain("".join(written)))
        elif event.step and not written:
            status.update(terminal.plain(f"{event.step.stage}: {event.step.thought}", "dim"))

    with Status(terminal.plain("reading", "dim"), console=Console(stderr=True)) as status:
        yield show
