"""A space is a function of the sources that it holds."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clew.agent import UserError
from clew.agent.readers import read_graph
from clew.graph_store.graph import Export, GraphData, Vertex
from clew.graph_store.loading import load
from support.command_line import clew, json_lines, point_at
from support.contents import graph_of, leftovers, records_of
from support.potteries import names

PORTS = "id,name\n1,Bergen\n2,Oban\n"
BOATS = "id,name,flag,port_id\n1,Tern,red,1\n2,Skua,blue,1\n3,Auk,red,2\n"


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


def node(id, label, name):
    return {"type": "node", "id": id, "labels": [label], "properties": {"name": name}}


def edge(start, type, end):
    return {"type": "relationship", "label": type, "start": {"id": start}, "end": {"id": end}}


def links(agent):
    query = f"MATCH (a:{agent.catalog().marker})-[r]->(b) RETURN a.name, type(r), b.name"
    return sorted(" ".join(row.values()) for row in agent.cypher(query))


def keys(agent):
    query = f"MATCH (n:{agent.catalog().marker}) RETURN n.name + coalesce(n.flag, ''), n.clew_key"
    return dict(row.values() for row in agent.cypher(query))


def table(heading, *cells, key=0):
    rows = st.lists(st.tuples(*cells), min_size=1, max_size=4, unique_by=lambda row: row[key])
    return rows.map(lambda found: "\n".join([heading, *(",".join(map(str, x)) for x in found)]))


ID, NAME = st.integers(1, 4), st.sampled_from(["Tern", "Skua", "Auk", "Oban", "Hull"])
FEE = st.sampled_from(["", "1", "1.5", "2 kg", "yes"])
TRIPLES = st.lists(st.tuples(NAME, st.sampled_from(["tows", "home_port"]), NAME), min_size=1)
FILES = {
    **dict.fromkeys(("a/ports.csv", "b/ports.csv"), table("id,name", ID, NAME)),
    **dict.fromkeys(
        ("a/boats.csv", "b/boats.csv"), table("id,name,fee,port_id", ID, NAME, FEE, ID)
    ),
    "a/calls.csv": table("boat_id,port_id,days,crew", ID, ID, ID, ID),
    "a/sails_to.csv": table("source,target", NAME, NAME),
    **dict.fromkeys(("x.tsv", "y.tsv"), TRIPLES.map(lambda x: "\n".join(map("\t".join, x[:4])))),
    **dict.fromkeys(
        ("x.jsonl", "y.jsonl"),
        st.tuples(NAME, NAME).map(
            lambda x: json_lines(node(0, "Boat", x[0]), node(1, "Boat", x[1]), edge(0, "TOWS", 1))
        ),
    ),
}
STEP = st.sampled_from(list(FILES)).flatmap(
    lambda name: st.tuples(
        st.just(name),
        st.sampled_from(["load"] * 5 + ["again", "remove", "remove", "replace"]),
        FILES[name],
    )
)


def test_any_history_leaves_what_a_fresh_load_of_the_survivors_gives(new_agent, write):
    agent, fresh, held = new_agent(), new_agent(), {}

    @settings(max_examples=4)
    @given(st.lists(STEP, min_size=4, max_size=6))
    def check(steps):
        for name, action, text in steps:
            if action == "remove" and name in held:
                agent.remove_source(str(held.pop(name)))
            elif action == "again" and name in held:
                assert not agent.load(held[name]).changed
            else:
                path, replace = write(name, text), action == "replace"
                agent.load(path, allow_shared=True, replace=replace)
                for gone in list(held) if replace else ():
                    del held[gone]
                held[name] = path
        assert sorted(each.path for each in agent.sources()) == sorted(map(str, held.values()))
        if fresh.sources():
            fresh.remove_source(Path(fresh.sources()[0].path).anchor)
        if held:
            fresh.load(*sorted(held.values(), reverse=True), allow_shared=True)
        assert graph_of(agent) == graph_of(fresh)
        assert leftovers(agent) == 0

    check()


def test_a_table_links_late_and_follows_its_edits_when_its_neighbour_is_gone(new_agent, write):
    agent = new_agent()
    agent.load(write("boats.csv", BOATS), allow_shared=True)
    agent.load(ports := write("ports.csv", PORTS))
    before = keys(agent)
    ports.unlink()
    report = agent.load(write("boats.csv", "id,name,flag,port_id\n2,Skua,,1\n1,Tern,red,2\n"))
    assert links(agent) == ["Skua HAS_PORT Bergen", "Tern HAS_PORT Oban"]
    assert (report.nodes.updated, report.nodes.removed) == (1, 1)
    assert (keys(agent)["Skua"], keys(agent)["Ternred"]) == (before["Skuablue"], before["Ternred"])
    assert agent.load(write("boats.csv", "id,name,flag,port_id\n")).nodes.removed == 2


def test_keys_outlast_rivals_moves_and_new_labels(new_agent, write, tmp_path):
    agent = new_agent()
    agent.load(write("b/boats.csv", BOATS), write("x.tsv", "Ada\tlikes\tBo"), allow_shared=True)
    before, rivals = keys(agent), BOATS.replace("red", "green").replace("blue", "grey")
    agent.load(write("a/boats.csv", rivals), write("y.tsv", "Ada\tsister_of\tBo"))
    both = keys(agent)
    assert before.items() <= both.items() and agent.stats().labels == {"Boat": 6, "Person": 2}
    (tmp_path / "a").rename(tmp_path / "c")
    assert not agent.load(tmp_path / "c").changed
    agent.remove_source("b/boats.csv")
    assert [each.name for each in agent.sources()] == ["boats.csv", "x.tsv", "y.tsv"]
    assert keys(agent)["Terngreen"] == both["Terngreen"] != before["Ternred"]


def test_relationships_keep_to_the_file_of_their_nodes(new_agent, write):
    agent = new_agent()
    files = {
        "crew": [node(0, "Sailor", "Ada"), node(1, "Boat", "Tern")],
        "seas": [node(0, "Sea", "Minch"), node(1, "Sea", "Baltic"), edge(0, "FAR_FROM", 1)],
        "berths": [edge(0, "SAILS", 1)],
        "birds": [node(0, "Bird", "Auk"), node(1, "Bird", "Skua")],
    }
    for name, lines in files.items():
        agent.load(write(f"{name}.jsonl", json_lines(*lines)), allow_shared=True)
    assert links(agent) == ["Ada SAILS Tern", "Minch FAR_FROM Baltic"]
    assert "left out" in agent.remove_source("crew.jsonl").warnings[0]
    assert links(agent) == ["Minch FAR_FROM Baltic"]


def test_a_bad_file_costs_no_other_and_not_its_last_version(new_agent, write, tmp_path):
    agent = new_agent()
    agent.load(write("ports.csv", PORTS), allow_shared=True)
    loose = write("loose.jsonl", json_lines(edge(7, "TOWS", 8)))
    bad = [write("ports.csv", 'id,name\n1,"Berg'), loose, tmp_path / "absent.csv"]
    report = agent.load(*bad, write("boats.csv", BOATS))
    assert {each.path for each in report.skipped} == set(map(str, bad))
    assert len(links(agent)) == 3
    with pytest.raises(UserError, match="damaged SQLite"):
        agent.load(
            write("yard", "SQLite format 3\0" + " " * 500),
            bad[0].parent / "boats.csv",
            replace=True,
        )


def test_uploads_are_each_users_own_in_any_space(new_agent, write, tmp_path):
    agent, copy = new_agent(), new_agent()
    for user, dish in (("ana", "soup"), ("ben", "stew")):
        menu = write("menu.md", f"The galley serves {dish} on Mondays.")
        agent.load(
            menu, write("ports.csv", f"id,name\n1,{user}"), uploaded_by=user, allow_shared=True
        )
    agent.load(write("boats.csv", "id,name,port_id\n1,Tern,1"), uploaded_by="cy")
    assert (agent.stats().passages, agent.stats().nodes, links(agent)) == (2, 3, [])
    with pytest.raises(UserError, match=r"could be ana/menu.md or ben/menu.md"):
        agent.remove_source("menu.md")
    with pytest.raises(UserError, match=r"no source 'boats.csv' that you uploaded"):
        agent.remove_source("boats.csv", uploaded_by="ana")
    copy.load(agent.export(tmp_path / "all.clew").path, allow_shared=True)
    copy.load(write("menu.md", "The galley serves pie on Mondays."), uploaded_by="ben")
    assert [dish in records_of(copy) for dish in ("soup", "stew", "pie on")] == [True, False, True]


def test_a_removed_source_leaves_nothing_and_takes_nothing_else(
    new_agent, write, neo4j_server, monkeypatch
):
    agent = new_agent()
    deal = write("notes/deal.md", "# Sale\n\nThe yard will be sold to Quenby Marine in March.")
    kiln = write("notes/kiln.md", "# Kiln\n\nThe kiln is fired by Petra Lund.")
    debts = write("debts.tsv", "Ivo Strand\towes\tHalvard Bank")
    agent.load(deal.parent, debts, write("ports.csv", PORTS), allow_shared=True)
    agent.ask("Who will the yard be sold to?", user="ana", conversation="c")
    agent.ask("Why?", user="ana", conversation="c")
    agent.feedback(agent.ask("Who does Ivo Strand owe?", user="ben").turn, right=True, user="ben")
    kept = [agent.ask(each).turn for each in ("Who fires the kiln?", "How many ports are there?")]
    assert "Quenby" in json.dumps([each.model_dump_json() for each in agent.history()])

    deal.unlink()
    agent.load(kiln.parent)
    point_at(monkeypatch, neo4j_server, agent.settings.space)
    assert clew("sources", "--remove", debts, "--json").json["nodes"]["removed"] == 2
    assert [
        word for word in ("Quenby", "Halvard", "Ivo", "deal.md") if word in records_of(agent)
    ] == []
    assert [each.turn for each in agent.history()] == kept
    assert [each["name"] for each in clew("sources", "--json").json] == ["kiln.md", "ports.csv"]
    agent.remove_source("ports.csv")
    assert (agent.stats().source, graph_of(agent), leftovers(agent)) == ("empty", [], 0)


def test_a_graph_with_no_record_of_its_sources_is_taken_over_file_by_file(new_agent, write):
    agent, fresh = new_agent(), new_agent()
    files = [
        write("ports.csv", PORTS),
        write("boats.csv", BOATS),
        write("x.tsv", "Ada\tsails\tTern"),
    ]
    load(agent._knowledge.space, read_graph(files), allow_shared=True)
    before = graph_of(agent, keys=True)
    assert [each.name for each in agent.sources()] == ["earlier loads"]

    other = write("other/boats.csv", "id,name,flag\n1,Tern,green\n2,Kite,red\n3,Lark,red\n")
    assert agent.load(other).nodes.added == 3
    agent.remove_source("boats.csv")
    assert not agent.load(files[1]).changed
    assert graph_of(agent, keys=True) == before

    agent.load(write("boats.csv", BOATS.replace("Tern,red,1", "Tern,,2")))
    assert "Tern HAS_PORT Oban" in links(agent) and "Ada sails Tern" in links(agent)
    for file in files:
        agent.load(file)
    fresh.load(*files, allow_shared=True)
    assert (graph_of(agent), agent.sources()) == (graph_of(fresh), fresh.sources())


def test_rows_with_no_key_are_taken_over_however_they_were_read(new_agent, write):
    agent, rows = new_agent(), [(1, 10, 1, "Y"), (1, 10, 1, "Y"), (2, 20, 1, "N"), (3, 30, 2, "N")]
    headings = ("day", "amount", "till", "paid")
    then = {
        f"Fee:{n:016}": Vertex(("Fee",), dict(zip(headings, row, strict=True)))
        for n, row in enumerate([*rows, (None, 70, None, "Total")])
    }
    load(agent._knowledge.space, GraphData(exports=[Export("", then)]), allow_shared=True)
    rows[2:] = (2, 25, 1, "N"), rows[3], ("", 75, "", "Total")
    agent.load(write("fees.csv", "\n".join(",".join(map(str, x)) for x in (headings, *rows))))
    query = f"MATCH (n:{agent.catalog().marker}) RETURN sum(n.amount) AS total"
    assert (agent.cypher(query), len(agent.sources())) == ([{"total": 75}], 1)


def test_an_export_of_format_5_opens_whole_and_takes_loads(new_agent, write, tmp_path):
    """It holds PORTS, BOATS, an uploaded menu.md, a told fact and a verdict."""
    agent = new_agent()
    export = shutil.copy(Path(__file__).with_name("format_5.clew"), tmp_path)
    agent.load(export, allow_shared=True)
    assert names(agent.ask("Where do I live?")) == {"Lyon"}
    assert "Skua HAS_PORT Bergen" in [each.text for each in agent.beliefs("fact")]
    again = agent.load(write("boats.csv", BOATS), write("ports.csv", PORTS))
    assert not (again.nodes or again.relationships)
    agent.load(write("menu.md", "The galley serves pie on Mondays."), uploaded_by="ana")
    assert [each.name for each in agent.sources()] == ["boats.csv", "ports.csv", "menu.md"]
