"""The managed server with a real Neo4j. Starts are slow, so these tests share one home."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from neo4j import GraphDatabase

from clew.graph_store.errors import ClewError, UserError
from clew.graph_store.server import ManagedServer
from clew.graph_store.server.folder import ServerFolder
from clew.graph_store.server.java import java_for
from clew.graph_store.server.processes import is_running
from clew.graph_store.server.releases import RELEASES

LTS, CURRENT = RELEASES[0], RELEASES[-1]

START = f"""
import json, sys
from pathlib import Path
from clew.graph_store.server import ManagedServer
server = ManagedServer(Path(sys.argv[1]), release="{LTS.version}")
uri = server.start().uri
print(json.dumps({{"uri": uri, "pid": server.status().pid, "modules": list(sys.modules)}}))
"""


def start_command(home):
    return subprocess.Popen([sys.executable, "-c", START, home], stdout=subprocess.PIPE)


def result_of(command):
    return json.loads(command.communicate(timeout=600)[0])


def query(credentials, text):
    auth = (credentials.username, credentials.password)
    with GraphDatabase.driver(credentials.uri, auth=auth) as driver:
        return [record.values() for record in driver.execute_query(text).records]


def has_its_data(credentials):
    return query(credentials, "MATCH (n:Kept) RETURN n.name") == [["Ariadne"]]


def wait_until(condition):
    patience = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < patience
        time.sleep(0.1)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("managed") / "Ann's home"
    (home / "server").mkdir(parents=True)
    (home / "server" / "custom.conf").write_text("server.memory.pagecache.size = 64m\n")
    yield home
    ManagedServer(home).stop()


@pytest.fixture(scope="module")
def first_starts(home):
    commands = [start_command(home), start_command(home)]
    results = [result_of(command) for command in commands]
    query(ManagedServer(home).start(), "CREATE (:Kept {name: 'Ariadne'})")
    return results


@pytest.fixture
def server(home, first_starts):
    return ManagedServer(home)


@pytest.fixture
def folder(home):
    return ServerFolder(home / "server")


@pytest.fixture
def newer_java(monkeypatch):
    homes = [value for name, value in os.environ.items() if name.startswith("JAVA_HOME")]
    for candidate in ["", *homes, *Path("/usr/lib/jvm").glob("*")]:
        monkeypatch.setenv("JAVA_HOME", str(candidate))
        try:
            return java_for(CURRENT)
        except UserError:
            continue
    pytest.skip(f"no Java {CURRENT.oldest_java} or later is installed")


def test_two_commands_at_once_share_one_server(first_starts):
    one, other = first_starts
    assert one["pid"] is not None
    assert (one["uri"], one["pid"]) == (other["uri"], other["pid"])


def test_a_running_server_is_reused_without_slow_imports(server, home):
    server.start()
    result = result_of(start_command(home))
    assert result["pid"] == server.status().pid
    assert not {"filelock", "httpx", "neo4j"} & set(result["modules"])


def test_the_server_is_private(server):
    credentials = server.start()
    settings = dict(query(credentials, "SHOW SETTINGS YIELD name, value"))
    assert settings["dbms.security.auth_enabled"] == "true"
    assert settings["dbms.security.allow_csv_import_from_file_urls"] == "false"
    assert settings["dbms.usage_report.enabled"] == "false"
    assert settings["client.allow_telemetry"] == "false"

    sockets = psutil.Process(server.status().pid).net_connections("inet")
    [listening] = [s.laddr for s in sockets if s.status in (psutil.CONN_LISTEN, psutil.CONN_NONE)]
    assert credentials.uri == f"bolt://{listening.ip.removeprefix('::ffff:')}:{listening.port}"
    assert credentials.uri.startswith("bolt://127.0.0.1:")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_only_the_owner_can_read_the_password(server, folder):
    password = server.start().password.encode()
    files = [path for path in folder.path.rglob("*") if path.is_file()]
    assert [path for path in files if password in path.read_bytes()] == [folder.identity_file]
    assert folder.identity_file.stat().st_mode & 0o777 == 0o600


def test_a_new_database_is_small(server, folder):
    assert sum(path.stat().st_size for path in folder.data.rglob("*")) < 20_000_000


def test_custom_settings_apply(server):
    shown = query(server.start(), "SHOW SETTINGS 'server.memory.pagecache.size' YIELD value")
    assert shown == [["64.00MiB"]]


def test_a_dead_watchdog_is_replaced(server, folder):
    server.start()
    before = folder.run()
    psutil.Process(before.watchdog_pid).kill()
    wait_until(lambda: not is_running(before.watchdog_pid, before.token))
    server.start()
    assert folder.run().pid == before.pid
    assert is_running(folder.run().watchdog_pid, before.token)


def test_use_keeps_it_up_and_idleness_stops_it(server, home, folder):
    credentials = server.start()
    run = folder.run()
    impatient = ManagedServer(home, idle_minutes=2 / 60)
    for _ in range(50):
        impatient.touch()
        time.sleep(0.1)
    assert folder.run() == run

    wait_until(lambda: not server.status().running)
    wait_until(lambda: not is_running(run.watchdog_pid, run.token))
    assert server.start() == credentials
    assert has_its_data(credentials)


def test_a_killed_server_recovers_even_if_its_port_was_taken(server, folder):
    before = server.start()
    process = psutil.Process(server.status().pid)
    process.kill()
    wait_until(lambda: not process.is_running() or process.status() == psutil.STATUS_ZOMBIE)
    assert not server.status().running

    time.sleep(1)  # Its last thread closes the port.
    with socket.create_server(("127.0.0.1", folder.identity().port)):
        after = server.start()
    assert after.uri != before.uri
    assert after.password == before.password
    assert has_its_data(after)


def test_stop_ends_both_processes(server, folder):
    server.start()
    run = folder.run()
    assert server.stop()
    assert not is_running(run.pid, run.token)
    assert not is_running(run.watchdog_pid, run.token)
    assert not server.stop()
    assert server.status().release == LTS.version


def test_a_failed_start_gives_its_reason(clew_home):
    (clew_home / "server").mkdir()
    (clew_home / "server" / "custom.conf").write_text("no.such.setting=1\n")
    server = ManagedServer(clew_home)
    with pytest.raises(ClewError, match=r"did not start: .*no\.such\.setting.*server\.log"):
        server.start()
    assert not server.status().running


def test_an_upgrade_is_undone_if_it_fails_and_keeps_the_data(server, home, tmp_path, newer_java):
    server.stop()
    server = ManagedServer(shutil.copytree(home, tmp_path / "home"))
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(CURRENT.settings, "no.such.setting", "1")
            with pytest.raises(ClewError, match=f"undone, and this home stays on {LTS.version}"):
                server.upgrade()
        assert server.status().release == LTS.version

        status = server.upgrade()
        credentials = server.start()
        assert (status.running, status.release) == (True, CURRENT.version)
        assert [CURRENT.version] in [row[1] for row in query(credentials, "CALL dbms.components()")]
        assert has_its_data(credentials)
        assert server.upgrade() == status
    finally:
        server.stop()
