"""GraphML, node-link JSON, NetworkX graphs and RDF."""

import gzip
import json
from datetime import date

import networkx as nx
import numpy as np
import pytest

from clew.agent.readers import read_graph
from clew.graph_store.errors import UserError
from clew.graph_store.loading.composition import compose

PREFIXES = """@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


def harbour():
    graph = nx.MultiDiGraph()
    graph.add_node("Zoë", type="Pilot", age=31, licensed=True)
    graph.add_node("Tern", type="Boat", length=8.5)
    graph.add_edge("Zoë", "Tern", relation="steers", since=1999)
    graph.add_edge("Zoë", "Tern", relation="owns")
    return graph


def edges_of(export):
    return [each.edge for each in export.edges]


@pytest.mark.parametrize(
    "save",
    [
        None,
        lambda graph: "\n".join(nx.generate_graphml(graph)).encode(),
        lambda graph: gzip.compress("\r\n".join(nx.generate_graphml(graph)).encode("utf-16")),
        lambda graph: json.dumps(nx.node_link_data(graph, edges="links")),
        lambda graph: json.dumps(nx.node_link_data(graph, edges="edges"), indent=2),
    ],
)
def test_a_networkx_graph_is_the_same_however_it_comes(write, save):
    [export] = read_graph([write("graph", save(harbour())) if save else harbour()]).exports
    assert export.nodes == {
        "Zoë": (("Pilot",), {"name": "Zoë", "age": 31, "licensed": True}),
        "Tern": (("Boat",), {"name": "Tern", "length": 8.5}),
    }
    assert edges_of(export) == [
        ("Zoë", "steers", "Tern", {"since": 1999}),
        ("Zoë", "owns", "Tern", {}),
    ]


def test_bare_nodes_get_names_and_inferred_labels():
    graph = nx.DiGraph()
    graph.add_edge(7, "Oban", label="lives_in", weight=np.float32(0.5), gap=float("nan"))
    graph.nodes[7].update(tags={"b", "a"}, extra={"k": 1})
    data = read_graph([graph])
    assert data.exports[0].nodes == {
        "7": (("Entity",), {"name": "7", "tags": ["a", "b"], "extra": '{"k": 1}'}),
        "Oban": (("Place",), {"name": "Oban"}),
    }
    assert edges_of(data.exports[0]) == [("7", "lives_in", "Oban", {"weight": 0.5})]
    assert "stored as JSON text" in data.warnings[0]


@pytest.mark.parametrize(
    "whole",
    [
        {"nodes": [{"name": "A"}, {"name": "B"}], "links": [{"source": 0, "target": 1}]},
        {
            "elements": {
                "nodes": [{"data": {"id": "A"}}, {"data": {"id": "B"}}],
                "edges": [{"data": {"source": "A", "target": "B"}}],
            }
        },
    ],
)
def test_d3_and_cytoscape(write, whole):
    [export] = read_graph([write("g.json", json.dumps(whole))]).exports
    assert edges_of(export) == [("A", "LINKED_TO", "B", {})]


def test_an_apoc_export_as_one_json_value(write):
    nodes = [{"type": "node", "id": n, "labels": ["A"]} for n in "12"]
    rels = [{"type": "relationship", "label": "R", "start": {"id": "1"}, "end": {"id": "2"}}]
    for whole in ([*nodes, *rels], {"nodes": nodes, "rels": rels}):
        [export] = read_graph([write("g.json", json.dumps(whole))]).exports
        assert (list(export.nodes), edges_of(export)) == (["1", "2"], [("1", "R", "2", {})])


def test_graphml_with_defaults_and_each_programs_labels(write):
    text = """<graphml xmlns:y="urn:y">
      <key id="n" for="node" attr.name="masts" attr.type="int"><default>1</default></key>
      <key id="g" for="node" yfiles.type="nodegraphics"/>
      <graph><node id="n0" labels=":Boat:Ketch"><data key="n">2</data>
        <data key="g"><y:Shape><y:NodeLabel>Tern</y:NodeLabel></y:Shape></data></node>
      <node id="n1" labels=":Boat"/><edge source="n0" target="n1" label="TOWS"/>
      </graph></graphml>"""
    [export] = read_graph([write("g.graphml", text)]).exports
    assert export.nodes == {
        "n0": (("Boat", "Ketch"), {"label": "Tern", "masts": 2}),
        "n1": (("Boat",), {"masts": 1}),
    }
    assert edges_of(export) == [("n0", "TOWS", "n1", {})]


def test_rdf_files_are_one_graph(write):
    facts = """:t a :Boat ; :P17 :o ; :length 8.5 ; :launched "2022-01-02"^^xsd:date ;
                  :flag "red", "blue" ; :engine [ :power 40 ] .
               :P17 rdfs:label "home port" ."""
    label = "<http://example.org/t> <http://www.w3.org/2000/01/rdf-schema#label>"
    names = f'{label} "Seeschwalbe"@de .\n{label} "Tern"@en .'
    paths = [write("facts.ttl", PREFIXES + facts), write("names.nt", names)]
    [export] = read_graph(paths).exports
    assert export.nodes["http://example.org/t"] == (
        ("Boat",),
        {
            **{"name": "Tern", "aliases": "Seeschwalbe", "uri": "http://example.org/t"},
            **{"length": 8.5, "launched": date(2022, 1, 2), "flag": ["red", "blue"]},
        },
    )
    assert {edge.type for edge in edges_of(export)} == {"home port", "engine"}
    assert len(export.nodes) == 3
    assert read_graph(paths).exports == [export]


def test_an_iri_is_the_same_node_in_every_file_and_a_relative_one_is_not(write):
    cards = [write(f"{n}/card.ttl", f"{PREFIXES} <#me> :age {n} .") for n in (30, 40)]
    assert len(compose(read_graph(cards)).graph.nodes) == 2
    texts = (':t a :Boat ; rdfs:label "Tern" .', ":t :length 8 .")
    paths = [write(f"{n}.ttl", PREFIXES + text) for n, text in enumerate(texts)]
    graph = compose(read_graph(paths)).graph
    assert list(graph.nodes.values()) == [
        (("Boat",), {"name": "Tern", "length": 8, "uri": "http://example.org/t"})
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "g.graphml",
            '<!DOCTYPE g [\n<!ENTITY a "x">]><graphml><node id="&a;"/></graphml>',
            "line 2: it defines an XML entity",
        ),
        ("g.graphml", "<graphml>\n<node id='a'>", "line 2: this is not well-formed XML"),
        ("g.graphml", "<graphml>" + "<graph>" * 5000, "not well-formed XML"),
        ("g.graphml", "<graphml>\n<edge source='a'/></graphml>", "line 2: the edge has no target"),
        ("g.graphml", "<graphml><hyperedge/></graphml>", "hyperedge"),
        ("g.graphml", "<graphml/>", "holds no nodes"),
        ("g.json", '{"nodes": [{"id": 1}, {"id": 1}], "links": []}', "two nodes have the id"),
        ("g.json", '{"nodes": [{"id": 1}], "links": [{"source": 1}]}', "link 1 needs"),
        ("g.json", '{\n"nodes": [,]}', "line 2: this is not JSON"),
        ("g.json", "[" * 100_000, "nested too deeply"),
        ("g.ttl", PREFIXES + ":a :b .", "line 4: this is not well-formed Turtle"),
        ("g.ttl", PREFIXES + ":a :b " + "[ :c " * 5000, "nested too deeply"),
        ("g.nt", '<urn:a> <urn:b> "\\ud800" .', "half of a character"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_the_cause(write, name, text, message):
    with pytest.raises(UserError, match=rf"{name}.*{message}"):
        read_graph([write(name, text)])


def test_a_dtd_is_not_read(write):
    dtd = write("defaults.dtd", "this would be an error")
    text = f'<!DOCTYPE graphml SYSTEM "{dtd}"><graphml><node id="a"/></graphml>'
    assert list(read_graph([write("g.graphml", text)]).exports[0].nodes) == ["a"]


def test_relative_iris_are_resolved(write):
    text = "@base <http://example.org/a//b/c> . <./x/../d> <p> <..> , <?q> ."
    assert set(read_graph([write("g.ttl", text)]).exports[0].nodes) == {
        f"http://example.org/a//{rest}" for rest in ("b/d", "", "b/c?q")
    }
