"""How much Cypher reads into plans, and whether a plan gives on Neo4j what its query gives."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from benchmarks.attaching import attached, own_database
from benchmarks.bench import Bench, view_of
from benchmarks.report import at_least, log, percent, table, targets
from clew.agent.comparing import same_rows
from clew.cypher.catalog import Catalog
from clew.cypher.forms import EPOCHS, LAYOUT, meaning, meant
from clew.cypher.reader import CypherError, read_cypher
from clew.graph_store import running
from clew.graph_store.errors import ClewError
from clew.graph_store.profile import as_text, joined
from clew.graph_store.space import Space

if TYPE_CHECKING:
    from training.sketches import Sketch

READ = 0.80
GRAPHS = {
    "stackoverflow": "graph.jsonl.gz",
    "movies": "graph.jsonl",
    "northwind": "graph.jsonl",
}
VERDICTS = ("same rows", "both empty", "same but for ties", "differ", "not read", "query fails")
_NODES, _LINKS = 40, 2
_LIMIT = re.compile(r"(\bSKIP \d+\s+)?\bLIMIT \d+", re.IGNORECASE)


def run(bench: Bench) -> None:
    from training.sketches import text2cypher  # Only this benchmark needs the training group.

    sketches = list(text2cypher(bench.options.data))
    _coverage(sketches)
    found: dict[str, Counter[str]] = {}
    with own_database() as database, TemporaryDirectory() as folder:
        for name, path, queries in _graphs(bench, sketches, Path(folder)):
            log(f"Running {len(queries):,} queries and their plans on {name}")
            database.fill(path)
            with attached(bench, database, "local") as agent:
                space = view_of(agent).space
                found.setdefault(name, Counter()).update(verdict(space, x) for x in queries)
    rows = ((name, each.total(), *(each[x] for x in VERDICTS)) for name, each in found.items())
    table(("graph", "queries", *VERDICTS), rows)


def _coverage(sketches: Sequence[Sketch]) -> None:
    needs: Counter[str] = Counter()
    for sketch in sketches:
        log(f"Reading the queries of {sketch.name}")
        catalog = sketch.surveyed().catalog
        needs.update(_problem(each.cypher or "", catalog) for each in sketch.questions)
    total, read = needs.total(), needs.pop("")
    targets([at_least(f"text2cypher: reads into a plan, of {total:,}", read / total, READ)])
    rows = [(what, count, percent(count / total)) for what, count in needs.most_common(15)]
    rest = needs.total() - sum(count for _, count, _ in rows)
    table(
        ("what stops the rest", "queries", "share"), [*rows, ("other", rest, percent(rest / total))]
    )


def _problem(cypher: str, catalog: Catalog) -> str:
    """Without the names in it. Empty if there is none."""
    try:
        read_cypher(cypher, catalog)
    except CypherError as error:
        return re.sub(
            r"^.* has no (property|label|relationship type) .*", r"no such \1", str(error)
        )
    return ""


def _graphs(
    bench: Bench, sketches: Sequence[Sketch], folder: Path
) -> Iterator[tuple[str, Path, list[str]]]:
    for name, file in GRAPHS.items():
        lines = (bench.options.data / name / "questions.jsonl").read_text(encoding="utf-8")
        queries = [json.loads(line).get("cypher") for line in lines.splitlines()]
        yield name, bench.options.data / name / file, [*filter(None, queries)]
    for sketch in sketches:
        random, path = Random(f"{bench.options.seed} {sketch.name}"), folder / "graph.jsonl"
        queries = sorted({each.cypher for each in sketch.questions if each.cypher})
        queries = random.sample(queries, min(len(queries), bench.options.queries))
        path.write_text("\n".join(made_up(sketch, queries, random)), encoding="utf-8")
        yield "text2cypher, on made-up graphs", path, queries


def made_up(sketch: Sketch, queries: Sequence[str], random: Random) -> Iterator[str]:
    """An export of a graph with the sketch's schema, the values asked for, and random links."""
    asked = [each for each in sketch.questions if each.cypher in queries]
    graph = replace(sketch, questions=asked).surveyed().graph
    ids: dict[str, list[str]] = {label: [] for label in sketch.nodes}
    for id, node in graph.nodes.items():
        ids[node.labels[0]].append(id)
        yield _line(type="node", id=id, labels=node.labels, properties=node.properties)
    for start, type, end, _, _ in sketch.relationships:
        held = [each.properties for each in graph.edges.values() if each.type == type]
        for _ in range(_LINKS * min(_NODES, max(len(ids[start]), len(ids[end])))):
            ends = {
                "start": {"id": random.choice(ids[start])},
                "end": {"id": random.choice(ids[end])},
            }
            yield _line(type="relationship", label=type, properties=random.choice(held), **ends)


def _line(**fields: object) -> str:
    return json.dumps(fields, default=str)


def verdict(space: Space, cypher: str) -> str:
    """Which of several equal rows or paths a query keeps is open, and Neo4j ranks a missing value
    first. So a query that differs is tried without its LIMIT, and a path by its ends and length."""
    try:
        wanted = space.domain.read_guarded(cypher)
    except ClewError:
        return "query fails"
    try:
        outcome = running.run(space, plan := read_cypher(cypher, space.catalog))
    except CypherError:
        return "not read"
    except ClewError:
        return "differ"
    columns = [[_cell(x, space.catalog) for x in each] for each in _columns(wanted)]
    rows = [row for row in zip(*(x for x in columns if ... not in x), strict=True) if any(row)]
    found = [[*map(_text, row)] for row in outcome.rows or zip(outcome.names)]
    if outcome.empty == (not any(map(any, columns))) and (not rows or same_rows(found, rows)):
        return "both empty" if outcome.empty else "same rows"
    is_as_short = plan.goal and len(found) == len(rows) > 0
    if is_as_short and same_rows([found[0], found[-1]], [rows[0], rows[-1]]):
        return "same but for ties"
    if _LIMIT.search(cypher) and verdict(space, _LIMIT.sub("", cypher)) == "same rows":
        return "same but for ties"
    return "differ"


def _columns(rows: Sequence[dict[str, Any]]) -> Iterator[list[Any]]:
    """A map gives a column for each key."""
    for name in rows[0] if rows else ():
        column = [row[name] for row in rows]
        if all(isinstance(each, dict) and "properties" not in each for each in column):
            yield from _columns(column)
        else:
            yield column


def _cell(value: Any, catalog: Catalog) -> Any:
    """A node is its name. What has no name, as a relationship has not, is `...`."""
    if isinstance(value, list):
        items = [_cell(each, catalog) for each in value]
        return ... if ... in items else _text(", ".join(items))
    if not isinstance(value, dict):
        return _text(_as_shown(value, catalog))
    names = (catalog.label(label).name_properties for label in value.get("labels", ()))
    return _text(joined(value["properties"], next(names, ()))) or ... if "labels" in value else ...


def _as_shown(value: Any, catalog: Catalog) -> Any:
    """A plan shows a date as ISO text, though it is stored as an epoch or with the day first."""
    for kind, form in sorted(catalog.forms):
        is_epoch = form in EPOCHS and type(value) is int and 1e9 < value / EPOCHS[form] < 2e9
        is_reordered = LAYOUT.fullmatch(form) and not meaning("x", kind, form).stored
        if (is_epoch or is_reordered) and (day := meant(value, kind, form)):
            return running.scalar(day)
    return value


def _text(value: object) -> str:
    """A list is a set, and yes is true."""
    text = "" if value is None else as_text(value)
    return ", ".join(sorted({*{"yes": "true", "no": "false"}.get(text, text).split(", ")}))
