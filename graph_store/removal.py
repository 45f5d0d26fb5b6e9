"""Taking away what Clew put in a database. The caller holds the space's lock."""

from clew.cypher import labels
from clew.cypher.statements import statement
from clew.graph_store.connection import Connection
from clew.graph_store.documents.naming import terms_index, vector_index
from clew.graph_store.journal import BATCH, exhaust
from clew.graph_store.names import text_index
from clew.graph_store.profile import digest


def sweep(space: str, domain: Connection, records: Connection) -> None:
    """Remove what is no part of the space: all that a change replaced, or wrote and never used."""
    scope, marker = {"space": space}, labels.marker(space)
    [own] = records.read(statement("store.source"), scope)
    for index in _text_indexes(space, records) - {text_index(own["edition"])}:
        records.change_schema(statement("store.drop_index", name=index))
    for label in ("ClewEntry", "ClewCommunity"):
        exhaust(records, statement("store.delete_editions", label=label), scope | own)
    exhaust(records, *deletion("ClewStep", space))
    exhaust(records, statement("sources.delete_unused"), scope)
    if own["source"] == "loaded" or own["staged"]:
        is_live = own["edition"] and own["source"] == "loaded"
        for label in (labels.staged(marker), labels.retired(marker), *[marker] * (not is_live)):
            for name in ("load.delete_all_relationships", "load.delete_all_nodes"):
                exhaust(domain, statement(name, marker=label))
            domain.change_schema(statement("store.drop_constraint", name=key_index(label)))
        records.write(statement("store.swept"), scope)


def remove(space: str, domain: Connection, records: Connection) -> None:
    """Remove a space, whatever state it is in."""
    records.write(statement("store.unpublish"), {"space": space})
    sweep(space, domain, records)
    for index in (terms_index(space), vector_index(space)):
        records.change_schema(statement("store.drop_index", name=index))
    for label in labels.SPACE_RECORDS:
        exhaust(records, *deletion(label, space))


def remove_store(records: Connection) -> None:
    """With the last space go the store's own node, indexes and constraints."""
    if records.write(statement("store.delete_store"))[0]["deleted"]:
        for kind, listing in (("constraint", "constraints"), ("index", "indexes")):
            for row in records.read(statement(f"store.{listing}")):
                if not row["label"].startswith("Clew_"):  # loaded under records kept elsewhere
                    records.change_schema(statement(f"store.drop_{kind}", name=row["name"]))


def deletion(label: str, space: str) -> tuple[str, dict[str, object]]:
    """For `exhaust`. Some records hold megabytes each."""
    batch = 10 if label in ("ClewContent", "ClewStep") else BATCH
    return statement("store.delete_records", label=label), {"space": space, "batch": batch}


def key_index(marker: str) -> str:
    """The name of the constraint on the keys of a space's loaded nodes."""
    return f"clew_key_{marker}"


def _text_indexes(space: str, records: Connection) -> set[str]:
    names = (row["name"] for row in records.read(statement("store.indexes")))
    return {name for name in names if name.startswith(text_index(f"{digest(space)}_"))}
