"""Triples, one a line, separated by tabs, bars, commas or semicolons."""

import csv
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from clew.agent.readers.decoding import malformed
from clew.graph_store.errors import UserError
from clew.graph_store.folding import fold
from clew.graph_store.graph import Triple

MAX_TYPE_LENGTH = 1_000

_SEPARATORS = {"\t": "tabs", "|": "bars", ",": "commas", ";": "semicolons"}
_SAMPLE = 200
_HEADINGS = tuple(
    re.compile(rf"({words})( (name|id|entity|node|type))?")
    for words in (
        r"subject|subj|s|head|h|source|src|from|start|(entity|node|e) ?1",
        r"predicate|pred|p|relation|relationship|rel|r|type|label|edge|property|verb",
        r"object|obj|o|tail|t|target|dst|destination|to|end|value|(entity|node|e) ?2",
    )
)
_PARTS = ("subject", "relationship", "object")


def read_triples(path: Path, lines: Sequence[str], warnings: list[str]) -> list[Triple]:
    separator = _separator(path, lines)
    triples: list[Triple] = []
    order: Sequence[int] | None = None
    for number, fields in _rows(path, lines, separator):
        if len(fields) != 3:
            raise malformed(
                path,
                number,
                f"expected 3 fields between {_SEPARATORS[separator]}, found {len(fields)}",
            )
        if order is None:
            header = _header(fields)
            order = header or (0, 1, 2)
            if header:
                continue
        subject, type, object = (sys.intern(fields[column]) for column in order)
        if not (subject and type and object):
            raise malformed(
                path, number, f"the {_PARTS[(subject, type, object).index('')]} is empty"
            )
        if len(type) > MAX_TYPE_LENGTH:
            raise malformed(
                path, number, f"the relationship is over {MAX_TYPE_LENGTH:,} characters"
            )
        triples.append((subject, type, object))
    if not triples:
        raise UserError(f"{path} holds no triples.")
    if len(triples) >= 20 and len({type for _, type, _ in triples}) > 0.9 * len(triples):
        warnings.append(
            f"{path}: nearly every line has a relationship of its own. If the relationship is not "
            "the second column, add a header such as `subject,object,relation`."
        )
    return triples


def _separator(path: Path, lines: Sequence[str]) -> str:
    """The one that divides most of the first lines in three; failing that, divides most at all."""
    sample = list(islice((line for line in lines if line.strip()), _SAMPLE))
    expected = {".csv": ",", ".tsv": "\t"}.get(path.suffix.lower())

    def fit(separator: str) -> tuple[int, int, bool]:
        sizes = [len(_split(line, separator)) for line in sample]
        return sizes.count(3), len(sizes) - sizes.count(1), separator == expected

    return max(_SEPARATORS, key=fit)


def _rows(path: Path, lines: Sequence[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """The fields of each row that is not blank, with the line on which it starts."""
    if separator in "\t|":
        for number, line in enumerate(lines, 1):
            if any(fields := _split(line, separator)):
                yield number, fields
        return
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    number = 1
    try:
        for row in reader:
            if any(fields := [field.strip() for field in row]):
                yield number, fields
            number = reader.line_num + 1
    except csv.Error as error:
        raise malformed(path, number, f"this is not well-formed CSV ({error})") from None


def _split(line: str, separator: str) -> list[str]:
    """One line's fields. Quotes are CSV's where they enclose a whole field, else plain text."""
    fields = line.split(separator)
    if '"' in line:
        try:
            quoted = next(csv.reader([line], delimiter=separator, strict=True))
        except csv.Error:
            quoted = fields
        fields = quoted if len(quoted) == 3 else fields
    return [field.strip() for field in fields]


def _header(fields: Sequence[str]) -> list[int] | None:
    """The columns of the subject, the relationship and the object, if this row names them."""
    columns = [
        column
        for heading in _HEADINGS
        for column, field in enumerate(fields)
        if heading.fullmatch(fold(field))
    ]
    named = [sum(bool(each.fullmatch(fold(field))) for field in fields) for each in _HEADINGS]
    return columns if named == [1, 1, 1] else None
