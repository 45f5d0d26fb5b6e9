"""Markdown on standard output, progress on standard error."""

import sys
from collections.abc import Iterable, Sequence

Row = Sequence[object]
NOTHING = "n/a"


def log(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def paragraph(text: str) -> None:
    print(text, end="\n\n", flush=True)


def heading(text: str) -> None:
    paragraph(f"## {text}")


def table(columns: Row, rows: Iterable[Row]) -> None:
    lines = (" | ".join(map(_cell, row)) for row in (columns, ["---"] * len(columns), *rows))
    paragraph("\n".join(f"| {line} |" for line in lines))


def targets(rows: Iterable[Row]) -> None:
    """A table of the rows that `figure`, `at_least`, `at_most` and `holds` make."""
    table(("measure", "figure", "target", "verdict"), rows)


def figure(what: str, value: object) -> Row:
    return what, value, "", ""


def at_least(what: str, share: float | None, least: float) -> Row:
    met = None if share is None else share >= least
    return what, percent(share), f"≥ {100 * least:g}%", _verdict(met)


def at_most(what: str, value: float | None, most: float, unit: str = "", digits: int = 0) -> Row:
    met = None if value is None else value <= most
    return what, amount(value, unit, digits), f"≤ {most:g} {unit}".strip(), _verdict(met)


def holds(what: str, met: bool | None) -> Row:
    return what, {True: "yes", False: "no", None: NOTHING}[met], "yes", _verdict(met)


def percent(share: float | None) -> str:
    return NOTHING if share is None else f"{share:.1%}"


def amount(value: float | None, unit: str = "", digits: int = 0) -> str:
    return NOTHING if value is None else f"{value:,.{digits}f} {unit}".strip()


def rate(outcomes: Iterable[bool]) -> float | None:
    counted = list(outcomes)
    return sum(counted) / len(counted) if counted else None


def _verdict(met: bool | None) -> str:
    return {True: "met", False: "MISSED", None: "not measured"}[met]


def _cell(value: object) -> str:
    return " ".join(str(value).split()).replace("|", "\\|")
