"""Fetching jars over HTTP, carrying on from where an earlier try stopped."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import httpx

from clew.graph_store.errors import ClewError, UserError
from clew.graph_store.server.releases import Jar

TRIES = 3
PAUSE_SECONDS = 0.5


def download(
    repository: str, jars: Sequence[Jar], folder: Path, report: Callable[[int], None]
) -> None:
    """Put verified jars in `folder`, calling `report` with the bytes had so far."""
    done = 0

    def report_part(size: int) -> None:
        report(done + size)

    with httpx.Client(
        base_url=_checked(repository),
        follow_redirects=True,
        timeout=30,
        headers={"Accept-Encoding": "identity"},
    ) as client:
        for jar in jars:
            _download_jar(client, jar, folder, report_part)
            done += jar.size


def _checked(repository: str) -> httpx.URL:
    problem = UserError("CLEW_MAVEN_REPOSITORY must be an http:// or https:// URL.")
    try:
        url = httpx.URL(repository)
    except httpx.InvalidURL as error:
        raise problem from error
    if url.scheme not in ("http", "https") or not url.host:
        raise problem
    return url


def _download_jar(
    client: httpx.Client, jar: Jar, folder: Path, report: Callable[[int], None]
) -> None:
    part = folder / f"{jar.name}.part"
    for attempt in range(TRIES):
        time.sleep(attempt * PAUSE_SECONDS)
        try:
            _complete(client, jar, part, report)
        except httpx.HTTPStatusError as error:
            reason = f"the repository answered with status {error.response.status_code}"
        except httpx.HTTPError as error:
            reason = str(error).rstrip(".") or type(error).__name__
        else:
            if jar.matches(part):
                part.replace(folder / jar.name)
                return
            part.unlink()
            reason = "it does not match its pinned checksum, so it was discarded"
    source = client.base_url.copy_with(userinfo=b"")
    raise ClewError(
        f"Could not download {jar.name} from {source}: {reason}. Run the command again to "
        "carry on, or set CLEW_MAVEN_REPOSITORY to a mirror of Maven Central."
    )


def _complete(client: httpx.Client, jar: Jar, part: Path, report: Callable[[int], None]) -> None:
    had = part.stat().st_size if part.exists() else 0
    if had >= jar.size:
        return
    headers = {"Range": f"bytes={had}-"} if had else {}
    with client.stream("GET", jar.path, headers=headers) as response:
        response.raise_for_status()
        resumed = response.status_code == httpx.codes.PARTIAL_CONTENT
        with part.open("ab" if resumed else "wb") as file:
            for chunk in response.iter_bytes():
                file.write(chunk)
                if file.tell() > jar.size:
                    return
                report(file.tell())
