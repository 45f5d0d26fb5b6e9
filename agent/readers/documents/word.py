"""A DOCX file's paragraphs and tables. It stores no page numbers."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from clew.agent.readers.documents.passages import Block, Text, first_heading, table_row
from clew.agent.readers.limits import check_office_file
from clew.graph_store.errors import UserError

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SIGNS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
# Text that was deleted or moved away, and a drawing's second copy for old programs.
_UNREAD = ("}del", "}moveFrom", "}Fallback", "}pPr")


def word_text(raw: bytes, path: Path) -> Text:
    import docx

    check_office_file(raw, path, "DOCX")
    try:
        # python-docx parses with entities left unresolved.
        document = docx.Document(BytesIO(raw))
        headings = {
            style.style_id
            for style in document.styles
            if (style.name or "").lower().startswith(("heading", "title"))
        }
        blocks = [block for block in _blocks(document.element.body, headings) if block.text.strip()]
        title = first_heading(blocks)
    except Exception as error:  # A damaged file can fail anywhere in the parser, in any way.
        raise UserError(f"{path} is damaged, or is not a DOCX file.") from error
    return Text(blocks, title)


def _blocks(parent: Any, headings: set[str]) -> Iterator[Block]:
    for element in parent:
        if element.tag == f"{_W}p":
            is_item = element.find(f"{_W}pPr/{_W}numPr") is not None or "List" in str(element.style)
            if element.style in headings:
                yield Block(_text(element), "heading")
            elif text := _text(element).strip():
                yield Block("- " * is_item + text)
        elif element.tag == f"{_W}tbl":
            yield from _table(element)
        else:
            yield from _blocks(element, headings)


def _table(table: Any) -> Iterator[Block]:
    rows = [
        [" ".join(_text(cell).split()) for cell in row.findall(f"{_W}tc")]
        for row in table.findall(f"{_W}tr")
    ]
    # Two columns are as often a list of names and values as a table with a header.
    figures = [any(map(str.isdigit, "".join(row))) for row in rows]
    is_headed = len(rows) > 1 and (len(rows[0]) > 2 or (all(figures[1:]) and not figures[0]))
    columns = rows.pop(0) if is_headed else []
    for cells in rows:
        yield Block(table_row(columns, cells))


def _text(element: Any) -> str:
    """Unlike python-docx's own, this holds tracked insertions, fields and text boxes."""
    tag = str(element.tag)
    if tag == f"{_W}t":
        return str(element.text or "")
    if tag.endswith(_UNREAD):
        return ""
    return _SIGNS.get(tag, "") + "".join(map(_text, element)) + ("\n" if tag == f"{_W}p" else "")
