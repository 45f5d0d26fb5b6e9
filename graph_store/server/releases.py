"""The Neo4j releases that Clew can run, each pinned jar by jar."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

from clew.graph_store.errors import UserError


@dataclass(frozen=True)
class Jar:
    path: str
    """Where it lies in a Maven repository."""
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def matches(self, file: Path) -> bool:
        if not file.is_file() or file.stat().st_size != self.size:
            return False
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest() == self.sha256


@dataclass(frozen=True)
class Release:
    version: str
    oldest_java: int
    main_class: str
    settings: Mapping[str, str] = field(default_factory=dict)
    """Settings that only this release knows: an unknown one stops a server from starting."""
    java_options: tuple[str, ...] = ()

    def jars(self) -> list[Jar]:
        listing = files("clew.graph_store.server") / "checksums" / f"{self.version}.tsv"
        rows = (line.split("\t") for line in listing.read_text("utf-8").splitlines())
        return [Jar(path, int(size), sha256) for sha256, size, path in rows]


# Left alone, a stopping server waits 5 s for network activity that cannot come.
_QUIET_PERIOD = "internal.dbms.bolt.netty_server_shutdown_quiet_period"

RELEASES = (
    Release("5.26.30", 17, "org.neo4j.server.CommunityEntryPoint", {_QUIET_PERIOD: "0"}),
    Release(
        "2026.10.2",
        21,
        "org.neo4j.server.Neo4jCommunity",
        {
            "dbms.fleet_manager.enabled": "false",
            "server.fleet_discovery.enabled": "false",
            f"{_QUIET_PERIOD}_duration": "0s",
        },
        ("--add-modules=jdk.incubator.vector",),
    ),
)
"""Oldest first. A release stays listed for as long as homes may hold it."""


def release_named(version: str) -> Release:
    for release in RELEASES:
        if release.version == version:
            return release
    known = " and ".join(release.version for release in RELEASES)
    raise UserError(
        f"This version of Clew runs Neo4j {known}, not {version}. "
        f"Install the version of Clew that uses {version}."
    )
