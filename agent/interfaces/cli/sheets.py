"""A result as CSV, for a spreadsheet."""

import csv
import sys

from clew.agent.interfaces.cli.escaping import visible
from clew.agent.results import Result
from clew.graph_store.profile import as_text

_FORMULA = ("=", "+", "-", "@")


def write_csv(result: Result) -> None:
    """Its table, or its answers as one column."""
    rows = result.rows or [(answer.name,) for answer in result.answers]
    lines = (result.columns or ("answer",), *rows)
    csv.writer(sys.stdout, lineterminator="\n").writerows([*map(_cell, row)] for row in lines)


def _cell(value: object) -> str:
    """Text that a spreadsheet would run gets the mark that keeps it text."""
    text = "\n".join(map(visible, as_text(value).split("\n"))) if value is not None else ""
    is_number = text.removeprefix("-").replace(".", "", 1).isdigit()
    return "'" * (text.lstrip().startswith(_FORMULA) and not is_number) + text
