"""A PDF's text layer, page by page. Larger type marks a heading."""

import logging
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clew.agent.readers.documents.passages import Block, Text, first_heading, word_count
from clew.agent.readers.documents.ruled import Rows, ruled_rows
from clew.graph_store.errors import UserError

if TYPE_CHECKING:
    from pypdf import PageObject

_HEADING_SIZE = 1.15
_RULES = 6
"""A page that draws fewer has no ruled table, and is spared the slow search for one."""
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_NOT_TEXT = re.compile("[\x00-\x08\ud800-\udfff]")
_BROKEN_WORD = re.compile(r"(?<=[a-z]{2})[-\u00ad]\n(?=[a-z]{2})")
_PAGE_NUMBER = re.compile(r"(page )?#( (of|/) #)?|- ?# ?-")


@dataclass(frozen=True)
class _Page:
    lines: list[str]
    runs: list[tuple[str, float]]
    """Pieces of text without their spaces, each with its type size."""
    scanned: bool
    rules: int
    """How many lines and boxes it draws."""


def pdf_text(raw: bytes, path: Path, warnings: list[str]) -> Text:
    pages, rows, title = _read(raw, path)
    scanned = [str(number) for number, page in enumerate(pages, 1) if page.scanned]
    if scanned and not any(page.lines for page in pages):
        raise UserError(f"{path} is a scan: its pages are pictures with no text. Run OCR on it.")
    if scanned:
        warnings.append(
            f"{path}: these pages are pictures and were not read: {', '.join(scanned)}."
        )
    sizes: Counter[float] = Counter()
    for page in pages:
        for text, size in page.runs:
            sizes[size] += len(text)
    body, margins = max(sizes, key=sizes.__getitem__, default=0.0), _margins(pages)
    blocks: list[Block] = []
    for number, page in enumerate(pages, 1):
        cells, own = rows.get(number, ("", []))
        # The table's own lines give way to its rows.
        lines = [line for line in page.lines if not _is_within(line, cells)]
        blocks += _blocks(replace(page, lines=lines), number, body, margins)
        blocks += [Block(row, page=number) for row in own]
    return Text(blocks, first_heading(blocks) or title)


def _is_within(line: str, cells: str) -> bool:
    return bool(cells) and (
        "".join(line.split()) in cells
        or (
            len(line.split()) > 2
            and line[-1] not in ".:"
            and all(word in cells for word in line.split())
        )
    )


def _read(raw: bytes, path: Path) -> tuple[list[_Page], Rows, str]:
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError

    # pypdf logs each flaw that it repairs, which would otherwise land on the terminal.
    if not (log := logging.getLogger("pypdf")).handlers:
        log.addHandler(logging.NullHandler())
    try:
        reader = PdfReader(BytesIO(raw))
        pages = [_page(page) for page in reader.pages]
        rows = ruled_rows(raw, [at for at, page in enumerate(pages, 1) if page.rules >= _RULES])
        title = str(reader.metadata.title or "") if reader.metadata else ""
    except FileNotDecryptedError:
        raise UserError(f"{path} is encrypted. Save a copy with no password.") from None
    except Exception as error:  # A damaged file can fail anywhere in the parser, in any way.
        raise UserError(f"{path} is damaged, or is not a PDF ({error}).") from error
    return (
        pages,
        rows,
        "" if re.search(r"(?i)^untitled|\.\w{3,4}$", title) else _clean(title).strip(),
    )


def _page(page: "PageObject") -> _Page:
    runs = []

    def note(text: str, page_matrix: Any, text_matrix: Any, font: Any, size: float) -> None:
        scale = math.hypot(*page_matrix[2:4]) * math.hypot(*text_matrix[2:4])
        runs.append(("".join(_clean(text).split()), round(size * scale, 1)))

    drawn: list[bytes] = []
    text = _clean(
        page.extract_text(visitor_text=note, visitor_operand_before=lambda op, *_: drawn.append(op))
    )
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return _Page(
        lines, runs, not lines and len(page.images) > 0, drawn.count(b"l") + drawn.count(b"re")
    )


def _clean(text: str) -> str:
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return _NOT_TEXT.sub("", text)


def _shape(line: str) -> str:
    return re.sub(r"\d+", "#", line.lower())


def _margins(pages: Sequence[_Page]) -> set[str]:
    """Running heads and feet: what most pages begin or end with, but for a number."""
    edges = Counter(
        shape
        for page in pages
        if len(page.lines) > 4
        for shape in {_shape(page.lines[0]), _shape(page.lines[-1])}
    )
    return {shape for shape, count in edges.items() if count >= max(3, len(pages) / 2)}


def _blocks(page: _Page, number: int, body: float, margins: set[str]) -> Iterator[Block]:
    large = "".join(text for text, size in page.runs if size >= _HEADING_SIZE * body)
    small = "".join(text for text, size in page.runs if size < _HEADING_SIZE * body)
    width = max(map(len, page.lines), default=0)
    paragraph: list[str] = []
    for index, line in enumerate(_whole_headings(page, body)):
        squeezed = "".join(line.split())
        heading = large.startswith(squeezed) and not small.startswith(squeezed)
        if heading:
            large = large.removeprefix(squeezed)
        elif small.startswith(squeezed):
            small = small.removeprefix(squeezed)
        else:
            heading = squeezed in large and squeezed not in small
        at_edge = (index == 0 or line == page.lines[-1]) and not heading
        if at_edge and (_shape(line) in margins or _PAGE_NUMBER.fullmatch(_shape(line))):
            continue
        heading = heading and word_count(line) <= 20 and any(map(str.isalpha, line))
        if not heading:
            paragraph.append(line)
        if heading or (line[-1] in ".!?" and len(line) < 0.8 * width):
            yield from _paragraph(paragraph, number)
            paragraph = []
        if heading:
            yield Block(line, "heading", number)
    yield from _paragraph(paragraph, number)


def _whole_headings(page: _Page, body: float) -> list[str]:
    """The lines, with a heading that wraps made one: it goes on in the same large type."""
    runs = groupby((run for run in page.runs if run[0]), lambda run: run[1])
    large = ["".join(t for t, _ in group) for size, group in runs if size >= _HEADING_SIZE * body]
    lines: list[str] = []
    for line in page.lines:
        both = "".join(f"{lines[-1]}{line}".split()) if lines and not line[0].isdigit() else ""
        if both and any(text.startswith(both) for text in large):
            lines[-1] += f" {line}"
        else:
            lines.append(line)
    return lines


def _paragraph(lines: Sequence[str], page: int) -> Iterator[Block]:
    if lines:
        yield Block(_BROKEN_WORD.sub("", "\n".join(lines)), page=page)
