"""From files to answers, and the preview that needs no server."""

from uuid import uuid4

import networkx as nx
import pytest

from clew.agent import Agent, UserError
from support.command_line import clew


@pytest.fixture
def folder(write, tmp_path):
    write("ports.csv", "portID;name\n1;Bergen\n2;Oban")
    write("boats.csv", "id;name;launched;portID\n1;Tern;15.03.2021;2\n2;Skua;02.01.2022;1")
    write("old.xlsx", b"PK\x03\x04 cut short")
    return tmp_path


@pytest.fixture
def agent(neo4j_server):
    settings = {"neo4j_uri": neo4j_server.uri, "neo4j_password": neo4j_server.password}
    with Agent(space=uuid4().hex, **settings) as agent:
        yield agent


def test_a_dry_run_shows_the_reading_and_starts_no_server(folder, write, clew_home):
    write("notes.md", "The Tern is a ketch.")
    ran = clew("load", "--dry-run", folder)
    assert (ran.status, "old.xlsx is damaged" in ran.err) == (2, True)
    assert "4 nodes, 2 relationships and 1 passage" in ran.out
    assert all(text in ran.out for text in ("boats.portID", "launched (date)", "semicolons"))
    found = clew("load", "--dry-run", "--json", folder / "boats.csv", folder / "ports.csv").json
    assert [key["type"] for key in found["foreign_keys"]] == ["HAS_PORT"]
    assert not (clew_home / "server").exists()


def test_a_folder_of_tables_is_loaded_and_asked(agent, folder):
    report = agent.load(folder, allow_shared=True)
    assert (report.nodes.added, len(report.foreign_keys), len(report.skipped)) == (4, 1, 1)
    assert [each.name for each in agent.ask("What is the port of Tern?").answers] == ["Oban"]
    assert not agent.load(folder).changed
    with pytest.raises(UserError, match="damaged"):
        agent.load(folder, replace=True)


def test_a_networkx_graph_and_an_edge_list_keep_parallel_relationships(agent, write):
    graph = nx.MultiDiGraph([("Tern", "Skua", {"type": "tows", "miles": n}) for n in (1, 2)])
    edges = write("e.csv", "source,type,target,miles\nAuk,tows,Tern,3\nAuk,tows,Tern,4")
    report = agent.load(graph, edges, allow_shared=True)
    assert (report.nodes.added, report.relationships.added) == (3, 4)
    assert not agent.load(graph, edges).changed


def test_what_is_no_graph_or_holds_none_is_refused(agent, write):
    with pytest.raises(UserError, match="not a dict"):
        agent.load({})
    with pytest.raises(UserError, match="nothing to replace"):
        agent.load(write("empty.nt", ""), replace=True)
