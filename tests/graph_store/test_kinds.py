"""Inferring kinds needs no server."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clew.graph_store.graph import Graph
from clew.graph_store.loading.triples import add_triples
from clew.graph_store.triples import Triples


def graph_of(*files):
    graph = Graph()
    for lines in files:
        add_triples(graph, Triples(tuple(line.split("|")) for line in lines), [])
    return graph


def labels_of(graph, name):
    return sorted(n.labels for n in graph.nodes.values() if n.properties["name"] == name)


def library(size=300):
    lines = []
    for i in range(size):
        lines += [
            f"Book {i}|illustrated_by|Hand {i % 200}",
            f"Book {i}|has_reviewers|Hand {150 + i % 140}",
            f"Book {i}|print_year|{1900 + i % 40}",
            f"Book {i}|has_racks|Rack {i % 12}",
        ]
    return lines


def test_slots_that_share_names_are_one_kind():
    graph = graph_of(library())
    sizes = Counter(node.labels for node in graph.nodes.values())
    assert sizes == {("Work",): 300, ("Person",): 290, ("PrintYear",): 40, ("Rack",): 12}
    assert graph.nodes["PrintYear:1901"].properties == {"name": "1901", "value": 1901}


@pytest.mark.parametrize(
    ("name", "other"), [("1912", "PrintYear"), ("Hand 7", "Person"), ("Rack 3", "Rack")]
)
def test_a_coincidence_is_two_nodes(name, other):
    graph = graph_of([*library(), f"{name}|illustrated_by|Hand 1", f"{name}|print_year|1901"])
    assert labels_of(graph, name) == [(other,), ("Work",)]


def test_coincidences_in_a_tiny_file():
    graph = graph_of(
        [
            "1984|print_year|1949",
            "Neuromancer|print_year|1984",
            "1984|authored_by|Orwell",
            "Neuromancer|authored_by|Gibson",
            "Orwell|authored_by|Taylor",
            "Orwell|print_year|2003",
        ]
    )
    assert labels_of(graph, "1984") == [("PrintYear",), ("Work",)]
    assert labels_of(graph, "Orwell") == [("Person",), ("Work",)]


def test_letter_case_is_part_of_identity():
    assert len(graph_of(["Ada|knows|ada", "ada|knows|ADA"]).nodes) == 3


def test_a_rare_link_in_a_chain_is_kept():
    lines = [f"P{i}|citizenship|Land {i % 30}" for i in range(300)]
    lines += [f"School {i}|part_of|Town {i % 50}" for i in range(200)]
    graph = graph_of([*lines, "Land 3|part_of|The Union"])
    assert len(labels_of(graph, "Land 3")) == 1


@given(st.lists(st.tuples(*map(st.sampled_from, ("abcdefgh", "pqr", "abcdefgh"))), min_size=1))
def test_small_graphs_keep_every_triple_and_every_chain(triples):
    lines = ["|".join(triple) for triple in triples]
    for graph in (graph_of(lines), graph_of(lines[::2], lines[1::2])):
        name = {key: node.properties["name"] for key, node in graph.nodes.items()}
        assert len(set(name.values())) == len(name)
        stored = [(name[start], type, name[end]) for start, type, end in graph.bare]
        assert sorted(stored) == sorted(set(triples))


def test_a_second_file_joins_the_right_namesake():
    first = [*library(), "1912|illustrated_by|Hand 1", "1912|print_year|1901"]
    graph = graph_of(first, ["1912|has_racks|Attic", "New|print_year|1912", "Hand 1|born_in|Oslo"])
    edges = set(graph.bare)
    assert edges >= {
        ("Work:1912", "has_racks", "Rack:Attic"),
        ("Work:New", "print_year", "PrintYear:1912"),
        ("Person:Hand 1", "born_in", "Place:Oslo"),
    }


@pytest.mark.parametrize(
    ("type", "subject", "object"),
    [
        ("has_colours", "Entity", "Colour"),
        ("HAS_CATEGORY", "Entity", "Category"),
        ("homePort", "Entity", "HomePort"),
        ("plays_instrument", "Entity", "Instrument"),
        ("capital_of", "Capital", "Entity"),
        ("sister_of", "Person", "Person"),
        ("painted_by", "Work", "Person"),
        ("lives_in", "Entity", "Place"),
        ("works_for", "Person", "Entity"),
        ("likes", "Entity", "Entity2"),
        ("owned_by", "Entity", "Entity2"),
        ("part_of", "Entity", "Entity2"),
        ("P31", "Entity", "Entity2"),
        ("→", "Entity", "Entity2"),
    ],
)
def test_labels_come_from_english(type, subject, object):
    graph = graph_of([f"a|{type}|b"])
    assert (labels_of(graph, "a"), labels_of(graph, "b")) == ([(subject,)], [(object,)])
