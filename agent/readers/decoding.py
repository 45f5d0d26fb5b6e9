"""A text file's lines, whatever encoding and line ends it was saved with."""

import codecs
import re
from pathlib import Path

from clew.graph_store.errors import UserError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LINE_END = re.compile(r"\r\n|\r|\n")
_BINARY = re.compile(r"[\x00-\x08]")


def read_lines(path: Path, warnings: list[str]) -> list[str]:
    """The lines without their ends. Line n of the file is at index n - 1."""
    try:
        raw = path.read_bytes()
    except FileNotFoundError:
        raise UserError(f"There is no file {path}.") from None
    except IsADirectoryError:
        raise UserError(f"{path} is a folder. Name the files in it.") from None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    return decode_lines(raw, path, warnings)


def decode_lines(raw: bytes, path: Path, warnings: list[str]) -> list[str]:
    """As `read_lines`, for bytes that are at hand. `path` names them in messages."""
    encoding = _encoding(raw)
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError as error:
        line = len(_LINE_END.split(raw[: error.start].decode(encoding, "replace")))
        raise malformed(
            path, line, "this is not text in any one encoding. Save it as UTF-8"
        ) from None
    if found := _BINARY.search(text):
        raise malformed(path, len(_LINE_END.split(text[: found.start()])), "this is not text")
    if encoding == "cp1252":
        warnings.append(f"{path} is not UTF-8 and was read as Windows-1252.")
    return _LINE_END.split(text)


def malformed(path: Path, line: int, problem: str) -> UserError:
    return UserError(f"{path}, line {line}: {problem}.")


def _encoding(raw: bytes) -> str:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return encoding
    start = raw[:4096]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 20 + 4 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        raw.decode("utf-8")
    except UnicodeDecodeError:
        # Well-formed accents beside the bad bytes mean damaged UTF-8, not another encoding.
        text = raw.decode("utf-8", "replace")
        bad = text.count("\ufffd")
        good = len(text) - len(text.encode("ascii", "ignore")) - bad
        return "utf-8" if good >= bad else "cp1252"
    return "utf-8"
