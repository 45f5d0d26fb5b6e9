"""The jars of each release, in a folder that all of a user's homes share."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_cache_path

from clew.graph_store.errors import UserError, is_disk_full, no_room
from clew.graph_store.progress import Progress
from clew.graph_store.server.download import download
from clew.graph_store.server.locks import holding
from clew.graph_store.server.maven import CENTRAL, copy_with_maven
from clew.graph_store.server.releases import Jar


def cache_folder() -> Path:
    if chosen := os.environ.get("CLEW_CACHE"):
        return Path(chosen).expanduser().absolute()
    return user_cache_path("clew", appauthor=False)


def fetch(version: str, jars: Sequence[Jar], progress: Progress) -> Path:
    """The folder that holds these jars, each checked now and fetched if missing or damaged."""
    folder = cache_folder() / "neo4j" / version
    stage = f"Downloading Neo4j {version}"
    try:
        if _missing(jars, folder):
            progress(stage, 0, None)
            folder.mkdir(parents=True, exist_ok=True)
            with holding(folder / "lock", "download of Neo4j", progress):
                _fetch_missing(jars, folder, stage, progress)
    except OSError as error:
        if is_disk_full(error):
            raise no_room(error, folder) from error
        raise UserError(
            f"Cannot keep Neo4j in {folder}: {error.strerror or error}. "
            "Set CLEW_CACHE to a folder that you can write to."
        ) from error
    return folder


def _missing(jars: Sequence[Jar], folder: Path) -> list[Jar]:
    return [jar for jar in jars if not jar.matches(folder / jar.name)]


def _fetch_missing(jars: Sequence[Jar], folder: Path, stage: str, progress: Progress) -> None:
    missing = _missing(jars, folder)
    total = sum(jar.size for jar in jars)
    had = total - sum(jar.size for jar in missing)

    def report(size: int) -> None:
        progress(stage, had + size, total)

    if missing:
        report(0)
        repository = os.environ.get("CLEW_MAVEN_REPOSITORY")
        if not repository and (mvn := shutil.which("mvn")):
            copy_with_maven(mvn, missing, folder, report)
        else:
            download(repository or CENTRAL, missing, folder, report)
    progress(stage, total, total)
