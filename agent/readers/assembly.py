"""The graph of the files that a space holds and of those it is given, without any that are bad."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from clew.agent.readers.graphs import read_files
from clew.agent.readers.tables.layout import NoRows
from clew.graph_store.errors import UserError
from clew.graph_store.graph import FileReading, ForeignKey, Graph, GraphData
from clew.graph_store.loading.load import Target, target_of
from clew.graph_store.sources import GraphFile, Skipped, named_in


@dataclass(frozen=True)
class Assembly:
    files: list[GraphFile]
    """All that the space is to hold, in the order in which they first came."""
    target: Target
    skipped: list[Skipped]
    readings: list[FileReading]
    warnings: list[str]
    """These two say nothing of the files that are only held."""
    foreign_keys: list[ForeignKey]


def assemble(
    given: Sequence[GraphFile], held: Sequence[GraphFile], stored: Graph, earlier: Graph | None
) -> Assembly:
    """A given file takes the place of the held one of its path, unless it is bad."""
    old, now = {file.path: file for file in held}, datetime.now(UTC)
    new = {
        file.path: replace(file, at=now, partners=old.get(file.path, file).partners)
        for file in given
        if file.digest != getattr(old.get(file.path), "digest", None)
    }
    named = {file.path for file in given}
    skipped: list[Skipped] = []
    idle: dict[str, UserError] = {}
    while True:
        files = list((old | new).values())
        usable = [file for file in files if file.path not in idle]
        try:
            data, failures = read_files(usable, earlier)
            if not failures:
                data.given, data.held = named, old.keys() - new.keys()
                target = target_of(data, stored, earlier)
                break
        except UserError as error:
            blamed = named_in(str(error).partition(": ")[0], [file.path for file in usable])
            if not (blamed := blamed or named_in(str(error), [file.path for file in usable])):
                raise
            failures = {blamed[-1]: error}
        # A table that has lost its last row gives nothing. Any other bad version is not taken.
        bad = [x for x in failures if x in new and not (x in old and type(failures[x]) is NoRows)]
        for path in bad:
            skipped.append(Skipped(path, str(failures[path])))
            named.discard(new.pop(path).path)
        idle = {} if bad else idle | failures
    others = [file.path for file in files if file.path not in named]
    warnings = [x for x in data.warnings if not named_in(x, others) or named_in(x, [*named])]
    warnings += (f"{error} It gives the graph nothing." for error in idle.values())
    readings = [each for each in data.files if _file_of(each, data) in named]
    return Assembly(
        _described(files, data, target),
        target,
        skipped,
        readings,
        list(dict.fromkeys((*warnings, *data.notices))),
        data.foreign_keys,
    )


def _described(files: Sequence[GraphFile], data: GraphData, target: Target) -> list[GraphFile]:
    formats, items = defaultdict(list), Counter[str]()
    for each in data.files:
        formats[path := _file_of(each, data)].append(each.format.partition(",")[0])
        items[path] += each.items or 0
    return [
        replace(
            file,
            format=", ".join(dict.fromkeys(formats[file.path])),
            items=items[file.path],
            partners=target.draft.partners.get(file.path, file.partners),
        )
        for file in files
    ]


def _file_of(reading: FileReading, data: GraphData) -> str:
    """A sheet's place is its file's path, and then its name in brackets."""
    path = reading.path
    while path not in data.files_by_path and " [" in path:
        path = path.rpartition(" [")[0]
    return path
