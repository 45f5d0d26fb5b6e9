"""Graphs of which only the schema is known, with their questions and Cypher.

A sketch has a node for each sample value and for each name that its queries use, which is enough
for the survey to make its catalog and its name index.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass, replace
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from clew.cypher.catalog import Catalog, PropertyInfo
from clew.cypher.describe.abbreviations import spelt_out
from clew.cypher.forms import meant
from clew.cypher.syntax import CypherError, parse
from clew.cypher.syntax.tree import Call, Element, Value, Variable
from clew.graph_store.graph import Edge, Graph, Vertex
from training.offline import Offline
from training.spider import lines

WRITTEN = Path(__file__).parent / "written"
TODAY = date(2025, 6, 15)
"""When the written questions were asked."""
Samples = dict[str, list[Any]]
_FILLERS = {"INTEGER": [3, 41, 570], "FLOAT": [0.5, 12.25, 340.0], "BOOLEAN": [True, False]}
_FILLERS |= {"DATE": [date(2020, 1, 2)], "DATE_TIME": [date(2020, 1, 2)], "LIST": [["a", "b"]]}
_FILLERS |= {"POINT": [{"srid": 4326, "x": 1.0, "y": 2.0}], "DURATION": [timedelta(hours=1)]}
_NODES = 1_000


@dataclass(frozen=True)
class Asked:
    text: str
    cypher: str | None
    """None where the graph cannot answer."""
    follows: bool = False


@dataclass
class Sketch:
    name: str
    nodes: dict[str, Samples] = field(default_factory=dict)
    relationships: list[tuple[str, str, str, str, Samples]] = field(default_factory=list)
    """Start, type, end, cardinality and samples."""
    questions: list[Asked] = field(default_factory=list)

    def surveyed(self) -> Offline:
        given, graph = _given(self), Graph()
        for label, samples in self.nodes.items():
            for number, row in enumerate(_rows(samples, given[label])):
                graph.nodes[f"{label}:{number}"] = Vertex((label,), row)
        for start, type, end, _, samples in self.relationships:
            for row in _rows(samples, given[type]):
                graph.edges[str(len(graph.edges))] = Edge(f"{start}:0", type, f"{end}:1", row)
        space = Offline(graph)
        space.catalog = self._sized(space.catalog)
        return space

    def _sized(self, catalog: Catalog) -> Catalog:
        """With the numbers of a real graph of this shape, in which names and codes are unique."""

        def sized(info: PropertyInfo, is_unique: bool) -> PropertyInfo:
            return replace(
                info, count=_NODES, distinct=_NODES if is_unique else min(info.distinct, _NODES - 1)
            )

        labels = [
            replace(
                label,
                count=_NODES,
                properties=tuple(
                    sized(
                        x,
                        x.identifies or (x.name,) in (label.name_properties, (label.key_property,)),
                    )
                    for x in label.properties
                ),
            )
            for label in catalog.labels
        ]
        shapes = {each[:3]: each[3] for each in self.relationships}
        patterns = []
        for each in catalog.patterns:
            shape = shapes[each.start, each.type, each.end]
            ends, starts = (_NODES if side == "1" else _NODES // 2 for side in shape[::2])
            mutual = each.mutual or shape == "sym"
            each = replace(each, properties=tuple(sized(x, False) for x in each.properties))
            patterns.append(
                replace(each, count=_NODES, starts=starts, ends=ends, parallel=False, mutual=mutual)
            )
        return Catalog(tuple(labels), tuple(patterns), _NODES * len(labels), _NODES * len(patterns))


def written(folder: Path = WRITTEN) -> Iterator[Sketch]:
    """`written/README.md` gives the format."""
    for path in sorted(folder.glob("*.txt")):
        sketch = Sketch(path.stem)
        for line in path.read_text(encoding="utf-8").splitlines():
            head, brace, rest = line.partition("{")
            text, _, cypher = line[2:].partition(" => ")
            match head.split():
                case ["NODE", label]:
                    sketch.nodes[label.strip("`")] = json.loads(brace + rest or "{}")
                case ["REL", *names, shape]:
                    start, type, end = (each.strip("`") for each in names)
                    sketch.relationships.append(
                        (start, type, end, shape, json.loads(brace + rest or "{}"))
                    )
                case ["Q" | "F" as kind, *_]:
                    sketch.questions.append(
                        Asked(text, None if cypher == "NONE" else cypher, kind == "F")
                    )
        yield sketch


def text2cypher(data: Path) -> Iterator[Sketch]:
    for folder in sorted((data / "text2cypher").iterdir()):
        schema = json.loads((folder / "schema.json").read_text(encoding="utf-8"))
        asked = [
            Asked(x["question"].strip(), x["cypher"]) for x in lines(folder / "questions.jsonl.gz")
        ]
        queries = " ".join(each.cypher or "" for each in asked)
        sketch = Sketch(folder.name, questions=asked)
        for label, properties in schema["node_props"].items():
            sketch.nodes[label] = _samples(properties, queries)
        for each in schema["relationships"]:
            samples = _samples(schema["rel_props"].get(each["type"], ()), queries)
            sketch.relationships.append((each["start"], each["type"], each["end"], "n-n", samples))
            sketch.nodes = {each["start"]: {}, each["end"]: {}} | sketch.nodes
        yield sketch


def _samples(properties: list[dict[str, Any]], queries: str) -> Samples:
    """Text that the queries always convert holds numbers."""
    found = {}
    for each in properties:
        name, type = each["property"], each.get("type") or each["datatype"]
        values = each.get("values") or []
        if type in ("INTEGER", "FLOAT"):
            values = [
                json.loads(x)
                for x in map(str, [*values, each.get("min"), each.get("max")])
                if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", x)
            ]
        elif type != "STRING":
            values = []
        elif not values and re.search(rf"to(Integer|Float)\(\w+\.{re.escape(name)}\)", queries):
            values = ["12", "340", "5"]
        found[name] = values or _FILLERS.get(type.split()[0].partition("<")[0], [])
    return found


def _rows(samples: Samples, given: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Samples, then the values that queries look for. A row is filled up with samples of what is a
    category, and with made-up text where each node has its own."""
    size = max([2, *map(len, samples.values())])
    rows: list[dict[str, Any]] = [{} for _ in range(size)]
    known = {(name, str(value)) for name, values in samples.items() for value in values}
    owns = ({name: value for name, value in row.items() if name in samples} for row in given)
    rows += [own for own in owns if not known.issuperset((k, str(v)) for k, v in own.items())]
    for name, values in samples.items():
        asked = [row[name] for row in rows if name in row]
        is_open = spelt_out(name).endswith(("name", "title")) or not {*map(str, asked)} <= {
            *map(str, values)
        }
        values = values or asked[:size] or [f"{name} {letter}" for letter in "ab"]
        is_date = meant(values[0], "date", "") or meant(values[0], "date", "dd/mm/yyyy")
        is_text = (
            isinstance(values[0], str) and not is_date and meant(values[0], "number", "") is None
        )
        seen = set()
        for number, row in enumerate(rows):
            if not isinstance(row.get(name), type(values[0])):
                row[name] = values[number % len(values)]
            if is_open and is_text and row[name] in seen:
                row[name] = (
                    row[name]
                    if _is_shared(name)
                    else f"zq{number}x{len(name)}"
                    if any(map(str.isdigit, values[0]))
                    else _junk(number)
                )
            seen.add(str(row[name]))
    return rows


def _is_shared(name: str) -> bool:
    return spelt_out(name).endswith(("first name", "last name", "surname", "forename", "given"))


def _junk(number: int) -> str:
    return "Zq" + "".join(chr(ord("a") + int(digit)) for digit in str(number))


def _given(sketch: Sketch) -> dict[str, list[dict[str, Any]]]:
    """For each label and type, the values that each variable of a query is said to have."""
    found: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for asked in sketch.questions:
        with suppress(CypherError):
            parts = list(_walk(parse(asked.cypher or "")))
            rows: dict[object, tuple[str, dict[str, Any]]] = {}
            for part in parts:
                match part:
                    case Element(variable, Value(str() as owner), properties):
                        row = {name: x.value for name, x in properties if isinstance(x, Value)}
                        rows.setdefault(variable or id(part), (owner, {}))[1].update(row)
            for part in parts:
                match part:
                    case Call(
                        "=" | "<>" | "in", (Call(".", (Variable(name), Value(key))), other)
                    ) if name in rows:
                        values = [x.value for x in _walk(other) if isinstance(x, Value)]
                        for value in values * (isinstance(other, Value) or part.name == "in"):
                            if key in rows[name][1]:
                                rows[len(rows)] = rows[name][0], {key: value}
                            rows[name][1].setdefault(key, value)
            for owner, row in rows.values():
                found[owner] += [row] * (row not in found[owner])
    return found


def _walk(part: object) -> Iterator[object]:
    if isinstance(part, tuple):
        for each in part:
            yield from _walk(each)
    elif is_dataclass(part):
        yield part
        yield from _walk(tuple(getattr(part, each.name) for each in fields(part)))
