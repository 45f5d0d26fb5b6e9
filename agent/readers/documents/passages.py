"""Packing a document's paragraphs into passages that keep their heading and their place."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from textwrap import dedent
from typing import Literal

from clew.graph_store.sources import Part

MIN_WORDS = 60
MAX_WORDS = 200

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# Two characters of a script without spaces count as a word, and so do 40 of any other.
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]{{1,40}}")
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St|Jr|No|vs))(?<!\bMrs)[.!?][\"'\u201d\u2019)\]]*\s+(?![a-z])"
    r"|[\u3002\uff01\uff1f\u0964]\s*"
)
_LINE_END = re.compile(r"\n")
_ITEM = re.compile(r"\s*(?:[-*+\u2022]|\d+[.)])\s")
_WRAP = re.compile(r"(?<=[^\n]{45})\n(?!\s*(?:[-*+\u2022]|\d+[.)])\s)|\n(?=[ \t]*[a-z])")


@dataclass(frozen=True)
class Block:
    """A paragraph, a heading, code, or other lines whose breaks matter, as the source has them."""

    text: str
    role: Literal["paragraph", "heading", "lines", "code"] = "paragraph"
    page: int | None = None
    lines: tuple[int, int] | None = None


@dataclass(frozen=True)
class Text:
    blocks: Sequence[Block]
    title: str = ""


def word_count(text: str) -> int:
    return len(_WORD.findall(text))


def first_heading(blocks: Sequence[Block]) -> str:
    """The heading that opens a document, which serves as its title."""
    return _tidy(blocks[0]) if blocks and blocks[0].role == "heading" else ""


def table_row(headings: Sequence[str], cells: Sequence[str]) -> str:
    """A row that can be understood without the rest of its table."""
    if len(headings) != len(cells):
        return " | ".join(cell for cell in cells if cell)
    pairs = zip(headings, cells, strict=True)
    return "; ".join(f"{heading}: {cell}" if heading else cell for heading, cell in pairs if cell)


def passages(text: Text) -> list[Part]:
    """No passage crosses a heading or a page."""
    parts: list[Part] = []
    blocks = [block for block in text.blocks if block.text.strip()]
    heading = ""
    run: list[Block] = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if run and block.page != run[-1].page:
            parts += _pack(run, heading)
            run = []
        if block.role != "heading":
            run.append(block)
            continue
        if any(each.role != "heading" for each in run):
            parts += _pack(run, heading)
            run = []
        heading = _tidy(block)
        # A heading with no text of its own would be lost, so it joins the next passage.
        if following is None or (following.role == "heading" and heading != text.title):
            run.append(block)
    return parts + _pack(run, heading)


def cut(block: Block) -> Iterator[Block]:
    """Pieces of about equal size, ending with a sentence, failing that a line or a word."""
    text = block.text
    starts = [word.start() for word in _WORD.finditer(text)]
    start, used = 0, 0
    while (left := len(starts) - used) > MAX_WORDS:
        aim = starts[used + left // math.ceil(left / (0.8 * MAX_WORDS))]
        low, high = starts[used + MIN_WORDS], starts[used + min(MAX_WORDS, left - MIN_WORDS)]
        breaks = (_SENTENCE_END, _LINE_END)[:: 1 if block.role == "paragraph" else -1]
        ends = next(
            filter(
                None, ([m.end() for m in each.finditer(text, low, high + 1)] for each in breaks)
            ),
            [aim],
        )
        end = min(ends, key=lambda at: abs(at - aim))
        piece, block = _divide(block, text[start:end])
        yield piece
        start = end
        while starts[used] < end:
            used += 1
    yield replace(block, text=text[start:])


def _divide(block: Block, text: str) -> tuple[Block, Block]:
    """The block's next piece, and the block with its first line moved past that."""
    if block.lines is None:
        return replace(block, text=text), block
    first, last = block.lines
    piece = replace(block, text=text, lines=(first, min(last, first + text.rstrip().count("\n"))))
    return piece, replace(block, lines=(min(last, first + text.count("\n")), last))


def _pack(blocks: Sequence[Block], heading: str) -> list[Part]:
    groups: list[list[Block]] = []
    size = 0
    pieces = [(piece, word_count(piece.text)) for block in blocks for piece in cut(block)]
    left = sum(words for _, words in pieces)
    for piece, words in pieces:
        # A passage ends once it is long enough, unless what remains is too short to stand alone.
        wanted = size < MIN_WORDS or (left < MIN_WORDS and size + left <= MAX_WORDS)
        wanted |= bool(groups) and groups[-1][-1].text.rstrip().endswith(":")
        # Code and the items of a list stay with the words that lead to them.
        wanted |= piece.role == "code" or bool(_ITEM.match(piece.text))
        if groups and wanted and size + words <= MAX_WORDS + MIN_WORDS // 3:
            groups[-1].append(piece)
            size += words
        else:
            groups.append([piece])
            size = words
        left -= words
    return [_part(group, heading) for group in groups]


def _part(group: Sequence[Block], heading: str) -> Part:
    first, last = group[0].lines, group[-1].lines
    lines = (first[0], last[1]) if first and last else None
    return Part("\n".join(map(_tidy, group)), title=heading, page=group[0].page, lines=lines)


def _tidy(block: Block) -> str:
    if block.role in ("lines", "code"):
        text = block.text.strip("\n").rstrip()
        return f"```\n{dedent(text)}\n```" if block.role == "code" else text
    text = _WRAP.sub(" ", block.text) if block.role == "paragraph" else " ".join(block.text.split())
    return "\n".join(" ".join(line.split()) for line in text.split("\n") if line.strip())
