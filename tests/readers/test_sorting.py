import gzip
import re

import pytest

from clew.agent.readers.sorting import sort_paths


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


def test_a_missing_path_is_skipped(tmp_path):
    [skipped] = sort_paths([tmp_path / "absent"]).skipped
    assert "There is no file" in skipped.reason


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        ("neo4j.dump", b"DZV1\x28\xb5\x2f\xfd\0\0\1", "Neo4j dump.*neo4j-admin"),
        ("backup", b"DGV1\0\0\0\1", "Neo4j dump"),
        ("shop.sql", "-- MySQL dump\nINSERT INTO `t` VALUES (1,'a');", "SQL database"),
        ("shop.dump", b"PGDMP\1\x0e\0\4", "SQL database"),
        ("scan", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "picture.*OCR"),
        ("talk.mp3", b"ID3\4\0\0\0\0", "sound recording"),
        ("all.zip", b"PK\3\4\0\0", "archive. Unpack"),
        ("all.tar.gz", gzip.compress(b"a\0" * 300), "archive"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "Save it as DOCX"),
        ("blob", bytes(range(256)), "binary data"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_what_is_not_read_is_named_for_what_it_is(write, name, content, what):
    found = sort_paths([write(name, content)])
    assert (found.graphs, found.documents) == ([], [])
    assert re.search(f"{name} is .*{what}", found.skipped[0].reason)


def test_a_folder_leaves_out_secrets_and_says_so(write, tmp_path):
    secrets = {
        ".env.local": "A=b",
        "aws_credentials": "[default]\nkey = abc",
        "config/app.yml": "db:\n  host: a\n  password: hunter22\n",
        "config/client.json": '{"client_id": "a", "client_secret": "s3cr3t-value"}',
        "config/db.ini": "url = postgres://app:hunter22@db/app",
        "deploy.md": "-----BEGIN RSA PRIVATE KEY-----\n" + "QUJD" * 16,
        "passwords.csv": "site,user,password\na,b,c",
        "staging.env.txt": "REGION=north",
        "token.txt": "abc123def456",
    }
    others = {
        "ci.yml": "token: ${{ secrets.TOKEN }}\nid-token: write\nmax_tokens: 4000",
        "password-policy.txt": "A password must have twelve letters, and is changed every year.",
        "secret-garden.md": "The secret: nobody knew the password.",
        "secrets.py": "def token():\n    password = read()\n",
    }
    for name, text in (secrets | others).items():
        write(name, text)
    found = sort_paths([tmp_path])
    assert ([name for _, name in found.documents], found.graphs) == (list(others), [])
    assert all(name in found.warnings[0] for name in secrets)
    assert found.skipped == []
    assert len(sort_paths([tmp_path, tmp_path / "config/app.yml"]).documents) == len(others) + 1
