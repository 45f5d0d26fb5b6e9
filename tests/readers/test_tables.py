"""Plain tables, edge lists and the CSV of bulk loaders."""

import csv
import gzip
import re
from datetime import date, datetime
from io import BytesIO, StringIO

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from clew.agent.readers import read_graph
from clew.graph_store.errors import UserError
from clew.graph_store.loading.composition import compose

BOATS = [
    ["id", "name", "length", "launched", "afloat"],
    ["1", "Möwe, the second", "1200.5", "2021-03-15", "true"],
    ["2", "Tern", "8.25", "2022-01-02", "false"],
]
READ = [
    {
        "id": 1,
        "name": "Möwe, the second",
        "length": 1200.5,
        "launched": date(2021, 3, 15),
        "afloat": True,
    },
    {"id": 2, "name": "Tern", "length": 8.25, "launched": date(2022, 1, 2), "afloat": False},
]
PORTS = "portID,name\n1,Bergen\n2,Oban\n"


@pytest.fixture
def read(write):
    return lambda files: read_graph([write(name, content) for name, content in files.items()])


def saved(rows, separator=",", end="\n"):
    csv.writer(text := StringIO(), delimiter=separator, lineterminator=end).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(raw := BytesIO())
    return raw.getvalue()


def rows_of(data):
    return [node.properties for export in data.exports for node in export.nodes.values()]


def links_of(data):
    edges = (each.edge for export in data.exports for each in export.edges)
    return [edge if edge.properties else edge[:3] for edge in edges]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("separator", "end"), [(",", "\n"), (";", "\r\n"), ("\t", "\r")])
@pytest.mark.parametrize(
    "rows",
    [
        BOATS,
        [["Fleet list", "", "", "", ""], [], ["# Exported 2024"], *BOATS],
        [["Boat", "", "Facts", "", ""], BOATS[0], ["", "", "m", "", ""], *BOATS[1:]],
        [BOATS[0], BOATS[1], [], BOATS[2], ["Total", "", "1208.75", "", ""], [""] * 5],
        [["", *row, ""] for row in BOATS],
    ],
)
def test_every_way_of_saving_a_table_reads_the_same(read, rows, separator, end, encoding):
    data = read({"boats.csv.gz": gzip.compress(saved(rows, separator, end).encode(encoding))})
    assert rows_of(data) == READ
    assert {node.labels for node in data.exports[0].nodes.values()} == {("Boat",)}


@pytest.mark.parametrize(
    ("cells", "values", "warning"),
    [
        (["1.200,5", "8,25"], [1200.5, 8.25], ""),
        (["1,200.5", "(8)"], [1200.5, -8.0], ""),
        (["1\u00a0200", "1.2E+1"], [1200, 12], ""),
        (["1,200", "8"], [1.2, 8.0], "line 2: '1,200' in x reads two ways"),
        (["$5", "$7.50"], [5.0, 7.5], "in USD"),
        (["-$5", "($1.5k)", "2,000.5 USD", "$3m"], [-5.0, -1500.0, 2000.5, 3e6], "in USD"),
        (["12%", "7.5 %"], [12.0, 7.5], "in %"),
        (["900 g", "2kg", "3 kilos", "1 lb"], [0.9, 2.0, 3.0, 0.45359237], "in kg"),
        (["1h 30m", "45 min", "2 hours"], [90, 45, 120], "in min"),
        (["5 ft 11 in", "180 cm", "1.7 m", "160cm"], [180.34, 180.0, 170.0, 160.0], "in cm"),
        (["512 MB", "2 GB", "1GB"], [0.5, 2.0, 1.0], "in GB"),
        (["1 berth", "4 berths"], [1, 4], "in berth"),
        (["2k", "1.5m"], [2000, 1500000], ""),
        (["12 Quay", "3A", "4B", "1st"], ["12 Quay", "3A", "4B", "1st"], ""),
        (["2 eggs", "3 lemons"], ["2 eggs", "3 lemons"], ""),
        (["Yes", "no", "n/a"], [True, False, None], ""),
        (["Y", "N"], [True, False], ""),
        (["N", "N"], ["N", "N"], ""),
        (["yes", "no", "maybe"], ["yes", "no", "maybe"], ""),
        (["a; b", "b", ""], [["a", "b"], ["b"], None], ""),
        (["a, b", "b, a", "c"], [["a", "b"], ["b", "a"], ["c"]], ""),
        (["['a', 'b']", "[]"], [["a", "b"], []], ""),
        (["Oban, UK", "Hull, UK", "UK"], ["Oban, UK", "Hull, UK", "UK"], ""),
        (["It leaks; we bail it out each day"], ["It leaks; we bail it out each day"], ""),
        (["New\u00a0York", "\u200bNew York\u202f"], ["New York"] * 2, ""),
        (["5", "n/a", "NULL"], [5, None, None], ""),
        (["5", "6", "about 7"], [5, 6, "about 7"], "line 4: x has cells unlike"),
        (["007", "12"], ["007", "12"], ""),
        (["NA", "NO"], ["NA", "NO"], ""),
        (["Red", "red."], ["Red", "red."], "look alike"),
        (["15/03/2021", "02/01/2022"], [date(2021, 3, 15), date(2022, 1, 2)], ""),
        (["3/15/2021", "1/2/2022"], [date(2021, 3, 15), date(2022, 1, 2)], ""),
        (["02.01.2022", "Jan 2, 2022", "2022/01/02"], [date(2022, 1, 2)] * 3, ""),
        (["2 Jan 2022 1:05 pm"], ["2022-01-02T13:05:00"], ""),
        (["01/02/2022"], ["01/02/2022"], "line 2: .* the day or the month first"),
        (["01/02/22"], ["01/02/22"], "no century"),
    ],
)
def test_a_column_is_typed_or_its_doubt_is_named(read, cells, values, warning):
    data = read({"t.csv": saved([("id", "x"), *enumerate(cells)], ";")})
    found = [row.get("x") for row in rows_of(data)]
    assert (found, list(map(type, found))) == (values, list(map(type, values)))
    assert len(data.warnings) == bool(warning)
    assert re.search(warning, "".join(data.warnings))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(
    st.lists(st.text('ab,;|\t"\n é', max_size=8).map("x{}y".format), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
)
def test_any_text_comes_back_from_a_table(read, texts, separator):
    rows = [("id", "name", "note", "size"), *((n, t, t, 5) for n, t in enumerate(texts))]
    assert [row["note"] for row in rows_of(read({"t.csv": saved(rows, separator)}))] == texts


def test_ones_and_zeros_are_booleans_only_under_a_flags_heading(read):
    [row] = rows_of(read({"t.csv": "id,retired,is_open,masts\n7,1,0,1"}))
    assert list(map(type, row.values())) == [int, bool, bool, int]


def test_uneven_rows_are_named_and_never_shifted(read):
    lines = [
        "id,street,town,size",
        "1,Quay,Oban,5",
        "2,Quay, 7,Bergen,6",
        "3,A,B,C,7",
        "4,Pier,Ayr",
    ]
    data = read({"t.csv": "\n".join([*lines, "5,Dock,Hull,9", "6,Mole,Kiel,1"])})
    assert rows_of(data)[1:3] == [
        {"id": 2, "street": "Quay, 7", "town": "Bergen", "size": 6},
        {"id": 4, "street": "Pier", "town": "Ayr"},
    ]
    said = ("line 3: stray commas", "line 5: short rows", "line 4: rows without")
    assert all(part in warning for part, warning in zip(said, data.warnings, strict=True))


@pytest.mark.parametrize(
    ("text", "are_triples"),
    [
        ("Dr No,directed_by,Terence Young\nJaws,year,1975", True),
        ("Acme Company,location,Kansas City\nTern,is_a,boat", True),
        ("Fleet\n\nTern,is_a,boat,\nTern,length,8,", True),
        ("1,5,2\n2,6,3", True),
        ("portID,town,phone\n1,Oban,555", False),
        ("name,role,city\nAda,pilot,Oban", False),
        ("planet,moons,rings\nMars,2,no", False),
        ("river,mouth,spring\nElbe,North Sea,Labe\nPo,Adriatic,Viso", False),
    ],
)
def test_three_columns_are_triples_unless_headed_like_a_table(read, text, are_triples):
    data = read({"t.csv": text})
    assert (bool(data.triples), bool(data.exports)) == (are_triples, not are_triples)


def test_foreign_keys_become_relationships(read):
    data = read(
        {
            "ports.csv": PORTS,
            "captains.csv": "id,name,reports_to,berths\n1,Ada,,2\n2,Bob,1,1",
            "boats.csv": "code,name,home_port_id,owner\nA,Tern,2,Ada\nB,Skua,9,Bob\nC,Auk,1,Ada",
            "boat_ports.csv": "boat_code,portID,calls\nA,1,4\nA,2,5",
        }
    )
    assert links_of(data) == [
        ("Captain:2", "REPORTS_TO", "Captain:1"),
        ("Boat:A", "HAS_HOME_PORT", "Port:2"),
        ("Boat:A", "HAS_OWNER", "Captain:1"),
        ("Boat:B", "HAS_OWNER", "Captain:2"),
        ("Boat:C", "HAS_HOME_PORT", "Port:1"),
        ("Boat:C", "HAS_OWNER", "Captain:1"),
        ("Boat:A", "HAS_PORT", "Port:1", {"calls": 4}),
        ("Boat:A", "HAS_PORT", "Port:2", {"calls": 5}),
    ]
    assert {"code": "B", "name": "Skua", "home_port_id": 9} in rows_of(data)
    assert "line 3: home_port_id matches no Port" in data.warnings[0]
    assert len(data.foreign_keys) == 5


def test_a_databases_headings_and_a_table_that_only_its_neighbour_tells(read):
    emp = "empno,ename,mgr,deptno\n7,KING,,10\n8,FORD,7,10"
    data = read({"dept.csv": "deptno,dname,loc\n10,ACC,NY\n30,OPS,LA", "emp.csv": emp})
    assert [(key.column, key.target) for key in data.foreign_keys] == [
        ("mgr", "emp"),
        ("deptno", "dept"),
    ]


def test_a_table_of_nodes_takes_its_labels_from_a_column(read):
    [export] = read({"nodes.csv": "id,name,type\n1,Tern,Boat\n2,Oban,Port"}).exports
    assert [node.labels for node in export.nodes.values()] == [("Boat",), ("Port",)]


def test_small_numbers_alone_make_no_foreign_key(read):
    data = read({"ports.csv": PORTS, "boats.csv": "id,name,masts,yard_id\n1,Tern,1,2\n2,Auk,2,1"})
    assert links_of(data) == []
    assert ["yard_id could refer to Port" in each for each in data.warnings] == [True]


def test_files_of_one_name_are_one_table_and_no_row_is_lost(read):
    data = read({"2023/ports.csv": PORTS, "2024/ports.csv": "portID,name\n2,Hull"})
    assert [row["name"] for row in rows_of(data)] == ["Bergen", "Oban", "Hull"]
    assert "has the keys of another Port table" in data.warnings[0]
    years = {f"{n}/ports.csv": f"portID,name\n{n},Port {n}" for n in (1, 2)}
    assert len(links_of(read(years | {"boats.csv": "id,portID\n7,1\n8,2"}))) == 2


def test_tables_with_the_same_ids_link_only_to_their_neighbours(read):
    files = {}
    for town in ("oban", "hull"):
        files[f"{town}/crews.csv"] = f"id,name,boss_id\n1,Ada of {town},\n2,Bo of {town},1"
        files[f"{town}/boats.csv"] = f"id,name,crew_id\n1,Tern of {town},2"
        files[f"{town}_piers.csv"] = f"id,name\n1,Pier of {town}"
        files[f"{town}_cranes.csv"] = f"id,name,pier_id\n1,Crane of {town},1"
    data = read(files | {"trips.csv": "id,boat_id\n1,1"})
    [nodes] = (export.nodes for export in data.exports)
    towns = [{nodes[end].properties["name"][-4:] for end in link[::2]} for link in links_of(data)]
    assert sorted(map(len, towns)) == [1] * 6
    assert re.search(
        "boat_id could refer to .*hull/boats.csv or .*oban/boats.csv", str(data.warnings)
    )


def test_a_copy_counts_once_and_units_agree_across_files(read):
    sacks = "id,weight\n1,2 kg\n2,3 kg"
    data = read({"sacks.csv": sacks, "sacks (1).csv": sacks, "b/sacks.csv": "id,weight\n3,500 g"})
    assert [row["weight"] for row in rows_of(data)] == [2, 3, 0.5]


def test_currencies_stay_apart_in_a_column_of_their_own(read):
    data = read({"t.csv": "id,fee\n1,$100\n2,€90"})
    assert [(row["fee"], row["fee currency"]) for row in rows_of(data)] == [
        (100, "USD"),
        (90, "EUR"),
    ]


def test_several_keys_in_a_cell_are_several_relationships(read):
    data = read({"ports.csv": PORTS, "boats.csv": "id,name,port_ids\n1,Tern,1;2\n2,Auk,2"})
    assert [link[2] for link in links_of(data)] == ["Port:1", "Port:2", "Port:2"]


@pytest.mark.parametrize(
    ("lines", "kept"),
    [
        ("a,x,£10.50 / b,y,£2 / Total,,£12.50", "ab"),
        ("a,x,1 / b,y,2 / ,TOTAL:,3", "ab"),
        ("a,x,1 / b,y,2 / ,,3", "ab"),
        ("Total,,3 / a,x,1 / b,y,2", "ab"),
        ("a,x,1 / b,y,2 / Total (2 boats),,7 / Average,,1.5", "ab"),
        ("a,x,1 / b,y,2 / East total,,3 / c,x,4 / Subtotal West,,4 / Grand total,,7", "abc"),
        ("a,x,1 / b,y,2 / Total,all,3", "ab"),
        ("a,x,1 / b,y,2 / Total,oil,9", "abT"),
        ("a,x,4 / Total Recall,y,4 / b,x,1 / Total,all,9", "aTb"),
    ],
)
def test_rows_that_only_add_up_others_are_left_out(read, lines, kept):
    data = read({"t.csv": "\n".join(["name,kind,amount", *lines.split(" / ")])})
    assert "".join(row["name"][0] for row in rows_of(data)) == kept


def test_a_sheets_number_formats_are_read_as_shown(read):
    book = openpyxl.Workbook()
    book.active.append(["name", "zip", "discount", "load", "fee", "phone"])
    book.active.append(["Tern", 2139, 0.07, 3, 1200.5, 5550101])
    formats = ("General", "00000", "0.0%", '0 "kg"', "[$€-407] #,##0.00_);[Red]-0", "000\\-0000")
    for cell, format in zip(book.active[2], formats, strict=True):
        cell.number_format = format
    book.save(raw := BytesIO())
    [row] = rows_of(read({"b.xlsx": raw.getvalue()}))
    assert list(row.values()) == ["Tern", "02139", 7, 3, 1200.5, "555-0101"]


def test_neo4j_admin_ids_booleans_and_vectors(read):
    vector = '"at:vector{coordinateType:float,dimensions:2}"'
    data = read(
        {
            "berths.csv": f"pier:ID(B),no:ID(B),free:boolean,{vector}\n"
            "1,12,true,1;2.5\n11,2,0,\n3,4,,",
            "boats.csv": "id:ID(T){id-type:int},seen:datetime{timezone:+02:00}\n"
            "007,2024-05-01T10:00",
            "moored.csv": ":START_ID(T),:END_ID(B),:END_ID(B)\n7,11,2",
            "booked.csv": ":START_ID(T),:END_ID(B)\n007,34",
        }
    )
    graph = compose(data).graph
    assert [node.properties for node in graph.nodes.values()] == [
        {"pier": "1", "no": "12", "free": True, "at": [1.0, 2.5]},
        {"pier": "11", "no": "2", "free": False},
        {"pier": "3", "no": "4"},
        {"id": 7, "seen": "2024-05-01T10:00:00+02:00"},
    ]
    piers = [(edge.type, graph.nodes[edge.end].properties["pier"]) for edge in graph.edges.values()]
    assert piers == [("MOORED", "11"), ("BOOKED", "3")]


def test_a_workbook(read):
    boats = [["Fleet"], [], ["name", "launched", "portID"], ["Tern", datetime(2022, 1, 2), 2.0]]
    ports = [["portID", "name"], [1, "Bergen"], [2, "=A1"]]
    data = read(
        {"b.xlsx": workbook(Notes=[["From the harbour office."]], Boats=boats, Ports=ports)}
    )
    assert rows_of(data)[0] == {"name": "Tern", "launched": date(2022, 1, 2)}
    assert links_of(data) == [("Boat:Tern", "HAS_PORT", "Port:2")]
    assert all(x in "".join(data.warnings) for x in ("never calculated", "[Notes] holds no table"))


def test_an_edge_list_joins_a_table_or_stands_alone(read):
    edges = "Source,Target,Type,Weight\n1,2,Directed,0.5"
    data = read({"ports.csv": PORTS, "sails_to.csv": edges})
    assert links_of(data) == [("Port:1", "SAILS_TO", "Port:2", {"Weight": 0.5})]
    data = read({"ports.csv": PORTS, "e.csv": "source,type,target\n2,near,1"})
    assert links_of(data) == [("Port:2", "near", "Port:1")]
    data = read({"e.csv": "subject,relation,object,since\nAda,knows,Bob,1999"})
    assert data.triple_properties == {("Ada", "knows", "Bob"): [{"since": 1999}]}


def test_neo4j_admin_csv_with_id_spaces_and_a_header_file(read):
    data = read(
        {
            "calls.csv": ":START_ID(Boat),on:date,:END_ID(Port),:TYPE\n1,2024-05-01,1,CALLED_AT",
            "boats-part1.csv": "1,Tern,2;3,x,Boat;Ketch",
            "boats-header.csv": "boatId:ID(Boat),name,crew:int[],:IGNORE,:LABEL",
            "ports.csv": ':ID(Port),at:point{crs:WGS-84},open:boolean\n1,"{x:5.3,y:60.4}",TRUE',
        }
    )
    assert compose(data).graph.nodes == {
        "Boat:1": (("Boat", "Ketch"), {"boatId": "1", "name": "Tern", "crew": [2, 3]}),
        "Port:1": (("Port",), {"at": {"srid": 4326, "x": 5.3, "y": 60.4}, "open": True}),
    }
    assert links_of(data) == [("Boat:1", "CALLED_AT", "Port:1", {"on": date(2024, 5, 1)})]


@pytest.mark.parametrize(
    "files",
    [
        {
            "v.csv": "~id,~label,name:String(single),age:Int\na,Pilot,Ada,31\nb,Pilot,Bob,",
            "e.csv": "~id,~from,~to,~label,weight:Double\ne1,a,b,knows,0.5",
        },
        {
            "all.csv": "_id,_labels,name,age,_start,_end,_type,weight\n"
            "a,:Pilot,Ada,31,,,,\nb,:Pilot,Bob,,,,,\n,,,,a,b,knows,0.5"
        },
    ],
)
def test_gremlin_and_apoc_csv(read, files):
    data = read(files)
    assert compose(data).graph.nodes == {
        "a": (("Pilot",), {"name": "Ada", "age": 31}),
        "b": (("Pilot",), {"name": "Bob"}),
    }
    assert links_of(data) == [("a", "knows", "b", {"weight": 0.5})]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "1,Tern,8,red\n2,Auk,9,blue", "line 1: a table needs a row of column names"),
        ("t.csv", "id,name\n", "has a header and no rows"),
        ("t.csv", 'id,name\n1,"Tern\n2,Auk', "line 2: this is not well-formed CSV"),
        ("t.csv", "id,clew_key\n1,x", "Clew's own"),
        ("t.csv", ":ID,age:int\na,old", "line 2: 'old' is not of the type"),
        ("t.csv", ":ID,name\na,Ada\na,Bob", "line 3: the id 'a' already"),
        ("t.csv", "source,target\na,\nb,c", "line 2: the object is empty"),
        ("t.csv", ",".join(f"c{n}" for n in range(2001)), "over 2,000 columns"),
        ("t.csv", "id,name\n1," + "x" * 4_000_001, "line 2: .*limit"),
        ("t.csv.gz", gzip.compress(b"a" * 2**26 + b"a"), "unpacks to over 64 MB"),
        ("t.xlsx", b"\xd0\xcf\x11\xe0 locked", "is encrypted"),
        ("t.xlsx", workbook(A=[["id"], [1]])[:500], "is damaged"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_bad_table_is_refused_with_the_cause(read, name, content, message):
    with pytest.raises(UserError, match=rf"{name}.*{message}"):
        read({name: content})
