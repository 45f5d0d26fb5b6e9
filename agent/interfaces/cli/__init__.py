"""The `clew` command.

Every command's module is imported to build the help, so each imports what is slow to load inside
the function that needs it.
"""

import os
import sys
from collections.abc import Sequence

import typer

from clew.agent.interfaces.cli import startup, terminal
from clew.agent.interfaces.cli.app import build
from clew.agent.interfaces.cli.session import exit_status
from clew.graph_store.collector import spare_the_collector
from clew.graph_store.errors import ClewError, is_disk_full, no_room

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command line, and return its exit status."""
    if arguments is None:
        spare_the_collector()
        startup.trim_imports()
    terminal.prepare()
    try:
        status = _run(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return 1
    except OSError as error:
        if not is_disk_full(error):
            raise
        _discard_output()
        terminal.error(str(no_room(error, error.filename or "the output")))
        return 2
    finally:
        terminal.progress.clear()
    return status


def _discard_output() -> None:
    """Python flushes standard output once more as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run(arguments: list[str]) -> int:
    command = build()
    try:
        with command.make_context("clew", arguments) as context:
            command.invoke(context)
    except typer.Exit as stop:
        return stop.exit_code
    except typer.TyperException as error:
        where = getattr(error, "ctx", None)
        name = where.command_path if where else "clew"
        terminal.error(f"{error.format_message()} (see `{name} --help`)")
        return error.exit_code
    except ClewError as error:
        terminal.error(str(error))
        return exit_status(error)
    return 0
