"""reStructuredText, without its markup."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from clew.agent.readers.documents.passages import Block, Text, first_heading, table_row
from clew.agent.readers.documents.plain import plain_blocks

_DIRECTIVE = re.compile(r"\s*\.\. +([\w:-]+):: *(.*)")
_CODE = ("code", "code-block", "sourcecode", "parsed-literal", "doctest")
_UNREAD = re.compile(r"\s*\.\. +[_|]|\s*\.\.\s*$|\s+:[\w-]+:(?: \S+)?\s*$")
_INLINE = re.compile(
    r"``(.+?)``|(?::[\w:-]+:)?`~?([^`<]+?)\s*(?:<[^`]*>)?`_{0,2}|\*\*(.+?)\*\*", re.S
)


def restructured_text(lines: Sequence[str]) -> Text:
    kinds = list(_kinds(lines))
    prose = [
        _DIRECTIVE.sub(r"\2", line) if kind == "prose" else ""
        for line, kind in zip(lines, kinds, strict=True)
    ]
    blocks = [replace(each, text=_plain(each.text)) for each in plain_blocks(prose)]
    for kind, run in groupby(range(len(lines)), kinds.__getitem__):
        own = [at for at in run if lines[at].strip()]
        if own and kind in ("code", "grid"):
            held, place = lines[own[0] : own[-1] + 1], (own[0] + 1, own[-1] + 1)
            if kind == "code":
                blocks.append(Block("\n".join(held), "code", lines=place))
            else:
                blocks += [Block(row, lines=place) for row in _rows(held)]
    blocks.sort(key=lambda block: block.lines or (0, 0))
    return Text(blocks, first_heading(blocks))


def _kinds(lines: Sequence[str]) -> Iterator[str]:
    margin = None  # Of the line that opened the code.
    for line in lines:
        indent, directive = len(line) - len(line.lstrip()), _DIRECTIVE.match(line)
        if margin is not None and (indent > margin or not line.strip()):
            yield "" if _UNREAD.match(line) else "code"
            continue
        opens = directive[1] in _CODE if directive else line.rstrip().endswith("::")
        margin = indent if opens else None
        if _UNREAD.match(line) or (directive and opens):
            yield ""
        else:
            yield "grid" if line.lstrip().startswith(("+-", "+=", "| ")) else "prose"


def _plain(text: str) -> str:
    return re.sub(r"::$", ":", _INLINE.sub(lambda match: match[match.lastindex or 0], text))


def _rows(grid: Sequence[str]) -> Iterator[str]:
    """Those above a rule of equals signs are its headings."""
    headings: list[str] = []
    row: list[list[str]] = []
    for line in [*map(str.strip, grid), "+"]:
        if not line.startswith("+"):
            row.append(line.strip("|").split("|"))
        elif row:
            cells = [" ".join(_plain(" ".join(each)).split()) for each in zip(*row, strict=False)]
            if "=" in line:
                headings = cells
            else:
                yield table_row(headings, cells)
            row = []
