"""A text file's lines, whatever encoding and line ends it was saved with."""

import gzip
import re
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import chardet

from clew.agent.readers.limits import (
    MAX_FILE_BYTES,
    MAX_LINE_LENGTH,
    unpacked_limit,
    unpacks_too_far,
)
from clew.graph_store.errors import UserError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
LINE_END = re.compile(r"\r\n|\r|\n")
_GZIP = b"\x1f\x8b"
_START = 2**18
_BINARY = re.compile(r"[\x00-\x08]")


def read_lines(path: Path, warnings: list[str]) -> list[str]:
    """The lines without their ends. Line n of the file is at index n - 1."""
    return decode_lines(read_bytes(path), path, warnings)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """All of a file, unpacked if it is gzipped."""
    try:
        if path.stat().st_size > limit:
            raise UserError(f"{path} is over the limit of {limit // 2**20:,} MB.")
        raw = path.read_bytes()
    except FileNotFoundError:
        raise UserError(f"There is no file {path}.") from None
    except IsADirectoryError:
        raise UserError(f"{path} is a folder. Name the files in it.") from None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    return _unpacked(raw, path) if raw.startswith(_GZIP) else raw


def read_head(path: Path) -> bytes:
    """Enough of a file to tell its format by."""
    try:
        with path.open("rb") as file:
            packed = file.peek(2).startswith(_GZIP)
            return (gzip.GzipFile(fileobj=file) if packed else file).read(_START)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise _damaged(path) from None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error


def text_of(head: bytes) -> str | None:
    """None if it is not text."""
    text = head.decode(_encoding(head), "replace").lstrip("\ufeff")
    return None if len(_BINARY.findall(text)) + text.count("\ufffd") > len(text) / 200 else text


def suffix_of(path: Path) -> str:
    """In lower case, and under any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def stem_of(path: Path) -> str:
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def decode_lines(raw: bytes, path: Path, warnings: list[str]) -> list[str]:
    """As `read_lines`, for bytes that are at hand. `path` names them in messages."""
    return split_lines(decode(raw, path, warnings), path)


def decode(raw: bytes, path: Path, warnings: list[str]) -> str:
    encoding = _encoding(raw)
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError as error:
        line = len(LINE_END.split(raw[: error.start].decode(encoding, "replace")))
        raise malformed(
            path, line, "this is not text in any one encoding. Save it as UTF-8"
        ) from None
    if encoding == "cp1252" and not text.isascii():
        warnings.append(f"{path} is not UTF-8 and was read as Windows-1252.")
    return text.lstrip("\ufeff").removesuffix("\x1a")


def split_lines(text: str, path: Path) -> list[str]:
    _check_is_text(text, path)
    return LINE_END.split(text)


class Lines:
    """A text's lines, none over the limit, cut as they are wanted and as often."""

    def __init__(self, text: str, path: Path) -> None:
        _check_is_text(text, path)
        self._text, self._path = text, path

    def __iter__(self) -> Iterator[str]:
        text, at, count = self._text, 0, 0
        while True:
            end = LINE_END.search(text, at + _START)
            lines = LINE_END.split(text[at : end and _before(end)])
            if len(longest := max(lines, key=len)) > MAX_LINE_LENGTH:
                problem = f"the line is over {MAX_LINE_LENGTH:,} characters"
                raise malformed(self._path, count + lines.index(longest) + 1, problem)
            yield from lines
            if not end:
                return
            at, count = end.end(), count + len(lines)


def _before(end: re.Match[str]) -> int:
    """A search can begin between the two characters of a Windows line end."""
    return end.start() - (end.string[end.start() - 1 : end.start() + 1] == "\r\n")


def _check_is_text(text: str, path: Path) -> None:
    if found := _BINARY.search(text):
        raise malformed(path, len(LINE_END.split(text[: found.start()])), "this is not text")


def malformed(path: Path, line: int, problem: str) -> UserError:
    return UserError(f"{path}, line {line}: {problem}.")


def _encoding(raw: bytes) -> str:
    """Markup may be in any encoding that it declares."""
    declares = re.search(rb"<\?xml[^>]*encoding=|<meta[^>]*charset=", raw[:4096], re.IGNORECASE)
    found = chardet.detect(
        raw + b"\n" * 4,  # Or a last accent passes for the first byte of a longer character.
        max_bytes=len(raw) + 4,
        include_encodings=None if declares else _ENCODINGS,
        prefer_superset=bool(declares),
        compat_names=False,
    )
    return found["encoding"] or "utf-8"


def _unpacked(raw: bytes, path: Path) -> bytes:
    unpacked = BytesIO()
    try:
        with gzip.GzipFile(fileobj=BytesIO(raw)) as file:
            while chunk := file.read(2**22):
                unpacked.write(chunk)
                if unpacked.tell() > unpacked_limit(len(raw)):
                    raise unpacks_too_far(path, len(raw))
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise _damaged(path) from None
    return unpacked.getvalue()


def _damaged(path: Path) -> UserError:
    return UserError(f"{path} is a gzip file that is damaged or cut short.")
