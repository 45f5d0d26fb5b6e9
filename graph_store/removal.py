"""Taking away what Clew put in a database."""

from collections.abc import Mapping

from clew.cypher import labels
from clew.cypher.statements import statement
from clew.graph_store.connection import Connection
from clew.graph_store.documents.naming import terms_index, vector_index
from clew.graph_store.names import text_index
from clew.graph_store.space import Space

BATCH = 10_000


def remove_space(space: Space) -> None:
    """Remove a space; with the last one go the store's own node, indexes and constraints."""
    with space.locked():
        empty_space(space)
        _delete_records(space, "ClewSpace")
    if space.records.write(statement("store.delete_store"))[0]["deleted"]:
        for kind, listing in (("constraint", "constraints"), ("index", "indexes")):
            for row in space.records.read(statement(f"store.{listing}")):
                if not row["label"].startswith("Clew_"):  # loaded under records kept elsewhere
                    space.records.change_schema(statement(f"store.drop_{kind}", name=row["name"]))


def empty_space(space: Space) -> None:
    """Remove all of a space but its own node. The caller holds its lock."""
    if space.stored_source() == "loaded":
        marker = labels.marker(space.name)
        for name in ("load.delete_all_relationships", "load.delete_all_nodes"):
            _delete(space.domain, statement(name, marker=marker), {})
        space.domain.change_schema(statement("store.drop_constraint", name=key_index(marker)))
    _drop_text_indexes(space, keep="")
    for index in (terms_index(space.name), vector_index(space.name)):
        space.records.change_schema(statement("store.drop_index", name=index))
    for label in labels.SPACE_RECORDS:
        if label != "ClewSpace":
            _delete_records(space, label)


def sweep(space: Space) -> None:
    """Remove the names and communities that a load left behind when it was killed."""
    with space.locked() as was_cut_short:
        if was_cut_short:
            space.refresh()
            remove_editions(space, keep=space.edition)


def remove_editions(space: Space, keep: str) -> None:
    """Remove every edition of a space's names and communities but one."""
    _drop_text_indexes(space, keep)
    for label in ("ClewEntry", "ClewCommunity"):
        query = statement("store.delete_editions", label=label)
        _delete(space.records, query, {"space": space.name, "keep": keep})


def key_index(marker: str) -> str:
    """The name of the constraint on the keys of a space's loaded nodes."""
    return f"clew_key_{marker}"


def _drop_text_indexes(space: Space, keep: str) -> None:
    for row in space.records.read(statement("store.indexes")):
        name = row["name"]
        if name.startswith(text_index(space.edition_prefix)) and name != text_index(keep):
            space.records.change_schema(statement("store.drop_index", name=name))


def _delete_records(space: Space, label: str) -> None:
    _delete(space.records, statement("store.delete_records", label=label), {"space": space.name})


def _delete(connection: Connection, query: str, params: Mapping[str, str]) -> None:
    while connection.write(query, {**params, "batch": BATCH})[0]["deleted"] == BATCH:
        pass
