"""What a database's tables and foreign keys became in its graph, as `tables.json` says."""

import json
from dataclasses import dataclass
from pathlib import Path

from clew.cypher.catalog import Catalog, PropertyInfo


class Untranslatable(ValueError):
    """The message names the SQL that stopped it."""


@dataclass(frozen=True)
class ForeignKey:
    table: str
    key: str
    type: str | None
    """None in a table whose rows are relationships."""


@dataclass(frozen=True)
class Table:
    """The names of tables and columns are in lower case, as SQL ignores it."""

    label: str | None
    type: str | None
    properties: dict[str, PropertyInfo]
    foreign_keys: dict[str, ForeignKey]

    def has(self, column: str) -> bool:
        return column in self.properties or column in self.foreign_keys


def read_tables(path: Path, catalog: Catalog) -> dict[str, Table]:
    tables = {}
    for name, table in json.loads(path.read_text(encoding="utf-8")).items():
        label, type = table.get("label"), table.get("type")
        owners = [*(x for x in catalog.labels if x.name == label)]
        owners += [x for x in catalog.patterns if x.type == type]
        keys = {
            key["column"].lower(): ForeignKey(
                key["table"].lower(), key["key"].lower(), key.get("type")
            )
            for key in table["foreign_keys"]
        }
        held = {info.name.lower(): info for owner in owners for info in owner.properties}
        tables[name.lower()] = Table(label, type, held, keys)
    return tables
