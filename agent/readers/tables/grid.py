"""Separated text as rows of cells, each with the line on which it starts."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from clew.agent.readers.decoding import malformed, suffix_of
from clew.agent.readers.limits import MAX_FIELD_LENGTH

SEPARATORS = {"\t": "tabs", "|": "bars", ",": "commas", ";": "semicolons"}
SAMPLE = 200
_HINT = re.compile(r'"?sep=(.)"?[\t|,;]*', re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Without the spaces around them."""


@dataclass(frozen=True)
class Grid:
    """The rows that are not blank, of a file or of one sheet."""

    place: Path
    """What messages call it."""
    name: str
    rows: list[Row]
    separator: str = ""
    """Empty for a sheet."""
    lines: Sequence[str] = ()


def separator_of(path: Path, lines: Iterable[str]) -> str:
    """The one that gives most of the first lines one width. Triples win a tie."""
    sample = list(islice(filter(str.strip, lines), SAMPLE))
    if (hint := _HINT.fullmatch(sample[0].strip())) and hint[1] in SEPARATORS:
        return hint[1]
    expected = {".csv": ",", ".tsv": "\t"}.get(suffix_of(path))

    def fit(separator: str) -> tuple[float, bool, float, bool]:
        sizes = [len(split(line, separator)) for line in sample]
        if separator in ",;":  # A quoted field may take several lines.
            with suppress(csv.Error):
                rows = csv.reader(sample, delimiter=separator, skipinitialspace=True, strict=True)
                sizes = list(map(len, rows))
        widths = Counter(size for size in sizes if size > 1)
        most = max(widths.values(), default=0)
        divided = widths.total() / len(sizes)
        return most / len(sizes), 0 < widths[3] == most, divided, separator == expected

    # Tabs that divide every line are never part of the text, however uneven the rows.
    best = max(SEPARATORS, key=fit)
    return "\t" if fit(best)[0] < 1 == fit("\t")[2] else best


def split(line: str, separator: str) -> list[str]:
    """One line's fields. Quotes are CSV's where they enclose a whole field, else plain text."""
    fields = line.split(separator)
    if '"' in line:
        with suppress(csv.Error):
            quoted = next(csv.reader([line], delimiter=separator, strict=True))
            fields = quoted if len(quoted) == 3 or len(fields) != 3 else fields
    return [field.strip() for field in fields]


def csv_rows(path: Path, lines: Iterable[str], separator: str) -> Iterator[Row]:
    csv.field_size_limit(max(MAX_FIELD_LENGTH, csv.field_size_limit()))
    latest, number = "", 1
    ended = ((latest := line) + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            # Between tabs and bars, quotes are as often plain text.
            if separator in ",;" or reader.line_num > number or "limit" in str(error):
                raise malformed(path, number, f"this is not well-formed CSV ({error})") from None
            cells = [cell.strip() for cell in latest.split(separator)]
        if any(cells) and not (reader.line_num == 1 and _HINT.fullmatch(latest.strip())):
            yield Row(number, cells)
        number = reader.line_num + 1


def triple_rows(path: Path, lines: Iterable[str], separator: str) -> Iterator[Row]:
    """Between tabs and bars, a row is one line whatever its quotes."""
    if separator in ",;":
        yield from csv_rows(path, lines, separator)
        return
    for number, line in enumerate(lines, 1):
        cells = split(line, separator)
        if any(cells) and not (number == 1 and _HINT.fullmatch(line.strip())):
            yield Row(number, cells)


def listed_lines(lines: Sequence[int]) -> str:
    """All of them, up to a number that nobody would go through."""
    most = 500
    more = f" and {len(lines) - most:,} more" if len(lines) > most else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:most]))}{more}"
