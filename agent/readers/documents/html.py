"""A web page's own text, without its scripts and menus."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from clew.agent.readers.decoding import decode, split_lines
from clew.agent.readers.documents.passages import Block, Text, table_row
from clew.graph_store.errors import UserError

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_UNREAD = re.compile("head|script|style|template|noscript|nav|svg|iframe|select|button")
_INLINE = re.compile(
    "a|abbr|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|label|mark|q|s|samp|small|"
    "span|strong|su[bp]|time|tt|u|var|wbr"
)
_HEADING = re.compile("h[1-6]")


def html_text(raw: bytes, path: Path, warnings: list[str]) -> Text:
    from lxml import etree

    source = "\n".join(split_lines(decode(raw, path, warnings), path))
    # The HTML parser knows only HTML's own entities, and reads no DTD.
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(source.encode(), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise UserError(f"{path} cannot be read as HTML: {next(iter(fatal)).message.strip()}.")
    if root is None:
        return Text(())
    page = _Page()
    page.read(root)
    page.close("paragraph")
    title = _flat(h1) if (h1 := root.find(".//h1")) is not None else ""
    return Text(page.blocks, title or " ".join(root.findtext("head/title", "").split()))


class _Page:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._text = ""
        self._first = self._line = 1
        self._columns: list[str] = []

    def read(self, element: "Element") -> None:
        tag = str(element.tag)
        if _UNREAD.fullmatch(tag) or "hidden" in element.attrib:
            return
        if element.get("role") == "navigation":
            return
        self._line = max(self._line, element.sourceline or 1)
        if tag == "br":
            self._text += "\n"
            return
        inline = _INLINE.fullmatch(tag)
        if not inline:
            self.close("paragraph")
        if tag == "table":
            self._columns = []
        if tag == "tr" and element.find(".//table") is None and not _has_heading(element):
            self._row(element)
        else:
            self._add(element.text, tag)
            for child in element:
                self.read(child)
                self._add(child.tail, tag)
        if not inline:
            self.close(tag)

    def close(self, tag: str) -> None:
        if text := self._text.strip("\n\u00b6 " if tag != "pre" else "\n"):
            place, text = (self._first, self._line), "- " * (tag == "li") + text
            if _HEADING.fullmatch(tag):
                self.blocks.append(Block(text, "heading", lines=place))
            else:
                self.blocks.append(
                    Block(text, "code" if tag == "pre" else "paragraph", None, place)
                )
        self._text = ""

    def _add(self, text: str | None, tag: str) -> None:
        if not text:
            return
        if not self._text or self._text.isspace():
            self._first = self._line + text[: len(text) - len(text.lstrip())].count("\n")
        self._line += text.rstrip().count("\n")
        self._text += text if tag in ("pre", "code") else re.sub(r"\s+", " ", text)

    def _row(self, row: "Element") -> None:
        cells = [_flat(cell) for cell in row]
        if len(cells) > 1 and not self._columns and all(cell.tag == "th" for cell in row):
            self._columns = cells
        else:
            self._add(table_row(self._columns, cells), "tr")


def _has_heading(row: "Element") -> bool:
    """Then the table lays out the page, and holds no data."""
    return any(_HEADING.fullmatch(str(each.tag)) for each in row.iter())


def _flat(element: "Element") -> str:
    inner = _Page()
    inner._add(element.text, "")
    for child in element:
        inner.read(child)
        inner._add(child.tail, "")
    inner.close("")
    return " ".join(word for block in inner.blocks for word in block.text.split())
