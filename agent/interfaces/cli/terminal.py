"""All that the command line writes, and the one question that it may put."""

import codecs
import io
import json
import os
import shlex
import sys
from collections.abc import Iterable
from typing import NoReturn

from rich.console import Console, RenderableType
from rich.text import Text

from clew.agent.interfaces.cli.escaping import visible, visible_json
from clew.agent.interfaces.cli.progress import ProgressDisplay
from clew.graph_store.errors import UserError

UNWRAPPED = 10_000
"""The width of a pipe or a file, in which a line stays one line."""
_STAND_INS = {"→": "->", "←": "<-", "…": "...", "“": '"', "”": '"'}

progress = ProgressDisplay()


class _Console(Console):
    def on_broken_pipe(self) -> NoReturn:
        raise BrokenPipeError


def prepare() -> None:
    """Let no character be an error, whatever the encoding of the streams."""
    codecs.register_error("clew", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="clew")


def plain(text: object, style: str = "") -> Text:
    """Text that is shown as it is. Whatever comes from a graph or a user passes through here."""
    return Text(visible(str(text)), style, overflow="fold")


def show(*blocks: RenderableType) -> None:
    console = _console()
    for block in blocks:
        for segments in console.render_lines(
            plain(block) if isinstance(block, str) else block, pad=False
        ):
            line = Text.assemble(*((each.text, each.style or "") for each in segments))
            line.rstrip()
            console.print(line, soft_wrap=True)


def show_unbroken(lines: Iterable[str], style: str = "") -> None:
    """For what is to be copied: only the terminal wraps it."""
    for line in lines:
        _console().print(plain(line, style), soft_wrap=True)


def write_json(value: object, *, one_line: bool = False) -> None:
    from pydantic_core import to_jsonable_python

    progress.clear()
    document = json.dumps(
        to_jsonable_python(value, inf_nan_mode="strings"),
        ensure_ascii=codecs.lookup(sys.stdout.encoding or "ascii").name != "utf-8",
        indent=2 if sys.stdout.isatty() and not one_line else None,
    )
    print(visible_json(document), flush=True)


def error(message: str) -> None:
    _notice("Error", "bold red", message)


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        _notice("Warning", "yellow", message)


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def confirm(question: str) -> None:
    """Raises `UserError` unless the person at the terminal agrees. A script is not asked."""
    if is_interactive():
        _console(stderr=True).print(plain(f"{question} [y/N] "), end="", soft_wrap=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise UserError("Nothing was removed.")


def shell_word(word: str) -> str:
    """Quoted for a shell; in double quotes where those will do, since every shell takes them."""
    quoted = shlex.quote(word)
    return quoted if quoted == word or set(word) & set('"$`\\!') else f'"{word}"'


def _notice(kind: str, style: str, message: str) -> None:
    line = plain(" ".join(part.strip() for part in message.split("\n")))
    _console(stderr=True).print(Text.assemble((f"{kind}: ", style), line), soft_wrap=True)


def _console(*, stderr: bool = False) -> Console:
    progress.clear()
    wraps = (sys.stderr if stderr else sys.stdout).isatty() or "COLUMNS" in os.environ
    width = None if wraps else UNWRAPPED
    return _Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    return _STAND_INS.get(character) or ascii(character)[1:-1], error.start + 1
