"""Whatever a file holds, it is read or refused by name. Nothing else is raised."""

import json
import random

import pytest

from clew.agent.documents.names import Usage
from clew.agent.documents.passages import new_passage, placed
from clew.agent.readers.documents import read_document
from clew.agent.readers.preview import preview
from clew.graph_store.errors import UserError
from support.mutations import DOCUMENTS, GRAPHS, mutated

ROUNDS = 100


def analysed(path):
    document = read_document(path, path.name)
    usage = Usage(part.text for part in document.parts)
    return [new_passage(document, "", each, usage) for each in placed(document, "")]


@pytest.mark.parametrize("text", ["July 2015 was hot.", "May 2024: it moved.", "May and June"])
def test_a_line_may_open_with_a_month(write, text):
    [passage] = analysed(write("note.md", f"Ada Quill left. {text}"))
    assert {each.folded for each in passage.mentions} == {"ada quill"}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_damaged_document_is_read_or_refused(write, name):
    chance = random.Random(name)
    assert analysed(write(name, DOCUMENTS[name]))
    for _ in range(ROUNDS):
        path = write(name, mutated(DOCUMENTS[name].encode(), chance))
        try:
            json.dumps(analysed(path), ensure_ascii=False).encode()
        except UserError as error:
            assert name in str(error)


@pytest.mark.parametrize("name", GRAPHS)
def test_a_damaged_graph_file_is_read_or_skipped(write, name):
    chance, ports = random.Random(name), write("ports.csv", "id,name\n1,Bergen\n2,Oban")
    assert not preview([write(name, GRAPHS[name]), ports]).skipped
    for _ in range(ROUNDS):
        found = preview([write(name, mutated(GRAPHS[name].encode(), chance)), ports])
        assert found.catalog.label("Port").count >= 2
        for each in found.skipped:
            assert name in each.reason and "could not be read (" not in each.reason
