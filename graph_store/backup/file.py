"""The export file: gzipped JSON Lines, from a header to an end marker that counts the lines."""

import gzip
import json
import os
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any, NamedTuple

from clew.graph_store.errors import UserError, is_disk_full, no_room
from clew.graph_store.migrations import MIGRATIONS
from clew.graph_store.space import Source

VERSION = 1
MAX_LINE_BYTES = 2**28
_START = b'{"clew_export":'
_GZIP = b"\x1f\x8b"


@dataclass(frozen=True)
class Backup:
    """What an export holds."""

    path: str
    space: str
    """The name of the space that was exported."""
    source: Source
    """`attached` means that the graph itself is not in the file."""
    at: datetime
    counts: dict[str, int] = field(default_factory=dict)
    """Of nodes, relationships, links between documents' records, and records by label."""

    @property
    def warnings(self) -> tuple[str, ...]:
        if self.source != "attached":
            return ()
        return (
            f"The space {self.space!r} was attached, so the export holds Clew's records and not "
            "the graph. Restore it beside the same graph, and run `clew attach` if that has "
            "changed or moved.",
        )


class Line(NamedTuple):
    number: int
    size: int
    kind: str
    fields: list[Any]


def starts_an_export(file: IO[bytes]) -> bool:
    """Reads from the start, and leaves the file there."""
    try:
        return _unpacked(file).read(len(_START)) == _START
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False
    finally:
        file.seek(0)


def is_export(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return starts_an_export(file)
    except OSError:
        return False


class Writer:
    def __init__(self, file: gzip.GzipFile, backup: Backup) -> None:
        self._file, self.backup = file, backup

    def write(self, kind: str, rows: Iterable[list[Any]]) -> None:
        counts = self.backup.counts
        for row in rows:
            self.line([kind, *row])
            counted = _counted(kind, row)
            counts[counted] = counts.get(counted, 0) + 1

    def line(self, value: object) -> None:
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
        if len(text) >= MAX_LINE_BYTES:
            raise UserError(f"An export cannot hold a record of over {MAX_LINE_BYTES >> 20} MB.")
        self._file.write(text + b"\n")


@contextmanager
def writing(path: Path, space: str, source: Source, overwrite: bool) -> Iterator[Writer]:
    backup = Backup(str(path), space, source, datetime.now(UTC))
    header = {"clew_export": VERSION, "store_format": len(MIGRATIONS), "space": space}
    try:
        with _whole(path, overwrite) as raw, gzip.GzipFile("", "wb", 3, raw) as file:
            writer = Writer(file, backup)
            writer.line(header | {"source": source, "at": backup.at.isoformat()})
            yield writer
            writer.line(["end", backup.counts])
    except OSError as error:
        if is_disk_full(error):
            raise no_room(error, path) from error
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error


class Reader:
    """Each pass over the lines checks that the file is whole, and fills `backup.counts`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            header = json.loads(next(self._texts()))
            if header["clew_export"] > VERSION or header["store_format"] > len(MIGRATIONS):
                raise UserError(f"{path} was exported by a newer Clew. Upgrade Clew to restore it.")
            space, source = header["space"], header["source"]
            if not isinstance(space, str) or source not in ("empty", "loaded", "attached"):
                raise self.damaged(1)
            self.backup = Backup(str(path), space, source, datetime.fromisoformat(header["at"]))
        except (ValueError, LookupError, TypeError, RecursionError):
            raise self.damaged(1) from None

    def __iter__(self) -> Iterator[Line]:
        counts, stated, texts = Counter[str](), None, self._texts()
        next(texts)
        for number, text in enumerate(texts, 2):
            try:
                kind, *fields = json.loads(text)
                if stated is not None:
                    raise ValueError("a line after the end")
                if kind == "end":
                    [stated] = fields
                    continue
                counts[_counted(kind, fields)] += 1
            except (ValueError, LookupError, TypeError, RecursionError):
                raise self.damaged(number) from None
            yield Line(number, len(text), kind, fields)
        if stated != dict(counts) or counts["ClewSpace"] != 1:
            raise self.damaged()
        self.backup.counts.update(counts)

    def damaged(self, line: int | None = None) -> UserError:
        where = f" (line {line:,})" if line else ""
        return UserError(f"{self._path} is an export that is damaged or cut short{where}.")

    def _texts(self) -> Iterator[bytes]:
        try:
            with self._path.open("rb") as raw:
                file = _unpacked(raw)
                while text := file.readline(MAX_LINE_BYTES):
                    yield text
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise self.damaged() from None
        except OSError as error:
            raise UserError(f"Cannot read {self._path}: {error.strerror}.") from error


def _counted(kind: str, fields: list[Any]) -> str:
    return str(fields[0]) if kind == "record" else f"{kind}s"


def _unpacked(file: IO[bytes]) -> IO[bytes] | gzip.GzipFile:
    file.seek(0)
    is_packed = file.read(len(_GZIP)) == _GZIP
    file.seek(0)
    return gzip.GzipFile(fileobj=file, mode="rb") if is_packed else file


@contextmanager
def _whole(path: Path, overwrite: bool) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that takes its name once it is all on disk."""
    _check_free(path, overwrite)
    target = path.resolve()
    descriptor, name = tempfile.mkstemp(".part", ".clew-export-", target.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        _check_free(path, overwrite)
        Path(name).replace(target)
    finally:
        Path(name).unlink(missing_ok=True)


def _check_free(path: Path, overwrite: bool) -> None:
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is a folder, a pipe or a device. Name a file to export to.")
    if path.exists() and not overwrite:
        raise UserError(f"{path} exists. Choose another name, or add --overwrite.")
