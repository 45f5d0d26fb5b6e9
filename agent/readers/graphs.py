"""A graph file, taken in as what it holds; and the files of a space, read together."""

import json
import os
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clew.agent.readers import sniffing
from clew.agent.readers.apoc import json_lines, parse_json, read_export
from clew.agent.readers.attributed import Attributed, as_export
from clew.agent.readers.building import blamed
from clew.agent.readers.decoding import Lines, decode, read_bytes, split_lines, stem_of, suffix_of
from clew.agent.readers.graphml import read_graphml
from clew.agent.readers.nodelink import NetworkGraph, from_networkx, from_node_link
from clew.agent.readers.scripts.reading import ScriptReader, turn_of
from clew.agent.readers.tables import databases
from clew.agent.readers.tables.reading import TableReader
from clew.agent.readers.tables.workbook import saved_sheets
from clew.graph_store.errors import ClewError, UserError
from clew.graph_store.graph import Edge, Export, ExportedEdge, FileReading, Graph, GraphData, Vertex
from clew.graph_store.sources import Form, GraphFile

if TYPE_CHECKING:
    from clew.agent.readers.rdf import RdfReader

_START = 2**18
_OFFICE = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = (".json", ".jsonl", ".ndjson")


@contextmanager
def reading(path: object) -> Iterator[None]:
    """However a reader fails on one file, that costs the load no other."""
    try:
        yield
    except (ClewError, MemoryError):
        raise
    except Exception as error:
        problem = f"{type(error).__name__}: {str(error)[:200]}"
        raise UserError(f"{path} could not be read ({problem}).") from error


def take(source: Path | NetworkGraph, warnings: list[str]) -> GraphFile:
    """What has no file of its own, as a pipe has not, is known by its content."""
    if isinstance(source, NetworkGraph):
        name = Path(f"networkx.{type(source).__name__}")
        with blamed(name):
            export = _attributed(from_networkx(source), name, warnings)
            text = json.dumps([export.nodes, export.edges], default=lambda day: {"": str(day)})
        file = GraphFile.of(str(name), "graph", text)
    else:
        with reading(source):
            file = GraphFile.of(str(source), *_content(source, warnings))
        if os.path.isfile(source):  # noqa: PTH113
            return file
    return replace(file, path=f"{file.digest[:8]}/{Path(file.path).name}")


def _content(path: Path, warnings: list[str]) -> tuple[Form, str]:
    raw, suffix = read_bytes(path), suffix_of(path)
    if raw.startswith(_OFFICE):
        return "workbook", saved_sheets(raw, path, warnings)
    if raw.startswith(databases.SQLITE):
        return "tables", databases.sqlite_tables(raw, path, warnings)
    if suffix == ".parquet" or raw[:4] == raw[-4:] == databases.PARQUET:
        return "tables", databases.parquet_tables(raw, path, warnings)
    text = decode(raw, path, warnings)
    start = text[:_START]
    if not start.strip() and not text.strip() and suffix not in (".nt", ".ttl"):
        raise UserError(f"{path} is empty.")
    if (suffix in _JSON or sniffing.is_json(start)) and not sniffing.is_graph_json(start):
        lines = split_lines(text, path)
        whole = [item for _, item in json_lines(path, lines)] if _is_lines(lines) else None
        whole = parse_json("\n".join(lines), path) if whole is None else whole
        if lists := _record_lists(whole, stem_of(path)):
            return "tables", databases.record_tables(lists, path, warnings)
    return "text", text


def _record_lists(whole: Any, name: str) -> dict[str, list[Any]]:
    """A list of records, or an object that holds such lists, as an API's reply does."""
    if isinstance(whole, list):
        return {name: whole} if not whole or isinstance(whole[0], dict) else {}
    held = whole.items() if isinstance(whole, dict) and "nodes" not in whole else ()
    lists = {key: x for key, x in held if isinstance(x, list) and x and isinstance(x[0], dict)}
    vague = lists.keys() <= {"data", "items", "records", "results", "rows", "value"}
    return {name: lists.popitem()[1]} if vague and len(lists) == 1 else lists


def read_files(
    files: Sequence[GraphFile], earlier: Graph | None = None
) -> tuple[GraphData, dict[str, UserError]]:
    """With why each file that could not be read was not. If there are any, the data is not whole.

    `earlier` is the part of the space that is in no file.
    """
    reader, failures = _Reader(files), {}
    scripts = sorted(filter(_is_script, files), key=turn_of)
    for file in reader.tables.in_order([x for x in files if x not in scripts]) + scripts:
        try:
            with reading(file.path):
                reader.add(file)
        except UserError as error:
            failures[file.path] = error
    return reader.data if failures else reader.finish(earlier or Graph()), failures


def _is_script(file: GraphFile) -> bool:
    suffix = suffix_of(Path(file.path))
    start = zlib.decompressobj().decompress(file.packed, _START).decode(errors="ignore")
    return file.form == "text" and sniffing.is_script(suffix, start)


class _Reader:
    def __init__(self, files: Sequence[GraphFile]) -> None:
        self.data = GraphData(files_by_path={file.path: file for file in files})
        self._rdf: RdfReader | None = None
        self._stems = Counter(stem_of(Path(file.path)) for file in files)
        self._scripts = ScriptReader(self.data)
        self.tables = TableReader(self.data, files)

    def add(self, file: GraphFile) -> None:
        path, text, warnings = Path(file.path), file.text, self.data.warnings
        start, suffix = text[:_START], suffix_of(path)
        if file.form == "graph":
            self._add_export(_saved_graph(file.path, text), file, "NetworkX graph")
        elif file.form != "text":
            self.tables.add_saved(file)
        elif sniffing.is_script(suffix, start):
            self._scripts.add(path, text)
        elif suffix in (".nt", ".ttl") or sniffing.is_rdf(start):
            self._add_rdf(path, text)
        elif sniffing.is_graphml(start) or (suffix == ".graphml" and start.lstrip()[:1] == "<"):
            self._add_export(_attributed(read_graphml(text, path), path, warnings), file, "GraphML")
        elif suffix in _JSON or sniffing.is_json(start):
            self._add_json(file, split_lines(text, path))
        elif suffix in (".graphml", ".xlsx", ".xlsm") and sniffing.share_of_triples(start) < 1:
            raise UserError(f"{path} is damaged, or is not a {suffix} file.")
        else:
            self.tables.add_text(path, Lines(text, path))

    def finish(self, earlier: Graph) -> GraphData:
        self.tables.finish(earlier)
        self._scripts.finish()
        if self._rdf:
            self.data.exports.append(self._rdf.finish(self.data.warnings))
        return self.data

    def _add_rdf(self, path: Path, text: str) -> None:
        from clew.agent.readers.rdf import RdfReader

        self._rdf = self._rdf or RdfReader()
        # A relative IRI such as <#me> is this file's own, even if another has its name.
        name = stem_of(path) if self._stems[stem_of(path)] == 1 else path.as_posix()
        count = self._rdf.add(path, text, name.replace("/", "-").lstrip("-"))
        self.data.files.append(FileReading(str(path), "RDF triples", count))
        if not count:
            self.data.warnings.append(f"{path} holds no triples.")

    def _add_json(self, file: GraphFile, lines: list[str]) -> None:
        path, warnings = Path(file.path), self.data.warnings
        if _is_lines(lines):
            items: Iterable[tuple[int, object]] = json_lines(path, lines)
        else:
            whole = parse_json("\n".join(lines), path)
            if isinstance(whole, dict) and "rels" in whole:
                whole = [x for part in whole.values() if isinstance(part, list) for x in part]
            elif isinstance(whole, dict) and whole.get("type") in ("node", "relationship"):
                whole = [whole]
            if not isinstance(whole, list):
                with blamed(path):
                    export = _attributed(from_node_link(whole), path, warnings)
                self._add_export(export, file, "node-link JSON")
                return
            items = ((0, each) for each in whole)
        self._add_export(read_export(path, items, warnings), file, "APOC export")

    def _add_export(self, export: Export, file: GraphFile, format: str) -> None:
        self.data.exports.append(replace(export, file=file.path))
        size = len(export.nodes) + len(export.edges)
        self.data.files.append(FileReading(export.path, format, size))


def _attributed(graph: Attributed, path: Path, warnings: list[str]) -> Export:
    if not graph.nodes and not graph.links:
        raise UserError(f"{path} holds no nodes.")
    return as_export(graph, path, warnings)


def _saved_graph(path: str, text: str) -> Export:
    def with_days(found: dict[str, Any]) -> object:
        return date.fromisoformat(found[""]) if type(found.get("")) is str else found

    nodes, edges = json.loads(text, object_hook=with_days)
    return Export(
        path,
        {id: Vertex(tuple(labels), properties) for id, (labels, properties) in nodes.items()},
        [ExportedEdge(id, Edge(*edge), line) for id, edge, line in edges],
    )


def _is_lines(lines: list[str]) -> bool:
    """Whether the file has a JSON value on each line, and is not one value."""
    first, *rest = (line.strip() for line in lines if line.strip())
    if sniffing.is_export(first):
        return True
    is_one = first.startswith("[") or first[-1] in "{[," or sniffing.is_node_link(first)
    return not is_one and (bool(rest) or "[" not in first)
