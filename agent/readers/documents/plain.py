"""Plain text, with the headings that people type: underlined, marked, or alone on a line."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from clew.agent.readers.documents.passages import Block, Text, first_heading, word_count

_RULE = re.compile(r"\s*([-=~^*_#+])\1{2,}\s*")
_MARKED = re.compile(r"(?:#{1,6}|={1,6}) +(\S.{0,150})")
_NUMBER = re.compile(r"^\d+(\.\d+)*\.?\s+")


def plain_text(lines: Sequence[str]) -> Text:
    blocks = list(plain_blocks(lines))
    for index, (block, following) in enumerate(pairwise(blocks)):
        if _could_be_heading(block.text) and not _could_be_heading(following.text):
            blocks[index] = Block(block.text, "heading", lines=block.lines)
    return Text(blocks, first_heading(blocks))


def plain_blocks(lines: Sequence[str]) -> Iterator[Block]:
    for filled, group in groupby(enumerate(lines, 1), lambda each: bool(each[1].strip())):
        if not filled:
            continue
        rows = list(group)
        if _RULE.fullmatch(rows[0][1]):
            del rows[0]
        if len(rows) > 1 and _RULE.fullmatch(rows[1][1]) and word_count(rows[0][1]) <= 15:
            yield Block(rows[0][1], "heading", lines=(rows[0][0], rows[1][0]))
            del rows[:2]
        elif rows and (marked := _MARKED.fullmatch(rows[0][1])) and _alone(rows):
            yield Block(marked[1].rstrip("#= "), "heading", lines=(rows[0][0], rows[0][0]))
            del rows[0]
        if rows:
            yield Block("\n".join(line for _, line in rows), lines=(rows[0][0], rows[-1][0]))


def _alone(rows: Sequence[tuple[int, str]]) -> bool:
    """Several marked lines in a row are a comment."""
    return len(rows) == 1 or not _MARKED.fullmatch(rows[1][1])


def _could_be_heading(text: str) -> bool:
    text = _NUMBER.sub("", text.strip())
    return (
        text[:1].isalpha()
        and not text[0].islower()
        and (text[-1].isalnum() or text[-1] == ")")
        and not re.search(r"\n|: |[,;=\t]", text)
        and word_count(text) <= 8
    )
