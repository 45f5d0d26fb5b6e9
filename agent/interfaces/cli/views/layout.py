"""The few shapes from which all output is built."""

import json
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from clew.agent.interfaces.cli.terminal import plain


class Figure(str):
    """A number that is already written out. It lines up on the right."""


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def count(number: int) -> Figure:
    return Figure(f"{number:,}")


def percent(rate: float | None, decimals: int = 0) -> Figure:
    return Figure("-" if rate is None else f"{rate:.{decimals}%}")


def some(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def written(value: object) -> str:
    """A JSON value: text as it is, and anything else as JSON has it."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, ids: int = 0) -> Table:
    """The first `ids` columns are to be copied, so they are never broken to fit."""
    cells = list(rows)
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    made.border_style = "dim"
    for index, heading in enumerate(headings):
        values = [row[index] for row in cells if row[index] is not None]
        numeric = bool(values) and all(isinstance(each, int | float | Figure) for each in values)
        made.add_column(
            plain(heading),
            justify="right" if numeric else "left",
            overflow="fold",
            no_wrap=index < ids,
        )
    for row in cells:
        made.add_row(*map(_cell, row))
    return made


def fields(rows: Iterable[tuple[str, object]]) -> Table:
    """Values beside their names."""
    made = Table.grid(padding=(0, 2))
    made.add_column(no_wrap=True)
    made.add_column(overflow="fold")
    for name, value in rows:
        made.add_row(plain(name, "dim"), _cell(value))
    return made


def section(title: str, *blocks: RenderableType) -> Group:
    return Group(Text(), plain(title, "bold"), Padding(Group(*blocks), (0, 0, 0, 2), expand=False))


def _cell(value: object) -> Text:
    return value if isinstance(value, Text) else plain("" if value is None else written(value))
