"""Reading documents: each file becomes passages, cut along its own structure."""

from pathlib import Path

from clew.agent.readers.decoding import decode_lines, read_bytes, suffix_of
from clew.agent.readers.documents.code import code_parts
from clew.agent.readers.documents.formats import Format, format_of
from clew.agent.readers.documents.html import html_text
from clew.agent.readers.documents.markdown import markdown_text
from clew.agent.readers.documents.passages import Text, passages
from clew.agent.readers.documents.pdf import pdf_text
from clew.agent.readers.documents.plain import plain_text
from clew.agent.readers.documents.records import record_parts
from clew.agent.readers.documents.restructured import restructured_text
from clew.agent.readers.documents.transcripts import is_transcript, transcript_parts
from clew.agent.readers.documents.word import word_text
from clew.agent.readers.limits import MAX_DOCUMENT_BYTES
from clew.graph_store.errors import UserError
from clew.graph_store.sources import Document, DocumentKind

__all__ = ["read_document"]


def read_document(path: Path, name: str, warnings: list[str] | None = None) -> Document:
    """The file's passages. A `UserError` says why there are none; `warnings` gains any doubts."""
    warnings = [] if warnings is None else warnings
    raw = read_bytes(path, MAX_DOCUMENT_BYTES)
    if not raw.strip():
        raise UserError(f"{path} is empty.")
    format = format_of(path, raw)
    kind: DocumentKind = "prose"
    title = ""
    if format == "records":
        kind, parts = record_parts(path, decode_lines(raw, path, warnings), warnings)
    elif format == "code":
        kind, parts = "code", code_parts(decode_lines(raw, path, warnings), suffix_of(path))
    elif format == "text" and is_transcript(decode_lines(raw, path, [])):
        kind, parts = "chat", transcript_parts(path, decode_lines(raw, path, warnings), warnings)
    else:
        text = _text(format, raw, path, warnings)
        title, parts = text.title, passages(text)
    if not parts:
        raise UserError(f"{path} holds no text.")
    return Document(str(path.absolute()), name, kind, tuple(parts), title)


def _text(format: Format, raw: bytes, path: Path, warnings: list[str]) -> Text:
    if format == "pdf":
        return pdf_text(raw, path, warnings)
    if format == "docx":
        return word_text(raw, path)
    if format == "html":
        return html_text(raw, path, warnings)
    lines = decode_lines(raw, path, warnings)
    if suffix_of(path) == ".rst":
        return restructured_text(lines)
    return markdown_text(lines) if format == "markdown" else plain_text(lines)
