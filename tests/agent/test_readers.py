import json

import pytest

from clew.agent.readers import read_graph
from clew.graph_store.errors import UserError
from clew.graph_store.graph import Edge, Vertex

TRIPLES = [("Zoë", "likes", "crème brûlée €"), ("Zoë", "was_born", "1990")]
NODE = '{"type": "node", "id": "0"}\n'


@pytest.fixture
def read(tmp_path):
    def read(content, name="graph.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_graph([path])

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    ("separator", "end"), [("\t", "\n"), ("|", "\r"), (",", "\r\n"), (";", "\n")]
)
@pytest.mark.parametrize("header", [(), (("Subject", "Relation", "Object"),)])
def test_every_way_of_saving_reads_the_same(read, encoding, separator, end, header):
    text = end.join(map(separator.join, [*header, TRIPLES[0], ("", "", ""), TRIPLES[1]])) + end
    data = read(text.encode(encoding))
    assert list(data.triples) == TRIPLES
    assert bool(data.warnings) == (encoding == "cp1252")


@pytest.mark.parametrize(
    ("text", "triple"),
    [
        ("source,target,type\na,b,r", ("a", "r", "b")),
        ('"Smith, J",said,"a ""b""\nc"', ("Smith, J", "said", 'a "b"\nc')),
        ('"Weird" Al\tsang\t12" mix', ('"Weird" Al', "sang", '12" mix')),
        ('"a|b"|r|c', ("a|b", "r", "c")),
        ("One, Two, Three|made_in|1961", ("One, Two, Three", "made_in", "1961")),
        ("#1 \\u0041\u2028x | `r` | {y}", ("#1 \\u0041\u2028x", "`r`", "{y}")),
    ],
)
def test_punctuation_is_read_as_meant(read, text, triple):
    assert list(read(text).triples) == [triple]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a|r|b\n\na|r\n", "line 3: expected 3 fields between bars, found 2"),
        ("a,r,b\na,r,b,c\n", "line 2: expected 3 fields between commas, found 4"),
        ("a\tr\tb\na\t\tb\n", "line 2: the relationship is empty"),
        ('a,r,b\na,r,"b\na,r,c\n', "line 2: this is not well-formed CSV"),
        (b"a|r|b\na|r|\x81\n", "line 2: this is not text in any one encoding"),
        (b"a|r|b\nPK\x03\x04", "line 2: this is not text"),
        (" \n", "is empty"),
        ("subject|relation|object", "holds no triples"),
        (NODE + '{"type": "node"', "line 2: each line must be one JSON object"),
        (NODE + '{"type": "node"}', 'line 2: the node needs an "id"'),
        (NODE + "[1]", "line 2: expected an object"),
        (NODE + '{"type": "node", "id": 0, "labels": ["A"]}', "line 2: the id '0' already"),
        (NODE + '{"type": "node", "id": 1, "labels": ["ClewSpace"]}', "line 2: the label"),
        (NODE + '{"type": "node", "id": "\\ud800"}', "line 2: a .u escape is half"),
        (NODE + '{"type": "relationship", "label": "R", "start": {"id": 0}}', 'line 2: .*"end"'),
    ],
)
def test_a_bad_file_is_named_with_its_line(read, content, message):
    with pytest.raises(UserError, match=rf"graph\.txt.*{message}"):
        read(content)


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(UserError, match="There is no file"):
        read_graph([tmp_path / "absent"])
    with pytest.raises(UserError, match="is a folder"):
        read_graph([tmp_path])


def test_an_export(read):
    properties = {"n": None, "mixed": [1, "a"], "huge": 2**70, "fine": [1, 2.5]}
    far = {"id": "8", "labels": ["C"], "properties": {"name": "far"}}
    items = [
        {"type": "relationship", "id": "0", "label": "R", "start": {"id": "7"}, "end": far},
        {"type": "node", "id": 7, "labels": ["B", "A"], "properties": properties},
    ]
    data = read("\n".join(map(json.dumps, items)))
    [export] = data.exports
    assert export.nodes == {
        "7": Vertex(("A", "B"), {"mixed": '[1, "a"]', "huge": str(2**70), "fine": [1, 2.5]}),
        "8": Vertex(("C",), {"name": "far"}),
    }
    assert export.edges == [("0", Edge("7", "R", "8", {}), 1)]
    assert "huge, mixed" in data.warnings[0]
