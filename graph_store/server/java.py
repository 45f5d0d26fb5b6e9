"""Finding a Java runtime that can run Neo4j."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from clew.graph_store.errors import UserError
from clew.graph_store.server.releases import RELEASES, Release

INSTALL_COMMANDS = {
    "darwin": "brew install --cask temurin@21",
    "win32": "winget install EclipseAdoptium.Temurin.21.JRE",
    "linux": "sudo apt install openjdk-21-jre-headless",
}


@dataclass(frozen=True)
class Java:
    executable: str
    version: int


def java_for(release: Release) -> Java:
    """The runtime in `JAVA_HOME` if it can run the release, else the one on `PATH`."""
    found = _installed()
    for java in found:
        if java.version >= release.oldest_java:
            return java
    raise _none_fits(release, found)


def newest_runnable() -> Release:
    found = _installed()
    for release in reversed(RELEASES):
        if any(java.version >= release.oldest_java for java in found):
            return release
    raise _none_fits(RELEASES[0], found)


def _installed() -> list[Java]:
    executables = [shutil.which("java")]
    if home := os.environ.get("JAVA_HOME"):
        executables.insert(0, shutil.which("java", path=Path(home, "bin")))
    unique = dict.fromkeys(str(Path(path).absolute()) for path in executables if path)
    return [Java(path, version) for path in unique if (version := _major_version(path))]


def _major_version(executable: str) -> int | None:
    """None for what is not a runtime, such as the placeholder that macOS ships."""
    try:
        result = subprocess.run(
            [executable, "-version"], capture_output=True, text=True, errors="replace", timeout=60
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    match = re.search(r'version "(?:1\.)?(\d+)', result.stderr + result.stdout)
    return int(match[1]) if match else None


def _none_fits(release: Release, found: list[Java]) -> UserError:
    seen = " and ".join(f"{java.executable} is Java {java.version}" for java in found)
    command = INSTALL_COMMANDS.get(sys.platform)
    how = f"with `{command}` or " if command else ""
    return UserError(
        f"Neo4j {release.version} needs Java {release.oldest_java} or later, but "
        f"{seen or 'there is no Java in JAVA_HOME or on PATH'}. Install Java 21 {how}from "
        "https://adoptium.net and put it on PATH or in JAVA_HOME. "
        "Or set NEO4J_URI to use a server of your own."
    )
