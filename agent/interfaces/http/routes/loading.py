"""Loading uploaded files. No route reads a path or a URL that a client names."""

import asyncio
import re
import shutil
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, File, Form, HTTPException, UploadFile
from filelock import FileLock

from clew.agent.agent import Agent
from clew.agent.interfaces.http.callers import Caller, Who
from clew.agent.interfaces.http.events import EventStream, streamed
from clew.agent.loading import Loaded
from clew.agent.sources import Source
from clew.graph_store.backup.file import starts_an_export
from clew.graph_store.errors import ClewError, UserError, is_disk_full
from clew.graph_store.profile import digest
from clew.graph_store.progress import Progress
from clew.graph_store.sources import uploaded

router = APIRouter(tags=["loading"])
_LONGEST_NAME = 200
_FOLDERS = re.compile(r"(?<!\S)(/|[A-Z]:\\)([^/\\:,]+[/\\])+")
_Event = dict[str, object]


@router.post("/load", response_class=EventStream, status_code=200)
async def load(
    files: Annotated[list[UploadFile], File()],
    caller: Caller,
    allow_shared: Annotated[
        bool, Form(description="Load beside nodes that Clew did not write.")
    ] = False,
) -> EventStream:
    """Add graph files or documents. Events of the `kind` progress come first, then the report."""
    if allow_shared and not caller.is_operator:
        raise HTTPException(403, "Only the operator may load beside other nodes.")
    if not caller.is_operator and any(starts_an_export(each.file) for each in files):
        raise HTTPException(403, "Only the operator may restore an export of a space.")
    return await streamed(_events(partial(_load, files, caller, allow_shared)))


@router.get("/sources")
def sources(caller: Caller) -> list[Source]:
    """The files that the space holds. Only the operator sees their paths."""
    found = caller.agent.sources()
    return found if caller.is_operator else [replace(each, path="") for each in found]


@router.delete("/sources/{name:path}")
def remove_source(name: str, caller: Caller) -> dict[str, Any]:
    """Take out a file with all that it gave: one of the user's uploads, or for the operator any."""
    only = None if caller.is_operator else caller.user
    return _changes(caller.agent.remove_source(name, uploaded_by=only))


async def _events(work: Callable[[Progress], _Event]) -> AsyncIterator[_Event]:
    queue: asyncio.Queue[_Event | None] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def progress(stage: str, done: int, total: int | None) -> None:
        event = {"kind": "progress", "stage": stage, "done": done, "total": total}
        loop.call_soon_threadsafe(queue.put_nowait, event)

    task = asyncio.create_task(asyncio.to_thread(work, progress))
    task.add_done_callback(lambda _: queue.put_nowait(None))
    while event := await queue.get():
        yield event
    yield task.result()


def _load(
    files: Sequence[UploadFile], caller: Who, allow_shared: bool, progress: Progress
) -> _Event:
    """An upload is known by its user and its name, and is on disk only while it is read."""
    agent, names = caller.agent, [_plain(each.filename or "") for each in files]
    if len({name.casefold() for name in names}) < len(names):
        raise UserError("Two of the files have the same name.")
    uploads = agent.settings.home / "uploads"
    uploads.mkdir(parents=True, exist_ok=True, mode=0o700)
    folder = uploads / digest(agent.settings.space)

    def bare(text: str) -> str:
        """With no path of the server's."""
        text = text.replace(uploaded(caller.user, ""), "")
        for each in (folder.resolve(), folder):
            text = text.replace(str(each / "_")[:-1], "")
        return text if caller.is_operator else _FOLDERS.sub("", text)

    with FileLock(f"{folder}.lock"), Agent(progress=progress, **dict(agent.settings)) as loader:
        folder.mkdir(exist_ok=True)
        try:
            for name, upload in zip(names, files, strict=True):
                with (folder / name).open("wb") as saved:
                    shutil.copyfileobj(upload.file, saved)
            paths = (folder / name for name in names)
            report = loader.load(*paths, allow_shared=allow_shared, uploaded_by=caller.user)
        except UserError as error:
            raise UserError(bare(str(error))) from error
        except OSError as error:
            if is_disk_full(error):
                raise ClewError("The server's disk is full.") from error
            raise
        finally:
            shutil.rmtree(folder)
    return {"kind": "report", **_changes(report)} | {
        "warnings": [bare(warning) for warning in report.warnings],
        "skipped": [bare(each.reason) for each in report.skipped],
    }


def _changes(report: Loaded) -> _Event:
    return {
        "changed": report.changed,
        "nodes": report.nodes,
        "relationships": report.relationships,
        "passages": report.documents and report.documents.passages,
    }


def _plain(given: str) -> str:
    """The file's own name, with nothing that could lead out of the folder."""
    name = re.sub(r'[\x00-\x1f<>:"|?*]', "_", re.split(r"[/\\]", given)[-1]).strip(". ")
    if not name or not name.isprintable() or len(name.encode()) > _LONGEST_NAME:
        raise UserError(f"Each file needs a name of 1 to {_LONGEST_NAME} bytes.")
    return name
