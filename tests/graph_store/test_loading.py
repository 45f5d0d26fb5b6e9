import json
import sys
from datetime import date

import pytest

from clew.graph_store.connection import counting
from clew.graph_store.errors import UserError
from clew.graph_store.graph import GraphData
from clew.graph_store.loading import load
from clew.graph_store.store import Store
from clew.graph_store.triples import Triples

ODD_TYPE = "it's `odd` \\u0060/"
ODD_NAME = 'AC/DC "live" AND (more~) \\u0027*'
RIVERS = f"""Danube|flows_through|Österreich
Danube|flows_through|Hungary
Rhine|flows_through|Österreich
Danube|length|2850
Rhine|length|1233
Rhine|survey_day|2001-02-03
Rhine|{ODD_TYPE}|{ODD_NAME}
"""


def node(id, labels, **properties):
    return {"type": "node", "id": id, "labels": labels.split(), "properties": properties}


def edge(id, start, label, end, **properties):
    ends = {"start": {"id": start}, "end": {"id": end}}
    return {"type": "relationship", "id": id, "label": label, **ends, "properties": properties}


def export(*items):
    return "\n".join(map(json.dumps, items))


def triples(space):
    rows = space.domain.read(
        f"MATCH (a:{space.catalog.marker})-[r]->(b) "
        "RETURN a.name + '|' + type(r) + '|' + b.name AS t"
    )
    return sorted(row["t"] for row in rows)


def hit(space, folded):
    hits = space.names.exact([folded])
    [found] = [each for each in hits if each.key] or hits
    return found


def test_triples_become_a_property_graph(space, load_text):
    stages = []
    report = load_text(RIVERS, progress=lambda stage, done, total: stages.append(stage))
    assert triples(space) == sorted(RIVERS.splitlines())
    assert (report.nodes.added, report.relationships.added) == (8, 7)
    assert {"nodes", "relationships"} <= set(stages)
    assert space.catalog == report.catalog
    length = space.catalog.label("Length")
    assert length.inferred
    assert [(p.kind, p.low, p.high) for p in length.properties][1] == ("number", 1233, 2850)
    [row] = space.domain.read(f"MATCH (n:{space.catalog.marker}:SurveyDay) RETURN n.value AS v")
    assert row["v"] == date(2001, 2, 3)

    assert hit(space, "osterreich").degree == 2
    assert space.names.similar(["danbue", "AND", "(", "*"])[0].text in ("Danube", ODD_NAME)
    assert [found.text for found in space.names.similar(["the", "hungry"])] == ["Hungary"]
    assert ODD_NAME in [found.text for found in space.names.similar([ODD_NAME])]
    assert space.names.similar([f"word{i}" for i in range(1500)] + ["rhine"])[-1].text == "Rhine"

    keys = [hit(space, "rhine").key, "absent", hit(space, "hungary").key]
    rhine, hungary = space.nodes.resolve(keys)
    assert (rhine.name, rhine.labels, rhine.identity) == (
        "Rhine",
        ("Entity",),
        (("name", "Rhine"),),
    )
    with counting() as tally:
        assert space.nodes.by_element_id([hungary.element_id, rhine.element_id]) == [hungary, rhine]
    assert tally.queries == 1


def test_again_then_more_then_replace(store, space, load_text):
    load_text(RIVERS)
    revisions, worker = space.refresh(), store.space(space.name)
    assert not load_text(RIVERS).changed
    assert space.refresh() == revisions

    more = load_text(RIVERS, "Inn|flows_through|Österreich\nHungary|currency|forint")
    assert (more.nodes.added, more.relationships.added) == (2, 2)
    assert worker.refresh().graph > revisions.graph
    assert hit(worker, "osterreich").degree == 3

    kept = "Danube|flows_through|Hungary"
    assert load_text(kept).relationships.removed == 8
    assert triples(space) == [kept]
    assert space.names.exact(["rhine"]) == space.names.similar(["rhine"]) == []
    entries = "MATCH (e:ClewEntry {space: $space}) RETURN count(e) AS n"
    assert space.records.read(entries, {"space": space.name}) == [{"n": space.stats().nodes}]


@pytest.mark.parametrize("memory", [0, 2**20])
def test_an_interrupted_load_leaves_nothing(space, load_text, monkeypatch, memory):
    monkeypatch.setattr(sys.modules[load.__module__], "ONE_TRANSACTION", memory)

    def interrupt(stage, done, total):
        if stage == "relationships" and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load_text(RIVERS, progress=interrupt)
    assert space.stats().nodes == 0
    assert load_text(RIVERS).nodes.added == 8
    assert triples(space) == sorted(RIVERS.splitlines())
    assert hit(space, "rhine").degree == 4


def test_an_export_keeps_its_shape(space, load_text):
    where = {"crs": "wgs-84", "latitude": 59.9, "longitude": 10.7, "height": None}
    text = export(
        node("0", "Client", clientCode="KARI1", givenName="Kari", surname="Nes", town="Oslo"),
        node("1", "Client Odd`One", clientCode="KARI2", givenName="Kari", surname="Nes"),
        node("2", "Invoice", invoiceNo=7001, due="2020-01-31", marks=["rush", "gift"], at=where),
        node("3", "", notes={"a": 1}),
        edge("0", "0", "PAID", "2", sum=5, by="card"),
        edge("1", "0", "PAID", "2", sum=5, by="card"),
    )
    report = load_text(text)
    assert "stored as JSON text" in report.warnings[0]
    assert not load_text(text).changed
    invoice, [paid] = space.catalog.label("Invoice"), space.catalog.patterns
    assert (invoice.name_properties, invoice.inferred) == (("invoiceNo",), False)
    kinds = {p.name: (p.kind, p.is_list) for p in invoice.properties}
    assert kinds == {
        "at": ("point", False),
        "due": ("date", False),
        "invoiceNo": ("number", False),
        "marks": ("text", True),
    }
    assert (paid.count, paid.starts, [p.name for p in paid.properties]) == (2, 1, ["by", "sum"])
    assert sorted(found.key for found in space.names.exact(["kari nes"])) == ["0", "1"]
    assert (hit(space, "kari2").key, hit(space, "7001").key) == ("1", "2")
    assert (hit(space, "gift").owner, hit(space, "gift").property) == ("Invoice", "marks")
    assert (hit(space, "card").on_edge, hit(space, "card").count) == (True, 2)
    kari, bill, bare = space.nodes.resolve(["0", "2", "3"])
    assert kari.identity == (("clientCode", "KARI1"),)
    assert (bare.name, bare.labels, bare.identity) == ('node (notes {"a": 1})', (), ())
    rows = space.domain.read(f"MATCH (:{space.catalog.marker})-[r]->() RETURN properties(r) AS p")
    assert len({space.nodes.relationship_key(kari, "PAID", bill, row["p"]) for row in rows}) == 2


def test_exports_share_only_the_nodes_that_they_describe_alike(space, load_text):
    first = export(node(0, "Cat", name="Tom"), node(1, "Cat", name="Kit"), edge(0, 0, "LIKES", 1))
    second = export(node(0, "Cat", name="Mog"), node(1, "Cat", name="Kit"), edge(0, 0, "LIKES", 1))
    load_text(first)
    load_text(second, first, export(node(0, "Cat", name="Tom", age=9)), "Kit|LIKES|Mog")
    assert triples(space) == ["Kit|LIKES|Mog", "Mog|LIKES|Kit", "Tom|LIKES|Kit"]
    assert space.stats().labels == {"Cat": 4}
    assert [each.name for each in space.nodes.resolve(["0", "1"])] == ["Tom", "Kit"]


def test_replace_updates_labels_and_properties(space, load_text):
    load_text(export(node(0, "Cat Young", name="Tom", age=1), edge(0, 0, "LICKS", 0, a=1)))
    newer = export(node(0, "Cat Old", name="Tom"), edge(0, 0, "LICKS", 0, b=2))
    report = load_text(newer)
    assert (report.nodes.updated, report.relationships.updated) == (1, 1)
    assert space.nodes.resolve(["0"])[0].labels == ("Cat", "Old")
    assert not load_text(newer).changed


def test_the_catalog_knows_the_unit_that_cells_were_in(space, load_text):
    [label] = load_text('id,load,"?"\n1,900 g,1\n2,2 kg,2\n3,3 kg,3').catalog.labels
    assert {each.name: each.unit for each in label.properties} == {"id": "", "load": "kg", "?": ""}


def test_a_dangling_relationship_writes_nothing(space, load_text):
    with pytest.raises(UserError, match=r"0\.txt, line 2: there is no node with id '9'"):
        load_text(export(node(0, "Cat", name="Tom"), edge(0, 0, "LIKES", 9)))
    assert space.stats().source == "empty"


def test_the_cap_on_values_is_reported(space, load_text, monkeypatch):
    monkeypatch.setattr("clew.graph_store.survey.entries.MAX_VALUES", 1)
    coats = ["tabby", "tabby", "black"]
    cats = [node(i, "Cat", name=f"Cat {i}", coat=coat) for i, coat in enumerate(coats)]
    assert "Cat.coat has 2 different values" in load_text(export(*cats)).warnings[0]
    assert [found.text for found in space.names.exact(coats)] == ["tabby"]


def test_a_users_database_needs_the_flag(users_database):
    users_database.write("CREATE (:Theirs)")
    space = Store(users_database, users_database).space("default")
    data = GraphData(Triples([("Ada", "knows", "Bob")]))
    with pytest.raises(UserError, match="--allow-shared"):
        load(space, data)
    assert load(space, data, allow_shared=True).catalog.nodes == 2
