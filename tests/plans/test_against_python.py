"""Random plans on random graphs: Neo4j, four ways, against a plain Python evaluation.

`CLEW_TEST_PLANS` sets how many plans of each kind are tried.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from random import Random
from typing import Any

import pytest
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st

from clew.agent.workflow.decomposition import decompose
from clew.agent.workflow.scheduling import solve
from clew.cypher.compiler import dialects, to_cypher
from clew.cypher.describe import describe
from clew.cypher.plan import Match, Node, Plan
from clew.cypher.reader import read_cypher
from clew.cypher.text import identifier
from clew.graph_store.attaching import attach
from clew.graph_store.connection import Connection
from clew.graph_store.credentials import Credentials
from clew.graph_store.evidence import evidence
from clew.graph_store.profile import as_text
from clew.graph_store.running import Outcome, run, scalar
from clew.graph_store.space import Space
from clew.graph_store.store import Store
from support.plan_oracle import Edge, Oracle, Vertex
from support.plan_spaces import loaded
from support.random_plans import LABELS, TYPES, Planner, random_graph

PLANS = int(os.environ.get("CLEW_TEST_PLANS", "8"))
LONGEST_PATH = 3
KINDS = ("list", "exists", "measure", "each", "group", "table", "grouping", "union", "path", "flow")


@dataclass(frozen=True)
class World:
    space: Space
    vertices: list[Vertex]
    edges: list[Edge]
    nodes: dict[str, Node]


def world(space: Space, vertices: list[Vertex], edges: list[Edge]) -> World:
    nodes = run(space, Plan("list", Match(None))).nodes
    return World(space, vertices, edges, {node.name: node for node in nodes})


def create(database: Connection, vertices: Sequence[Vertex], edges: Sequence[Edge]) -> None:
    """Write the graph as its owner would, with a node to be excluded that touches all the rest."""
    database.write("MATCH (n) DETACH DELETE n")
    for vertex in vertices:
        labels = ":".join(map(identifier, vertex.labels))
        database.write(f"CREATE (:{labels} $p)", {"p": {**vertex.properties, "name": vertex.name}})
    for edge in edges:
        database.write(
            "MATCH (a {name: $a}), (b {name: $b}) "
            f"CREATE (a)-[:{identifier(edge.type)} $p]->(b)",
            {"a": edge.start.name, "b": edge.end.name, "p": edge.properties},
        )
    database.write(
        f"CREATE (s:Secret:{LABELS[0]} {{name: 'secret', size: 99}}) WITH s MATCH (n) "
        f"CREATE (s)-[:{TYPES[0]} {{weight: 99}}]->(n)-[:{TYPES[0]}]->(s)"
    )


@pytest.fixture(scope="module")
def worlds(neo4j_server: Credentials, second_server: Credentials) -> Iterator[list[World]]:
    """Two loaded graphs, and an attached one."""
    records, theirs = Connection(neo4j_server), Connection(second_server)
    store, graphs = Store(records, records), [random_graph(Random(seed)) for seed in range(3)]
    found = []
    for number, (vertices, edges) in enumerate(graphs[:2]):
        space = loaded(
            store,
            f"random_plans_{number}",
            {v.name: (v.labels, v.properties) for v in vertices},
            [(e.start.name, e.type, e.end.name, e.properties) for e in edges],
        )
        found.append(world(space, vertices, edges))
    create(theirs, *graphs[2])
    space = Store(theirs, records).space("random_plans_attached")
    attach(space, exclude_labels=["Secret"])
    found.append(world(space, *graphs[2]))
    yield found
    for each in found:
        store.drop(each.space.name)
    theirs.write("MATCH (n) DETACH DELETE n")
    records.close()
    theirs.close()


def bag(rows: Iterable[Sequence[Any]], width: int | None, lists: set[int]) -> Counter[Any]:
    """Without rows that say nothing, the figure of a rank, or repeats in a lone column. A list is
    its letters, since one that has been shown is text and in no order."""

    def cell(at: int, value: Any) -> Any:
        if value in (None, []):
            return None
        if at in lists:
            return "".join(
                sorted(re.sub(r"[^a-z1-9]", "", as_text(value).lower()).replace("t", ""))
            )
        value = value.name if isinstance(value, Vertex) else scalar(value)
        if isinstance(value, float):
            return round(value, 9)
        return as_text(value).replace("+00:00", "Z") if isinstance(value, date) else value

    found = [tuple(cell(*each) for each in enumerate(row[:width])) for row in rows]
    return Counter(row for row in (set(found) if width == 1 else found) if set(row) != {None})


def table(outcome: Outcome) -> Iterable[Sequence[Any]]:
    return outcome.rows or [(answer,) for answer in outcome.values or outcome.names]


@pytest.mark.parametrize("kind", KINDS)
def test_every_way_of_running_agrees_with_python(worlds: list[World], kind: str) -> None:
    share = 3 if kind in ("path", "flow", "exists", "union") else 1

    @settings(max_examples=PLANS // share, phases=[Phase.generate])
    @given(st.integers(0, 2**32))
    def check(seed: int) -> None:
        random = Random(f"{kind} {seed}")
        with pytest.MonkeyPatch.context() as patch:
            if random.random() < 0.3:  # compile as for a large graph
                patch.setattr(dialects, "SMALL_HUB", -1)
                patch.setattr(dialects, "SMALL_SCAN", -1)
            compare(random.choice(worlds), kind, random)

    check()


def compare(world: World, kind: str, random: Random) -> None:
    space, nodes = world.space, world.nodes
    wrong = {(e.start, e.type, e.end) for e in random.sample(world.edges, random.choice((0, 0, 4)))}
    without = [(nodes[start.name], type, nodes[end.name]) for start, type, end in wrong]
    edges = [edge for edge in world.edges if (edge.start, edge.type, edge.end) not in wrong]
    oracle = Oracle(world.vertices, edges, [x.name for x in space.catalog.labels if x.inferred])
    for _ in range(random.choice((1, 5, 5, 5))):  # most random plans match nothing
        plan = Planner(random, list(nodes.values()), random.randint(2, 5)).plan(kind)
        if oracle.members(plan.subject):
            break
    cypher = to_cypher(plan, space.catalog, without, max_path_length=LONGEST_PATH)
    note(f"{describe(plan)}\n{plan}\n{cypher}")
    runner = partial(run, space, without=without, max_path_length=LONGEST_PATH)
    outcome, pasted = runner(plan), space.domain.read(cypher)
    solution = solve(decompose(plan), runner)
    trails = evidence(
        space, plan, outcome, without=without, known=random.choice(({}, solution.known))
    )

    again = runner(read_cypher(cypher, space.catalog, without))

    assert not solution.problems
    assert solution.outcome == outcome
    facts = {(edge.start.name, edge.type, edge.end.name) for edge in edges}
    assert {(f.start.name, f.type, f.end.name) for t in trails for f in t.facts} <= facts
    if plan.goal is None:
        rows = oracle.table(plan)
        width = len(rows[0]) if rows else None
        lists = {at for row in rows for at, each in enumerate(row) if isinstance(each, list)}
        expected = bag(rows, width, lists)
        assert bag(table(outcome), width, lists) == expected
        assert bag((list(row.values()) for row in pasted), width, lists) == expected
        assert bag(table(again), width, lists).keys() == expected.keys()
        if plan.kind not in ("table", "union"):
            assert outcome.matched == len(oracle.members(plan.subject))
        assert [trail.answer for trail in trails] == list(outcome.names[:10])
        return
    assert [row["answer"] for row in pasted] == list(outcome.names)
    assert again.names == outcome.names
    assert (len(trails[0].facts) if trails else None) == oracle.distance(plan, LONGEST_PATH)
    if trails:
        assert outcome.names[0] in {vertex.name for vertex in oracle.members(plan.subject)}
        assert outcome.names[-1] in {vertex.name for vertex in oracle.members(plan.goal)}
