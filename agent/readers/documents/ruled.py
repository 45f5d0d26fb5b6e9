"""The tables that a PDF draws with rules."""

import logging
from collections.abc import Sequence
from io import BytesIO

from clew.agent.readers.documents.passages import table_row

Rows = dict[int, tuple[str, list[str]]]
"""By page: the text of its tables without spaces, and their rows."""


def ruled_rows(raw: bytes, pages: Sequence[int]) -> Rows:
    """A table that opens with figures goes on from the one before, under its headings."""
    if not pages:
        return {}
    import pdfplumber

    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
    found: Rows = {}
    headings: list[str] = []
    with pdfplumber.open(BytesIO(raw), pages=list(pages)) as pdf:
        for page in pdf.pages:
            text, rows = "", []
            for table in page.extract_tables(
                {"text_use_text_flow": True, "text_keep_blank_chars": True}
            ):
                grid = [[" ".join((cell or "").split()) for cell in row] for row in table]
                if len(grid) < 2 or len(grid[0]) < 2:
                    continue
                text += "".join(word for row in grid for cell in row for word in cell.split())
                if len(grid[0]) != len(headings) or not any(map(str.isdigit, "".join(grid[0]))):
                    headings = grid.pop(0)
                rows += [table_row(headings, row) for row in grid]
            found[page.page_number] = text, rows
            page.close()
    return found
