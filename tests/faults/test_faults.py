"""Killed processes, lost locks and rival writers. `benchmarks/faults.py` kills Neo4j too."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import Context
from itertools import count as count_from
from math import inf
from pathlib import Path
from threading import Barrier
from uuid import uuid4

import pytest

from clew.agent import ClewError
from clew.agent.learning.verdicts import REFUTED
from clew.cypher.labels import marker
from clew.cypher.statements import statement
from clew.graph_store.connection import Connection, Transaction
from clew.graph_store.progress import NOTICE
from clew.graph_store.server.locks import holding
from support.command_line import clew, point_at, write
from support.contents import graph_of, leftovers
from support.potteries import agent_on, export, names
from support.relays import relay

DIES_IN_A_LOAD = """
import os, sys
from clew.agent import Agent
from clew.graph_store.connection import Connection

def write(self, query, *rest, real=Connection.write):
    if sys.argv[1] in query:
        os.kill(os.getpid(), 9)
    return real(self, query, *rest)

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


def test_a_load_killed_once_it_has_committed_is_finished_by_a_question(
    new_agent, neo4j_server, monkeypatch, tmp_path
):
    stages = []
    agent = new_agent(progress=lambda stage, *_: stages.append(stage))
    write(tmp_path / "notes.md", "# Kilns\n\nThe kiln of Petra Lund burns hot.\n")
    write(tmp_path / "b.tsv", "Petra Lund\tknows\tAda Voss\n")
    point_at(monkeypatch, neo4j_server, agent.settings.space)
    dies(DIES_IN_A_LOAD, "SET p.theme", tmp_path)
    assert names(agent.ask("Who does Petra Lund know?")) == {"Ada Voss"}
    assert "Its lock was taken over" in "".join(stages)
    assert count(agent, "(p:ClewPassage SPACE), (:ClewTheme {space: p.space, id: p.theme})") == 1
    assert count(agent, "(e:ClewEntity SPACE) WHERE e.nodes IS NOT NULL") == 1
    assert NOTICE not in clew("load", tmp_path).err


class Death(BaseException):
    pass


@pytest.mark.parametrize("work", ["in place", "beside", "restore"])
def test_a_change_that_dies_at_any_write_leaves_the_old_state_or_the_new(
    new_agent, monkeypatch, tmp_path, work
):
    agent = new_agent()
    victim = new_agent(space=agent.settings.space)
    (folder := tmp_path / "files").mkdir()
    left = [inf]

    def save(boat):
        write(folder / "boats.tsv", f"Ada\towns\t{boat}\nBo\towns\tAuk\n")
        write(folder / "log.md", f"The {boat} left at dawn.")
        return folder

    def state():
        graph, sources = graph_of(agent, keys=True), agent.sources()
        found = agent._knowledge.view("ada").library.search("left at dawn").hits
        return graph, agent.stats(), sources, [hit.text for hit in found]

    def mortal(real):
        def call(*arguments, **options):
            left[0] -= 1
            if left[0] < 0:
                raise Death  # and so does every later write, as in a process that is gone
            return real(*arguments, **options)

        return call

    states, given = {}, {}
    for boat in ("Skua", "Tern"):
        agent.load(save(boat), allow_shared=True)
        states[boat], given[boat] = state(), agent.export(tmp_path / f"{boat}.clew").path
    if work == "beside":
        monkeypatch.setattr(sys.modules["clew.graph_store.loading.load"], "ONE_TRANSACTION", 0)
    for kind, name in ((Connection, "write"), (Transaction, "run")):
        monkeypatch.setattr(kind, name, mortal(getattr(kind, name)))
    now, outcomes = "Tern", set()
    for writes in count_from(8, {"in place": 15, "beside": 14, "restore": 35}[work]):
        other, left[0] = {"Tern": "Skua", "Skua": "Tern"}[now], writes
        with suppress(Death):
            victim.load(given[other] if work == "restore" else save(other), replace=True)
        is_done, left[0] = left[0] >= 0, inf
        found = state()
        assert found in states.values()
        outcomes.add(found == states[other])
        now = other if found == states[other] else now
        if is_done:
            break
    assert (outcomes, leftovers(agent)) == ({False, True}, 0)


def test_a_turn_that_a_load_overtakes_is_taken_again(new_agent, tmp_path):
    agent = new_agent()
    loader, loads = new_agent(space=agent.settings.space), ["Ada\towns\tSkua\n"]
    agent.load(write(tmp_path / "a.tsv", "Bo\towns\tAuk\nAda\towns\tTern\n"), allow_shared=True)

    def overtake(event):
        if loads:
            Context().run(loader.load, write(tmp_path / "a.tsv", loads.pop()))

    assert names(agent.ask("What does Ada own?", on_event=overtake)) == {"Skua"}
    assert len(agent.history()) == 1


@pytest.mark.parametrize("cut_after", [b"ClewTurn", b"\xb0\x12", b"ClewContent"])
def test_an_outage_is_ridden_out_and_doubles_nothing(new_agent, neo4j_server, tmp_path, cut_after):
    """The second is Bolt's COMMIT, which the server gets and cannot answer."""
    path = write(tmp_path / "a.tsv", "Ada\towns\tTern\n")
    with relay(neo4j_server) as line, agent_on(line.credentials) as agent:
        agent.stats()
        line.cut(after=cut_after, seconds=0.7)
        assert agent.ask("I live in Lyon.").status == "noted"
        agent.load(path, allow_shared=True)
        assert line.was_cut
        assert (len(agent.history()), len(agent.memories()), agent.stats().relationships) == (
            1,
            1,
            1,
        )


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
