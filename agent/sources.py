"""The files that a space holds, and taking one out."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path, PurePath

from clew.agent.knowledge import Knowledge
from clew.agent.loading import Change, Loaded
from clew.graph_store.documents.shelf import Shelf
from clew.graph_store.errors import UserError
from clew.graph_store.loading.files import stored_files
from clew.graph_store.progress import Progress
from clew.graph_store.sources import EARLIER, uploader_of
from clew.graph_store.space import Space


@dataclass(frozen=True)
class Source:
    name: str
    """The shortest end of its path that no other has."""
    path: str
    format: str
    items: int
    """Its rows, triples, passages, or nodes and relationships together."""
    user: str | None
    """Who uploaded it."""


def sources_of(space: Space) -> list[Source]:
    space.refresh()
    found = {file.path: (file.format, file.items) for file in stored_files(space)}
    if space.source == "loaded" and not found:
        found[EARLIER] = "graph", space.catalog.nodes + space.catalog.relationships
    for path, each in Shelf(space).documents().items():
        found[path] = f"passages of {each.kind}", each.passages
    uses = Counter(ending for path in found for ending in _endings(path))
    names = {path: next((x for x in _endings(path) if uses[x] == 1), path) for path in found}
    return [Source(names[path], path, *found[path], uploader_of(path)) for path in sorted(found)]


def remove_source(
    knowledge: Knowledge, name: str, uploader: str | None, progress: Progress
) -> Loaded:
    """With an `uploader`, only that user's uploads can be meant."""
    space = knowledge.space
    with space.locked():
        with space.changing() as journal:
            listed = [each for each in sources_of(space) if uploader in (None, each.user)]
            change = Change(knowledge, journal, True, progress)
            change.remove(_meant(name, listed, "" if uploader is None else " that you uploaded"))
        if knowledge.chat:
            knowledge.chat.forget()
        return change.report()


def _meant(name: str, listed: list[Source], whose: str) -> list[str]:
    if paths := [each.path for each in listed if name in (each.name, each.path)]:
        return paths
    if name.strip() and name.isprintable():
        given = Path(name).expanduser()
        places = given.resolve(), given.parent.resolve() / given.name
        if paths := [x.path for x in listed if any(map(PurePath(x.path).is_relative_to, places))]:
            return paths
    alike = [each for each in listed if PurePath(name).as_posix() in _endings(each.path)]
    if len(alike) > 1:
        raise UserError(f"{name} could be {' or '.join(each.name for each in alike[:10])}.")
    if not alike:
        raise UserError(f"The space holds no source {name!r}{whose}. `clew sources` lists them.")
    return [alike[0].path]


def _endings(path: str) -> list[str]:
    parts = PurePath(path).parts
    return [PurePath(*parts[at:]).as_posix() for at in reversed(range(len(parts)))]
