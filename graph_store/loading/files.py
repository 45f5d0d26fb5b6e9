"""The graph files that a space keeps, so that it need not find them again."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import fields, replace

from clew.cypher.statements import statement
from clew.graph_store.journal import Journal
from clew.graph_store.sources import GraphFile
from clew.graph_store.space import Space

_PIECE = 2**22


def stored_files(space: Space) -> list[GraphFile]:
    """In the order in which they first came, and without their content."""
    rows = space.records.read(statement("sources.all"), {"space": space.name})
    names = {field.name for field in fields(GraphFile)}
    files = ({name: x for name, x in row["file"].items() if name in names} for row in rows)
    found = (GraphFile(**file, packed=b"") for file in files)
    return [replace(file, partners=tuple(file.partners)) for file in found]


def with_content(space: Space, files: Sequence[GraphFile]) -> list[GraphFile]:
    pieces: dict[str, dict[int, bytes]] = defaultdict(dict)
    if digests := [file.digest for file in files if not file.packed]:
        query, params = statement("sources.contents"), {"space": space.name, "digests": digests}
        for digest, number, data in space.records.stream(query, params, batch=20):
            pieces[digest][number] = data
    whole = {
        digest: b"".join(map(each.__getitem__, sorted(each))) for digest, each in pieces.items()
    }
    return [replace(file, packed=file.packed or whole[file.digest]) for file in files]


def store_files(
    space: Space, journal: Journal, files: Sequence[GraphFile], held: Collection[str]
) -> None:
    """Make these the space's files. `held` has the digests of the content that it has already."""
    rows: list[tuple[str, int, bytes]] = []
    query, size = statement("sources.add_content"), 0
    for digest, packed in {f.digest: f.packed for f in files if f.digest not in held}.items():
        for number, start in enumerate(range(0, len(packed), _PIECE)):
            rows.append((digest, number, packed[start : start + _PIECE]))
            if (size := size + len(rows[-1][2])) >= _PIECE:
                space.records.write(query, {"space": space.name, "rows": rows})
                rows, size = [], 0
    if rows:
        space.records.write(query, {"space": space.name, "rows": rows})
    records = [
        {name: value for name, value in vars(file).items() if name != "packed"} | {"order": order}
        for order, file in enumerate(files)
    ]
    journal.add(statement("sources.replace"), {"files": records})
