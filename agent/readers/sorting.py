"""Sorting the paths given to a load into graph files and documents."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from clew.agent.readers import sniffing
from clew.agent.readers.decoding import LINE_END, read_head, suffix_of, text_of
from clew.agent.readers.documents import read_document
from clew.agent.readers.documents.formats import FORMATS, RECORD_FIELD, holds_records
from clew.agent.readers.documents.transcripts import is_transcript
from clew.agent.readers.graphs import reading, take
from clew.agent.readers.nodelink import NetworkGraph
from clew.agent.readers.other_files import holds_secrets, what_it_is
from clew.agent.readers.tables.databases import PARQUET, SQLITE
from clew.graph_store.backup.file import is_export
from clew.graph_store.errors import UserError
from clew.graph_store.sources import Document, GraphFile, Skipped, has_left

_GRAPHS = (".csv", ".tsv", ".tab", ".psv", ".xlsx", ".xlsm", ".graphml", ".nt", ".ttl", ".parquet")
_IGNORED_FOLDER = re.compile(
    r"\..*|node_modules|bower_components|__pycache__|__MACOSX|site-packages|.*\.egg-info"
)
_BUILT = ("build", "dist", "target", "out", "vendor", "coverage")
_PROJECT_FILES = ("package.json", "pyproject.toml", "setup.py", "Cargo.toml", "pom.xml", "go.mod")
_IGNORED_FILE = re.compile(
    r"(\.|~\$).*|.*~|.*[.-]lock(\.json|\.yaml)?|go\.sum|thumbs\.db|desktop\.ini|.*\.min\.(js|css)"
    r"|id_(rsa|dsa|ecdsa|ed25519)(\.pub)?|.*\.(pem|key|crt|env|map|bak|tmp|swp|svg|eps|ps|ipynb"
    r"|png|jpe?g|gif|webp|ico|bmp|tiff?|heic|mp[34]|wav|mov|zip|tar|tar\.gz|tgz|jar|pyc|so|dll|exe)",
    re.IGNORECASE,
)
_KEPT_QUIET = re.compile(r"\.env.*|\.netrc|\.pgpass|id_[a-z0-9]+|.*\.(pem|key|env)", re.IGNORECASE)
_RECORDS = re.compile(r"\s*\[\s*\{")
_MAX_SETTINGS_BYTES = 100_000


@dataclass(frozen=True)
class Sorted:
    """All its paths are absolute."""

    graphs: list[Path | NetworkGraph] = field(default_factory=list)
    documents: list[tuple[Path, str]] = field(default_factory=list)
    """Each one's path, and its name."""
    roots: list[Path] = field(default_factory=list)
    """The folders that were given. A file found in one has a path under it."""
    skipped: list[Skipped] = field(default_factory=list)
    secrets: list[Path] = field(default_factory=list)

    @property
    def warnings(self) -> list[str]:
        names = ", ".join(map(str, self.secrets[:20])) + ", ..." * (len(self.secrets) > 20)
        said = f"Left out, as files of secrets: {names}. To load one anyway, give it by name."
        return [said] if self.secrets else []

    def take_graphs(self, warnings: list[str]) -> list[GraphFile]:
        files = []
        for source in self.graphs:
            try:
                files.append(take(source, warnings))
            except UserError as error:
                self.skipped.append(Skipped(str(source), str(error)))
        return files

    def read_documents(self, warnings: list[str]) -> Iterator[Document]:
        for path, name in self.documents:
            try:
                with reading(path):
                    document = read_document(path, name, warnings)
            except UserError as error:
                self.skipped.append(Skipped(str(path), str(error)))
            else:
                yield document

    def unread_graph(self) -> Skipped | None:
        """One that was skipped, and may have been meant for the graph."""
        for each in self.skipped:
            path = Path(each.path)
            if path in self.graphs or suffix_of(path) in _GRAPHS or has_left(each.path):
                return each
        return None

    def nothing_to_load(self) -> UserError:
        reasons = " ".join([*(each.reason for each in self.skipped[:10]), *self.warnings])
        folders = ", ".join(map(str, self.roots))
        return UserError(reasons or f"There is nothing to load in {folders}.")


def lone_export(paths: Sequence[str | Path | NetworkGraph]) -> Path | None:
    """The file to restore, if that is what this load is."""
    files = (Path(each) for each in paths if isinstance(each, str | os.PathLike))
    exports = [path for path in files if os.path.isfile(path) and is_export(path)]  # noqa: PTH113
    if exports and len(paths) > 1:
        raise _not_alone(exports[0])
    return exports[0] if exports else None


def _not_alone(path: Path) -> UserError:
    return UserError(f"{path} is an export of a whole space. To restore it, load it by itself.")


def sort_paths(paths: Iterable[str | Path | NetworkGraph]) -> Sorted:
    """Walk the folders, and tell each file's kind from its extension and its first lines."""
    found = Sorted()
    seen: set[Path] = set()
    for source in paths:
        if isinstance(source, NetworkGraph):
            found.graphs.append(source)
            continue
        if not isinstance(source, str | os.PathLike):
            raise UserError(
                f"Give paths or NetworkX graphs to load, not a {type(source).__name__}."
            )
        given = Path(source)
        if not os.path.exists(given):  # noqa: PTH110 (Path.exists raises for a name too long)
            found.skipped.append(Skipped(os.path.abspath(given), f"There is no file {given}."))  # noqa: PTH100
        elif given.is_dir():
            found.roots.append(root := given.resolve())
            for path in _walk(root, {root}, found.skipped):
                _place(found, seen, path, path.relative_to(root).as_posix(), named=False)
        elif given.is_file():
            _place(found, seen, given.parent.resolve() / given.name, given.name, named=True)
        else:
            # A pipe can be read only once, so there is no looking into it.
            found.graphs.append(given)
    found.secrets[:] = (path for path in found.secrets if path.resolve() not in seen)
    return found


def _place(found: Sorted, seen: set[Path], path: Path, name: str, *, named: bool) -> None:
    if (real := path.resolve()) in seen:
        return
    try:
        with reading(path):
            if (kind := _kind(path, named)) and re.search("[\ud800-\udfff]", str(path)):
                raise UserError(f"{str(path)!r} has a name that is not text. Rename it.")
    except UserError as error:
        found.skipped.append(Skipped(str(path), str(error)))
        seen.add(real)
        return
    if kind in ("graph", "document"):
        seen.add(real)
    if kind == "graph":
        found.graphs.append(path)
    elif kind == "document":
        found.documents.append((path, name))
    elif kind == "secrets":
        found.secrets.append(path)


def _walk(folder: Path, visited: set[Path], skipped: list[Skipped]) -> Iterator[Path]:
    try:
        # Links come last, so that a file is found under its own name.
        entries = sorted(folder.iterdir(), key=lambda path: (path.is_symlink(), path.name))
    except OSError as error:
        skipped.append(Skipped(str(folder), f"Cannot read {folder}: {error.strerror}."))
        return
    is_project = any(entry.name in _PROJECT_FILES for entry in entries)
    for entry in entries:
        if os.path.isfile(entry):  # noqa: PTH113 (Path.is_file raises where it may not look)
            yield entry
        elif os.path.isdir(entry) and not _is_ignored(entry, is_project):  # noqa: PTH112
            real = entry.resolve()
            if real not in visited and real not in folder.resolve().parents:
                visited.add(real)
                yield from _walk(entry, visited, skipped)


def _is_ignored(folder: Path, in_project: bool) -> bool:
    if _IGNORED_FOLDER.fullmatch(folder.name) or (in_project and folder.name in _BUILT):
        return True
    return any(os.path.lexists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta"))


def _kind(path: Path, named: bool) -> Literal["graph", "document", "secrets"] | None:
    """None is for a file in a folder that nobody would expect to be read."""
    if not named and _IGNORED_FILE.fullmatch(path.name):
        return "secrets" if _KEPT_QUIET.fullmatch(path.name) else None
    if is_export(path):
        raise _not_alone(path)
    suffix, start = suffix_of(path), text_of(head := read_head(path))
    if not named and holds_secrets(path, start):
        return "secrets"
    if head.startswith(SQLITE) or (head.startswith(PARQUET) and start is None):
        return "graph"
    if reason := what_it_is(path, head, start, named):
        raise UserError(reason)
    if start is not None and not start.strip():
        return None if not named else "document" if suffix in FORMATS else "graph"
    if suffix in _GRAPHS or sniffing.is_script(suffix, start or "", named):
        return "graph"
    if start is not None and (named or suffix not in FORMATS or FORMATS[suffix] == "records"):
        if sniffing.is_json(start) or suffix in (".json", ".jsonl", ".ndjson"):
            return _kind_of_json(path, start, named)
        if sniffing.is_rdf(start) or sniffing.is_graphml(start):
            return "graph"
        if is_transcript(LINE_END.split(start)):
            return "document"
        # A file of triples with a few bad lines is still one, and its errors are named by line.
        needed = 1 if suffix in FORMATS else 0.5 if named else 0.8
        if sniffing.share_of_triples(start) >= needed:
            return "graph"
        if suffix == ".txt" and sniffing.is_tabbed_table(start):
            return "graph"
    if start is not None or suffix in (*FORMATS, ".txt") or (named and head.startswith(b"%PDF-")):
        return "document"
    if named:
        raise UserError(
            f"{path} is binary data of a kind that Clew does not know. Save what it holds as text, "
            "CSV or PDF."
        )
    return None


def _kind_of_json(path: Path, start: str, named: bool) -> Literal["graph", "document"] | None:
    if sniffing.is_export(start):
        return "graph"
    if sniffing.is_questions(start):
        raise UserError(f"{path} holds questions. Give it to `clew teach` or `clew eval`.")
    in_lines = FORMATS.get(suffix_of(path)) == "records"
    if (sniffing.is_node_link(start) or sniffing.holds_exported(start)) and not in_lines:
        return "graph"
    if holds_records(start) or (in_lines and RECORD_FIELD.search(start)):
        return "document"
    if named or in_lines or _RECORDS.match(start):
        return "graph"
    return "document" if path.stat().st_size <= _MAX_SETTINGS_BYTES else None
