import pytest

from clew.agent.readers.sorting import sort_paths
from clew.graph_store.errors import UserError


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("kb.txt", "Ada|knows|Bob"),
        ("kb", "Ada, knows, Bob\nBob, lives in, Oslo\n"),
        ("kb.md", "Ada\tknows\tBob\n"),
        ("kb.txt", "Ada|knows|Bob\nAda|knows\n"),
        ("kb.dat", "subject;relation;object\nAda;said;Well, that is that.\n"),
        ("kb.txt", '{"type": "node", "id": 1, "properties": {"text": "a"}}\n'),
        ("kb.json", '{"nodes": [{"id": 1, "text": "a"}], "links": []}'),
        ("kb.xml", '<?xml version="1.0"?><!-- a > b --><graphml/>'),
        ("kb.txt", "@prefix : <urn:x:> ."),
        ("people.txt", "id\tname\n1\tAda\n2\tBob"),
        ("people.csv", "id,name\n1,Ada"),
    ],
)
def test_graph_files_are_told_by_content(write, name, text):
    path = write(name, text)
    assert sort_paths([path]).graphs == [path]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Ada, who keeps the light, lives alone.\nBob, her brother, rows out daily."),
        ("a.txt", "18/05/2023, 13:56 - Zoë: yes, lit\n18/05/2023, 13:57 - Al: good, thanks"),
        ("a.jsonl", '{"id": 1, "title": "A", "text": "B", "type": "note"}'),
        ("a.py", "a, b, c = f()\nprint(a)"),
    ],
)
def test_prose_with_commas_is_no_graph(write, name, text):
    path = write(name, text)
    assert sort_paths([path]).documents == [(path, name)]


def test_a_folder_is_walked_without_its_clutter(write, tmp_path):
    clutter = (".git/config", ".env", "node_modules/a.js", "key.pem", "~$a.docx", "uv.lock")
    for name in ("b/notes.md", "a.txt", "deck.pptx", *clutter):
        write(name, "Some words.")
    write("t.csv", "id,name\n1,Ada")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    found = sort_paths([tmp_path, tmp_path / "a.txt"])
    assert [name for _, name in found.documents] == ["a.txt", "b/notes.md"]
    assert (found.graphs, found.roots) == ([tmp_path / "t.csv"], [tmp_path])
    assert ["Save it as PDF" in each.reason for each in found.skipped] == [True]


def test_a_missing_path_is_refused(tmp_path):
    with pytest.raises(UserError, match="There is no file"):
        sort_paths([tmp_path / "absent"])
