"""Telling each graph file's format from its content, and reading them all into one."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from clew.agent.readers import sniffing
from clew.agent.readers.apoc import json_lines, parse_json, read_export
from clew.agent.readers.attributed import Attributed, as_export
from clew.agent.readers.building import blamed
from clew.agent.readers.decoding import (
    Lines,
    decode,
    encoding_of,
    read_bytes,
    split_lines,
    suffix_of,
)
from clew.agent.readers.graphml import read_graphml
from clew.agent.readers.nodelink import NetworkGraph, from_networkx, from_node_link
from clew.agent.readers.tables.reading import TableReader
from clew.graph_store.errors import UserError
from clew.graph_store.graph import Export, FileReading, GraphData

if TYPE_CHECKING:
    from clew.agent.readers.rdf import RdfReader

Excuse = Callable[[Path, UserError], bool]
"""Whether a file that cannot be read may be left out."""

_START = 2**18
_OFFICE = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_all(given: Sequence[str | Path | NetworkGraph], excuse: Excuse | None) -> GraphData:
    paths = [Path(each) for each in given if not isinstance(each, NetworkGraph)]
    reader = _Reader(paths)
    for path in reader.tables.in_order(paths):
        try:
            reader.add_file(path)
        except UserError as error:
            if not (excuse and excuse(path, error)):
                raise
    for graph in given:
        if isinstance(graph, NetworkGraph):
            with blamed(name := Path(f"networkx.{type(graph).__name__}")):
                reader.add_attributed(from_networkx(graph), name, "NetworkX graph")
    return reader.finish()


class _Reader:
    def __init__(self, paths: list[Path]) -> None:
        self._data = GraphData()
        self._rdf: RdfReader | None = None
        self.tables = TableReader(self._data, paths)

    def add_file(self, path: Path) -> None:
        raw, suffix, warnings = read_bytes(path), suffix_of(path), self._data.warnings
        start = raw[:_START].decode(encoding_of(raw[:_START]), "replace").lstrip("\ufeff")
        if raw.startswith(_OFFICE):
            self.tables.add_workbook(path, raw)
        elif suffix in (".nt", ".ttl") or sniffing.is_rdf(start):
            self._add_rdf(path, decode(raw, path, warnings))
        elif sniffing.is_graphml(start) or (suffix == ".graphml" and start.lstrip()[:1] == "<"):
            self.add_attributed(read_graphml(raw, path, warnings), path, "GraphML")
        elif not (text := decode(raw, path, warnings)) or text.isspace():
            raise UserError(f"{path} is empty.")
        elif suffix in (".json", ".jsonl", ".ndjson") or sniffing.is_json(start):
            self._add_json(path, text)
        elif suffix in (".graphml", ".xlsx", ".xlsm") and sniffing.share_of_triples(start) < 1:
            raise UserError(f"{path} is damaged, or is not a {suffix} file.")
        else:
            del raw
            self.tables.add_text(path, Lines(text, path))

    def add_attributed(self, graph: Attributed, path: Path, format: str) -> None:
        if not graph.nodes and not graph.links:
            raise UserError(f"{path} holds no nodes.")
        self._add_export(as_export(graph, path, self._data.warnings), format)

    def finish(self) -> GraphData:
        self.tables.finish()
        if self._rdf:
            self._data.exports.append(self._rdf.finish(self._data.warnings))
        return self._data

    def _add_rdf(self, path: Path, text: str) -> None:
        from clew.agent.readers.rdf import RdfReader

        self._rdf = self._rdf or RdfReader()
        count = self._rdf.add(path, text)
        self._data.files.append(FileReading(str(path), "RDF triples", count))
        if not count:
            self._data.warnings.append(f"{path} holds no triples.")

    def _add_json(self, path: Path, text: str) -> None:
        lines = split_lines(text, path)
        if _is_one_value(lines):
            whole = parse_json("\n".join(lines), path)
            if isinstance(whole, dict) and "rels" in whole:
                whole = [x for part in whole.values() if isinstance(part, list) for x in part]
            elif isinstance(whole, dict) and whole.get("type") in ("node", "relationship"):
                whole = [whole]
            if not isinstance(whole, list):
                with blamed(path):
                    self.add_attributed(from_node_link(whole), path, "node-link JSON")
                return
            items: Iterable[tuple[int, object]] = ((0, each) for each in whole)
        else:
            items = json_lines(path, lines)
        self._add_export(read_export(path, items, self._data.warnings), "APOC export")

    def _add_export(self, export: Export, format: str) -> None:
        self._data.exports.append(export)
        self._data.files.append(
            FileReading(export.path, format, len(export.nodes) + len(export.edges))
        )


def _is_one_value(lines: list[str]) -> bool:
    """Whether the file is one JSON value, and not one on each line."""
    first = next(line.strip() for line in lines if line.strip())
    if sniffing.is_export(first):
        return False
    return first.startswith("[") or first[-1] in "{[," or sniffing.is_node_link(first)
