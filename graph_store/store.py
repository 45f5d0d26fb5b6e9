"""The spaces of a database."""

from collections.abc import Callable
from dataclasses import dataclass

from clew.cypher.statements import statement
from clew.graph_store.connection import Connection
from clew.graph_store.errors import UserError
from clew.graph_store.migrations import is_current, migrate, stored_format
from clew.graph_store.progress import Progress, silent
from clew.graph_store.space import Source, Space

MAX_SPACE_NAME = 200


@dataclass(frozen=True)
class SpaceInfo:
    name: str
    source: Source
    nodes: int
    relationships: int
    communities: int
    passages: int = 0


class Store:
    """The domain graphs on one connection and Clew's records on another, or both on the same."""

    def __init__(
        self, domain: Connection, records: Connection, finish: Callable[[Space], None] | None = None
    ) -> None:
        self._finish = finish
        self.domain = domain
        self.records = records

    def spaces(self) -> list[SpaceInfo]:
        """Every space, by name. A database that Clew has never used is left untouched."""
        found = stored_format(self.records)
        if found and not is_current(found):
            migrate(self.records)
        return [SpaceInfo(**row) for row in self.records.read(statement("store.spaces"))]

    def space(self, name: str, progress: Progress = silent) -> Space:
        """The space of this name, made if it is new."""
        if not name.strip() or len(name) > MAX_SPACE_NAME or not name.isprintable():
            raise UserError(f"A space's name is 1 to {MAX_SPACE_NAME} printable characters.")
        space = Space(name, self.domain, self.records, progress, self._finish)
        space.refresh(even_half_restored=True)
        return space

    def drop(self, name: str) -> None:
        """Remove a space with all that was loaded into it and learned on it."""
        names = [space.name for space in self.spaces()]
        if name not in names:
            raise UserError(f"There is no space {name!r}. Spaces: {', '.join(names) or 'none'}.")
        Space(name, self.domain, self.records).drop()


def attached_spaces(records: Connection) -> list[str]:
    """It only reads, in a store of any format."""
    rows = records.read(statement("store.spaces"))
    return [row["name"] for row in rows if row["source"] == "attached"]


def database_id(connection: Connection) -> str:
    """The same whichever address leads to the database."""
    return str(connection.read(statement("store.database_id"))[0]["id"])
