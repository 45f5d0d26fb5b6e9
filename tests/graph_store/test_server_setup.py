"""What the managed server does before, or without, a running Neo4j."""

import os
import subprocess
import sys

import pytest

from clew.graph_store.errors import UserError
from clew.graph_store.server import ManagedServer
from clew.graph_store.server.configuration import write_settings
from clew.graph_store.server.folder import Identity, Run, ServerFolder
from clew.graph_store.server.java import java_for, newest_runnable
from clew.graph_store.server.releases import RELEASES

LTS, CURRENT = RELEASES[0], RELEASES[-1]


@pytest.fixture
def install_java(tmp_path, monkeypatch):
    """Hides the machine's Java, and gives a way to install one that only tells its version."""
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "PATH" / "bin"))

    def install(variable, banner):
        if os.name == "nt":
            pytest.skip("the stand-in is a shell script")
        java = tmp_path / variable / "bin" / "java"
        java.parent.mkdir(parents=True)
        java.write_text(f"#!/bin/sh\necho '{banner}' >&2\n")
        java.chmod(0o755)
        if variable == "JAVA_HOME":
            monkeypatch.setenv(variable, str(tmp_path / variable))
        return str(java)

    return install


@pytest.fixture
def folder(clew_home):
    folder = ServerFolder(clew_home / "server")
    folder.path.mkdir()
    return folder


def test_no_java_says_what_to_install(install_java, clew_home):
    with pytest.raises(UserError, match=r"no Java in JAVA_HOME or on PATH\. Install Java 21"):
        ManagedServer(clew_home).start()
    assert ManagedServer(clew_home).status().release is None


def test_an_old_java_is_named(install_java, clew_home):
    java = install_java("PATH", 'java version "1.8.0_402"')
    with pytest.raises(UserError, match=f"needs Java 17 or later, but {java} is Java 8"):
        ManagedServer(clew_home).start()


@pytest.mark.parametrize(
    ("version", "release"), [("17.0.15", LTS), ("21", CURRENT), ("25-ea", CURRENT)]
)
def test_the_release_follows_java(install_java, version, release):
    install_java("PATH", f'Picked up JAVA_TOOL_OPTIONS: -Xmx1g\nopenjdk version "{version}" 2025')
    assert newest_runnable() == release


def test_java_home_comes_first_where_it_fits(install_java):
    in_home = install_java("JAVA_HOME", 'openjdk version "17.0.1"')
    on_path = install_java("PATH", 'openjdk version "21.0.1"')
    assert [java_for(LTS).executable, java_for(CURRENT).executable] == [in_home, on_path]


def test_a_placeholder_is_not_taken_for_java(install_java):
    install_java("PATH", "Unable to locate a Java Runtime.")
    with pytest.raises(UserError, match="no Java"):
        newest_runnable()


def test_an_upgrade_that_java_holds_back_says_so(install_java, folder, clew_home):
    install_java("PATH", 'openjdk version "17.0.1"')
    folder.save_identity(Identity(LTS.version, 20_000, "password"))
    with pytest.raises(UserError, match=f"Neo4j {CURRENT.version} needs Java 21"):
        ManagedServer(clew_home).upgrade()
    assert ManagedServer(clew_home).status().release == LTS.version


def test_a_release_that_clew_does_not_know_is_refused(folder, clew_home):
    folder.save_identity(Identity("2099.1.0", 20_000, "password"))
    with pytest.raises(UserError, match=r"not 2099\.1\.0"):
        ManagedServer(clew_home).start()


def test_an_unused_home_is_left_untouched(tmp_path):
    server = ManagedServer(tmp_path / "home")
    server.touch()
    status = server.status()
    assert (status.running, status.uri, status.pid, server.stop()) == (False, None, None, False)
    assert not (tmp_path / "home").exists()


def test_a_recycled_process_id_is_never_signalled(folder, clew_home):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        folder.save_identity(Identity(LTS.version, 20_000, "password"))
        folder.save_run(Run("0123abcd", stranger.pid, stranger.pid, ready=True))
        server = ManagedServer(clew_home)
        assert not server.status().running
        assert not server.stop()
        stranger.communicate(b"\n")
    assert stranger.returncode == 0


@pytest.mark.parametrize("content", [None, "", '{"port": 1}'])
def test_data_without_its_password_is_not_started_afresh(folder, clew_home, content):
    (folder.data / "databases" / "system").mkdir(parents=True)
    if content is not None:
        folder.identity_file.write_text(content)
    with pytest.raises(UserError, match=r"server\.json.* missing or damaged"):
        ManagedServer(clew_home).start()


def test_a_home_that_is_not_a_folder_is_the_users_error(tmp_path):
    (tmp_path / "home").write_text("a file")
    with pytest.raises(UserError, match="CLEW_HOME"):
        ManagedServer(tmp_path / "home").start()


@pytest.mark.parametrize("minutes", [-1, float("nan")])
def test_an_impossible_idle_time_is_refused(clew_home, minutes):
    with pytest.raises(UserError, match="idle time"):
        ManagedServer(clew_home, idle_minutes=minutes)


def test_discovery_is_off_in_the_release_that_has_it(folder):
    write_settings(folder, CURRENT, 20_000)
    lines = (folder.conf / "neo4j.conf").read_text().splitlines()
    assert "server.fleet_discovery.enabled=false" in lines
    assert "dbms.fleet_manager.enabled=false" in lines


def test_a_malformed_custom_setting_is_located(folder):
    folder.custom_settings.write_text("# more memory\nheap 4g\n")
    with pytest.raises(UserError, match=r"custom\.conf, line 2"):
        write_settings(folder, LTS, 20_000)
