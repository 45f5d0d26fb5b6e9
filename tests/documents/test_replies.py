"""Replies of the size that was asked for, from files as people write them."""

import docx
import pytest

from support.potteries import agent_on, names

FILES = {
    "manual.rst": """Larder
======

Expiry
------

Entries are dropped after an hour. To keep them for good, pass ``ttl=0``:

.. code-block:: python

    cache = Larder(ttl=0)

Backends
--------

Larder can store its entries in:

* memory
* Redis
* SQLite
""",
    "bylaws-2018.md": "# Bylaws (2018)\n\nA member may borrow a canoe for 3 days.\n",
    "bylaws-2023.md": "# Bylaws (2023)\n\nA member may borrow a canoe for 5 days.\n",
    "huts.md": """# Mountain huts

| Hut | Beds | Price | Warden |
|---|---|---|---|
| Corrie | 12 | £18 | Ewan Roy |
| Lochan | 40 | £25 | Isla Munro |
| Tarn | 8 | £9 | Ewan Roy |
""",
}
FERRIES = [("Ferry", "Cars", "Captain"), ("Puffin", "30", "Ada Holm"), ("Skua", "120", "Bo Lind")]


@pytest.fixture(scope="module")
def agent(neo4j_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("replies")
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    document = docx.Document()
    for row, cells in zip(document.add_table(3, 3).rows, FERRIES, strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text
    document.save(folder / "ferries.docx")
    with agent_on(neo4j_server) as agent:
        agent.load(folder)
        yield agent


def test_a_how_to_gets_its_sentence_its_code_and_its_citation(agent):
    text = agent.ask("How do I stop entries from expiring?").text
    assert "pass ttl=0:\n```\ncache = Larder(ttl=0)\n```\n(manual.rst:" in text


def test_a_list_gets_all_of_its_items(agent):
    assert names(agent.ask("Where can Larder store its entries?")) == {"memory", "Redis", "SQLite"}


def test_sources_that_disagree_are_both_shown_the_newer_first(agent):
    result = agent.ask("How long may a member borrow a canoe?")
    assert names(result) == {"5 days"}
    assert result.text.index("bylaws-2023") < result.text.index("bylaws-2018")


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Who is the warden of Lochan?", {"Isla Munro"}),
        ("Which hut has the most beds?", {"Lochan"}),
        ("Which hut has the lowest price?", {"Tarn"}),
        ("How many huts does Ewan Roy look after?", {"2"}),
        ("Which huts have more than 10 beds?", {"Corrie", "Lochan"}),
        ("Which ferry takes the most cars?", {"Skua"}),
        ("Who is the warden of Gorse?", set()),
    ],
)
def test_a_table_is_read_as_rows(agent, question, wanted):
    assert names(agent.ask(question)) == wanted
