import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from clew.graph_store.errors import ClewError, UserError
from clew.graph_store.progress import silent
from clew.graph_store.server import download
from clew.graph_store.server.cache import fetch
from clew.graph_store.server.releases import RELEASES
from support.repository import running_repository

needs_maven = pytest.mark.skipif(not shutil.which("mvn"), reason="Maven is not installed")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CLEW_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(download, "PAUSE_SECONDS", 0)
    return tmp_path / "cache" / "neo4j" / "1.0"


@pytest.fixture
def repository(monkeypatch):
    with running_repository() as repository:
        monkeypatch.setenv("CLEW_MAVEN_REPOSITORY", repository.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield repository


def test_jars_are_fetched_once_with_progress(repository, folder):
    jars = [repository.publish("a", 200_000), repository.publish("b", 50_000)]
    reports = []

    assert fetch("1.0", jars, lambda *report: reports.append(report)) == folder
    assert [(folder / jar.name).read_bytes() for jar in jars] == list(repository.files.values())
    done = [done for _, done, _ in reports]
    assert done == sorted(done)
    assert 200_000 in done
    assert reports[-1] == ("Downloading Neo4j 1.0", 250_000, 250_000)

    reports.clear()
    fetch("1.0", jars, lambda *report: reports.append(report))
    assert (len(repository.requests), reports) == (2, [])


def test_a_dropped_connection_is_resumed(repository, folder):
    jar = repository.publish("a", 25_000)
    repository.hang_up_after = 10_000
    fetch("1.0", [jar], silent)
    assert [offset for _, offset in repository.requests] == [0, 10_000, 20_000]
    assert (folder / jar.name).read_bytes() == repository.files[jar.path]


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_the_next_run_carries_on_after_a_failure(repository, folder, honours_ranges):
    jar = repository.publish("a", 25_000)
    repository.hang_up_after = 1_000
    with pytest.raises(ClewError, match=r"Could not download a-1\.0\.jar .* again"):
        fetch("1.0", [jar], silent)
    assert not list(folder.glob("*.jar"))

    repository.hang_up_after = None
    repository.honours_ranges = honours_ranges
    fetch("1.0", [jar], silent)
    assert repository.requests[3:] == [(jar.path, 3_000)]
    assert (folder / jar.name).read_bytes() == repository.files[jar.path]


@pytest.mark.parametrize("served", [b"x" * 1_000, b"<html>Sign in</html>", b"x" * 5_000])
def test_other_content_is_refused_and_not_kept(repository, folder, served):
    jar = repository.publish("a", 1_000)
    repository.files[jar.path] = served
    with pytest.raises(ClewError, match="does not match its pinned checksum"):
        fetch("1.0", [jar], silent)
    assert not list(folder.glob("a-*"))


@pytest.mark.parametrize("name", ["a-1.0.jar", "a-1.0.jar.part"])
def test_a_damaged_file_in_the_cache_is_replaced(repository, folder, name):
    jars = [repository.publish("a", 1_000), repository.publish("b", 1_000)]
    fetch("1.0", jars[1:], silent)
    (folder / name).write_bytes(b"x" * 1_000)
    fetch("1.0", jars, silent)
    assert (folder / "a-1.0.jar").read_bytes() == repository.files[jars[0].path]
    assert len(repository.requests) == 2


def test_a_missing_jar_is_named_and_the_mirrors_password_is_not(repository, monkeypatch):
    jar = repository.publish("a", 10)
    repository.files.clear()
    monkeypatch.setenv("CLEW_MAVEN_REPOSITORY", repository.url.replace("//", "//me:hunter2@"))
    with pytest.raises(ClewError, match=r"a-1\.0\.jar .* status 404") as raised:
        fetch("1.0", [jar], silent)
    assert "hunter2" not in str(raised.value)


def test_an_unreachable_repository_is_named(repository):
    jar = repository.publish("a", 10)
    repository.shutdown()
    repository.server_close()
    with pytest.raises(ClewError, match=f"from {repository.url}"):
        fetch("1.0", [jar], silent)


def test_a_repository_that_is_not_a_url_is_the_users_error(repository, monkeypatch):
    monkeypatch.setenv("CLEW_MAVEN_REPOSITORY", "my mirror")
    with pytest.raises(UserError, match="CLEW_MAVEN_REPOSITORY"):
        fetch("1.0", [repository.publish("a", 10)], silent)


def test_a_cache_that_cannot_be_written_is_the_users_error(repository, tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(UserError, match="CLEW_CACHE"):
        fetch("1.0", [repository.publish("a", 10)], silent)


def test_fetches_at_once_download_each_jar_once(repository):
    jars = [repository.publish(name, 300_000) for name in "abcd"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: fetch("1.0", jars, silent), range(4)))
    assert sorted(repository.requests) == [(jar.path, 0) for jar in jars]


@needs_maven
def test_maven_fetches_pinned_jars_and_is_checked_too(folder, monkeypatch):
    monkeypatch.delenv("CLEW_MAVEN_REPOSITORY", raising=False)
    jars = RELEASES[0].jars()
    with_classifier = next(jar for jar in jars if jar.name.endswith("-linux-x86_64.jar"))
    altered = replace(jars[0], sha256="0" * 64)

    with pytest.raises(ClewError, match=f"Maven's copy of {altered.path} does not match"):
        fetch("1.0", [with_classifier, altered], silent)
    assert list(folder.glob("*.jar")) == [folder / with_classifier.name]


@needs_maven
@pytest.mark.skipif(os.name == "nt", reason="mvn.cmd words this differently")
def test_a_failing_maven_is_quoted_with_the_way_round_it(tmp_path, monkeypatch):
    monkeypatch.delenv("CLEW_MAVEN_REPOSITORY", raising=False)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(ClewError, match=r"Maven could not .*JAVA_HOME.*CLEW_MAVEN_REPOSITORY="):
        fetch("1.0", RELEASES[0].jars()[:1], silent)


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.version)
def test_each_release_ships_its_checksums(release):
    jars = release.jars()
    assert f"neo4j-{release.version}.jar" in {jar.name for jar in jars}
    assert len({jar.name for jar in jars}) == len(jars)
