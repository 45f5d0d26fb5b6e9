"""Running `clew` in the tests' own process."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

import pytest

from clew.agent.interfaces.cli import main
from clew.graph_store.credentials import Credentials


@dataclass(frozen=True)
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self) -> Any:
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def json_lines(self) -> list[Any]:
        return [json.loads(line) for line in self.out.splitlines()]

    def refusal(self, status: int = 2) -> str:
        """The message, once it is checked to be all that was written besides progress."""
        lines = [line for line in self.err.splitlines() if not line.endswith("...")]
        assert (self.status, self.out, len(lines)) == (status, "", 1), self
        assert lines[0].startswith("Error: ")
        return lines[0]


class _Input(io.TextIOWrapper):
    terminal = False

    def isatty(self) -> bool:
        return self.terminal


def clew(*arguments: object, stdin: str = "", terminal: bool = False) -> Ran:
    """`terminal` makes standard input pass for one."""
    source = _Input(io.BytesIO(stdin.encode()), encoding="utf-8")
    source.terminal = terminal
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(out), redirect_stderr(err):
        patch.setattr(sys, "stdin", source)
        status = main([str(each) for each in arguments])
    return Ran(status, *(stream.buffer.getvalue().decode() for stream in (out, err)))


def point_at(patch: pytest.MonkeyPatch, server: Credentials, space: str | None = None) -> str:
    """Make commands use this server and, unless one is given, a new space. Returns the space."""
    space = space or f"cli_{uuid4().hex[:12]}"
    patch.setenv("NEO4J_URI", server.uri)
    patch.setenv("NEO4J_PASSWORD", server.password)
    patch.setenv("CLEW_SPACE", space)
    for name in ("COLUMNS", "FORCE_COLOR", "TTY_COMPATIBLE"):
        patch.delenv(name, raising=False)
    return space


def json_lines(*lines: object) -> str:
    return "".join(f"{json.dumps(line)}\n" for line in lines)


def write(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    return path
