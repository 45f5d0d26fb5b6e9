"""Rebuilding Clew's indexes that Neo4j has given up on, as it does for good after a full disk."""

import re
from collections.abc import Callable
from typing import Any

from clew.cypher.statements import statement
from clew.graph_store.progress import Progress, notify

Run = Callable[[str, dict[str, Any]], list[dict[str, Any]]]
_ABOUT_AN_INDEX = re.compile(r"index|constraint|hint", re.IGNORECASE)


def mend_indexes(run: Run, complaint: str, progress: Progress) -> bool:
    """Whether any had failed. `complaint` is Neo4j's message for a statement that it refused."""
    failed = run(statement("store.failed_indexes"), {}) if _ABOUT_AN_INDEX.search(complaint) else []
    if not failed:
        return False
    notify(progress, "Some of Clew's indexes had failed, as after a full disk. Rebuilding them.")
    before = run(statement("store.unset_format"), {})
    for index in failed:
        kind = "constraint" if index["owningConstraint"] else "index"
        run(statement(f"store.drop_{kind}", name=index["name"]), {})
        run(index["createStatement"], {})
        run(statement("store.await_index"), {"index": index["name"]})
    for row in before:
        run(statement("store.set_format"), row)
    return True
