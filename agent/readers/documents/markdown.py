"""Markdown, without its markup."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from clew.agent.readers.documents.passages import Block, Text, first_heading, table_row

if TYPE_CHECKING:
    from markdown_it.token import Token

_TITLE = re.compile(r"title\s*[:=]\s*(.+)")
_FIELD = re.compile(r"[\w-]+\s*[:=]")
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.DOTALL)
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]+)\]\]")


def markdown_text(lines: Sequence[str]) -> Text:
    from markdown_it import MarkdownIt

    title, skipped = _front_matter(lines)
    source = "\n" * skipped + "\n".join(lines[skipped:])
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(source)
    blocks: list[Block] = []
    headings: list[str] = []
    cells: list[str] = []
    place, mark = None, ""
    for before, token in zip([None, *tokens], tokens, strict=False):
        place = (token.map[0] + 1, token.map[1]) if token.map else place
        if token.type in ("fence", "code_block"):
            if place and token.type == "fence":
                place = (min(place[0] + 1, place[1]), place[1])
            blocks.append(Block(token.content, "code", lines=place))
        elif token.type == "html_block":
            blocks.append(Block(_TAG.sub(" ", token.content), lines=place))
        elif token.type == "list_item_open":
            mark = f"{token.info}. " if token.info else "- "
        elif token.type == "table_open":
            headings = []
        elif token.type == "tr_close" and cells:
            blocks.append(Block(table_row(headings, cells), lines=place))
            cells = []
        elif token.type == "inline" and before:
            if before.type in ("th_open", "td_open"):
                (headings if before.type == "th_open" else cells).append(_words(token))
            elif before.type == "heading_open":
                blocks.append(Block(_words(token), "heading", lines=place))
            else:
                blocks.append(Block(mark + _words(token), lines=place))
            mark = ""
    blocks = [block for block in blocks if block.text.strip()]
    return Text(blocks, title or first_heading(blocks))


def _front_matter(lines: Sequence[str]) -> tuple[str, int]:
    """The title that it gives, and how many lines it takes."""
    if lines[0] not in ("---", "+++") or lines[0] not in lines[1:] or not _FIELD.match(lines[1]):
        return "", 0
    end = lines.index(lines[0], 1)
    titles = (found[1].strip("\"' ") for line in lines[1:end] if (found := _TITLE.match(line)))
    return next(titles, ""), end + 1


def _words(inline: "Token") -> str:
    pieces = []
    for token in inline.children or ():
        if token.type in ("softbreak", "hardbreak"):
            pieces.append("\n")
        elif token.type in ("text", "image"):
            pieces.append(_WIKI_LINK.sub(r"\1", token.content))
        elif token.type == "code_inline":
            pieces.append(token.content)
        elif token.type == "html_inline" and token.content.startswith("<br"):
            pieces.append(" ")
    return "".join(pieces)
