import random
from itertools import combinations

import pytest

from clew.graph_store.connection import counting
from clew.graph_store.errors import UserError
from clew.graph_store.graph import Edge, Export, ExportedEdge, Graph, GraphData, Vertex
from clew.graph_store.loading import load
from clew.graph_store.survey.clustering import find_communities
from clew.graph_store.survey.wiring import Wiring


def graph_of(names, pairs):
    edges = {str(i): Edge(a, "KNOWS", b, {}) for i, (a, b) in enumerate(pairs)}
    return Graph({name: Vertex(("Cat",), {"name": name}) for name in names}, edges)


def test_cliques_are_communities(space):
    cliques = [[f"{letter}{i}" for i in range(5)] for letter in "abc"]
    pairs = [pair for clique in cliques for pair in combinations(clique, 2)]
    pairs += [("a0", "b0"), ("b1", "a1"), ("a0", "c0")]
    graph = graph_of([*(name for clique in cliques for name in clique), "hermit"], pairs)
    edges = [ExportedEdge(id, edge, 1) for id, edge in graph.edges.items()]
    load(space, GraphData(exports=[Export("x", graph.nodes, edges)]), allow_shared=True)

    communities = space.communities
    leaf = communities.of([*graph.nodes, "absent"])
    assert leaf.keys() == graph.nodes.keys()
    assert [each.size for each in communities.list()] == [5, 5, 5, 1]
    assert (len(communities.list(limit=2)), communities.list(level=1)) == (2, [])
    shown = communities.show(leaf["a3"])
    assert (shown.edges, shown.mean_degree, shown.key_entities[0]) == (10, 4.6, "a0")
    assert shown.sample == tuple(cliques[0])
    assert [(x.community, x.weight) for x in shown.links] == [(leaf["b0"], 2), (leaf["c0"], 1)]
    assert space.names.exact(["a3"])[0].community == shown.id
    with pytest.raises(UserError, match="no community 99"):
        communities.show(99)

    with counting() as tally:
        nearby = communities.around(["a3", "hermit"], ["B0"], 1)
    assert tally.queries == 1
    assert [(x.id, x.anchors, x.share, x.words) for x in nearby] == [
        (leaf["hermit"], ("hermit",), 1.0, ()),
        (leaf["a3"], ("a3",), 10 / 13, ()),
        (leaf["b0"], (), 2 / 13, ("b0",)),
    ]


def test_the_hierarchy_is_whole_and_repeatable():
    chance = random.Random(0)
    names = [str(i) for i in range(400)]
    pairs = [(chance.choice(names), chance.choice(names)) for _ in range(600)]

    def cluster(names, pairs):
        graph = graph_of(names, pairs)
        return find_communities(graph, Wiring.of(graph), {x: x for x in names}, 10)

    records, leaves = cluster(names, pairs)
    assert (records, leaves) == cluster(names[::-1], pairs[::-1])
    assert leaves.keys() == set(names)
    assert max(record["level"] for record in records) > 0
    for record in records:
        children = [records[id] for id in record["children"]]
        assert all(child["parent"] == record["id"] for child in children)
        members = sum(x["size"] for x in children) or [*leaves.values()].count(record["id"])
        assert members == record["size"]
    for cut in ([x for x in records if x["level"] == 0], [x for x in records if not x["children"]]):
        assert sum(2 * x["edges"] + sum(x["weights"]) for x in cut) == 2 * len(pairs)
