"""The version of the stored format, and the steps from each version to the next."""

import re

from clew.cypher.statements import statement, statements_in
from clew.graph_store.connection import Connection
from clew.graph_store.errors import UserError

MIGRATIONS = ("format_1", "format_2", "format_3", "format_4", "format_5", "format_6")
"""Statement files in order; the nth leads to format n.

Each statement can be run twice, so two processes may migrate at once, and a migration that was
cut short is finished by the next process.
"""


def is_current(found: int) -> bool:
    """Whether a store of this format can be used as it is. One from a newer Clew is refused."""
    if found > len(MIGRATIONS):
        raise UserError(
            f"This database holds Clew's records in format {found}, and this Clew reads up to "
            f"format {len(MIGRATIONS)}. Upgrade Clew."
        )
    return found == len(MIGRATIONS)


def stored_format(records: Connection) -> int:
    """0 where Clew has stored nothing."""
    rows = records.read(statement("store.format"))
    return int(rows[0]["format"]) if rows else 0


def migrate(records: Connection) -> None:
    found = stored_format(records)
    if is_current(found):
        return
    for number, file in enumerate(MIGRATIONS[found:], found + 1):
        queries = statements_in(file).values()
        for query in queries:
            records.change_schema(query)
        # Only these: to wait for the index of another process's unfinished constraint blocks both.
        for index in re.findall(r"INDEX (\w+)", "\n".join(queries)):
            records.read(statement("store.await_index"), {"index": index})
        records.write(statement("store.set_format"), {"format": number})
