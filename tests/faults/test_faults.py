"""Killed processes, lost locks and rival writers. `benchmarks/faults.py` kills Neo4j too."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier
from uuid import uuid4

import pytest

from clew.agent import ClewError
from clew.agent.learning.verdicts import REFUTED
from clew.cypher.labels import marker
from clew.cypher.statements import statement
from clew.graph_store.progress import NOTICE
from clew.graph_store.server.locks import holding
from support.command_line import clew, point_at, write
from support.potteries import export, names

DIES_IN_A_LOAD = """
import os, sys
from clew.agent import Agent
from clew.graph_store.connection import Connection

def write(self, query, *rest, real=Connection.write):
    rows = real(self, query, *rest)
    if sys.argv[1] in query:
        os.kill(os.getpid(), 9)
    return rows

Connection.write = write
Agent().load(*sys.argv[2:], allow_shared=True)
"""
DIES_WITH_A_LOCK = """
import os, pathlib, sys
from clew.graph_store.server.locks import holding
with holding(pathlib.Path(sys.argv[1]), "download", print):
    os.kill(os.getpid(), 9)
"""


def dies(script, *arguments):
    assert subprocess.run([sys.executable, "-c", script, *map(str, arguments)]).returncode == -9


def count(agent, pattern):
    space = agent.settings.space
    pattern = pattern.replace("MARKER", marker(space)).replace("SPACE", f"{{space: '{space}'}}")
    return agent.cypher(f"RETURN COUNT {{ {pattern} }} AS n")[0]["n"]


def test_a_load_killed_as_it_publishes_is_finished(new_agent, neo4j_server, monkeypatch, tmp_path):
    agent = new_agent()
    notes = write(tmp_path / "notes.md", "# Kilns\n\nThe kiln of Petra Lund burns hot.\n")
    agent.load(write(tmp_path / "a.tsv", "Ada Voss\tknows\tBob Hale\n"), notes, allow_shared=True)
    more = write(tmp_path / "b.tsv", "Petra Lund\tknows\tAda Voss\n")
    point_at(monkeypatch, neo4j_server, agent.settings.space)
    dies(DIES_IN_A_LOAD, "s.graph = CASE", more)
    assert names(agent.ask("Who does Petra Lund know?")) == {"Ada Voss"}

    assert "Its lock was taken over" in clew("load", more).err
    assert count(agent, "(e:ClewEntry SPACE) WHERE e.member IS NOT NULL") == 3
    assert count(agent, "(e:ClewEntity SPACE) WHERE e.nodes IS NOT NULL") == 1
    assert NOTICE not in clew("load", more).err


def test_documents_killed_while_clustered_are_finished(
    new_agent, neo4j_server, monkeypatch, tmp_path
):
    agent = new_agent()
    for name in ("Harnwick", "Tromsdal", "Lindholm"):
        write(tmp_path / f"{name}.md", f"# {name}\n\n{name} is a town with a harbour.\n")
    point_at(monkeypatch, neo4j_server, agent.settings.space)
    dies(DIES_IN_A_LOAD, "SET p.theme", tmp_path)
    assert agent.stats().passages == 3
    assert agent.load(tmp_path).communities >= 1
    assert count(agent, "(p:ClewPassage SPACE), (:ClewTheme {space: p.space, id: p.theme})") == 3


def test_a_writer_that_lost_its_lock_stops(new_agent):
    agent, other = new_agent(), new_agent()
    space, server = agent._knowledge.space, other._knowledge.space.records
    holders = (
        "SHOW TRANSACTIONS YIELD transactionId AS id, activeLockCount AS n WHERE n > 0 RETURN id"
    )
    before = server.read(holders)
    with pytest.raises(ClewError, match="Run the command again"), space.locked():
        [holder] = [row for row in server.read(holders) if row not in before]
        server.write("TERMINATE TRANSACTION $id", holder)
        agent.define("urn", "Vase")
    assert agent.glossary() == {}


def test_an_index_that_failed_is_rebuilt(new_agent):
    """A value too long to index stands in for a full disk."""
    stages, label = [], f"Clew_{uuid4().hex}"
    server = new_agent(progress=lambda stage, *_: stages.append(stage))._knowledge.space.records
    wait, index = statement("store.await_index"), {"index": label.lower()}
    server.write(f"CREATE (:{label}:ClewLoaded {{text: $text}})", {"text": "x" * 20_000})
    server.write(f"CREATE INDEX {label.lower()} FOR (n:{label}) ON n.text")
    try:
        with pytest.raises(ClewError):
            server.read(wait, index)
    finally:
        server.write(f"MATCH (n:{label}) DELETE n")
    server.read(wait, index)
    server.write(f"DROP INDEX {label.lower()}")
    assert "Rebuilding" in stages[-1]


def test_loads_of_overlapping_files_all_finish(new_agent, tmp_path):
    space = new_agent().settings.space
    lines = [f"Potter {n}\tknows\tPotter {n + 1}\n" for n in range(40)]
    parts = lines[:30], lines[:9:-1], lines[::2]
    files = [write(tmp_path / f"{n}.tsv", "".join(part)) for n, part in enumerate(parts)]
    agents = [new_agent(space=space) for _ in files]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda agent, file: agent.load(file, allow_shared=True), agents, files))
    assert (count(agents[0], "(:MARKER)"), count(agents[0], "(:MARKER)-->()")) == (41, 40)


def test_one_verdict_from_sixteen_writers_counts_once(new_agent, tmp_path):
    agent, start = new_agent(), Barrier(16)
    agent.load(export(tmp_path / "graph.jsonl"), allow_shared=True)
    result = agent.ask("Who made Dawn Heron?")

    def refute(writer):
        start.wait(60)
        return writer.feedback(result.turn, fact=result.evidence[0].facts[0].id).event

    with ThreadPoolExecutor(16) as pool:
        events = set(pool.map(refute, [new_agent(space=agent.settings.space) for _ in range(16)]))
    assert [event.id for event in agent.events()] == list(events - {None})
    assert [belief.weight for belief in agent.beliefs("fact")] == [REFUTED]


def test_the_file_lock_of_a_dead_process_is_taken_over_once(tmp_path):
    dies(DIES_WITH_A_LOCK, tmp_path / "lock")
    stages = []
    for _ in range(2):
        with holding(tmp_path / "lock", "download", lambda stage, *_: stages.append(stage)):
            pass
    assert stages == [f"{NOTICE}An earlier download was cut short. Its lock was taken over."]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_is_explained():
    command = [Path(sys.executable).with_name("clew"), "db", "status", "--json"]
    with Path("/dev/full").open("w") as full:
        ran = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)
    assert "Free some disk space" in ran.stderr
