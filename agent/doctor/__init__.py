"""Checks of the set-up. They start no server, download nothing and store nothing."""

from collections.abc import Iterator
from typing import Any

from clew.agent.doctor.checks import Check, attempt
from clew.agent.doctor.models import check_chat, check_embedder, check_local_models
from clew.agent.doctor.servers import check_java, check_managed, check_own, stored_embedder
from clew.agent.doctor.settings import check_settings
from clew.agent.settings import read_settings
from clew.graph_store.errors import UserError

__all__ = ["Check", "diagnose"]


def diagnose(**given: Any) -> Iterator[Check]:
    """Takes the settings that `Agent` does. One failure hides no other, unless it is in those."""
    try:
        settings = read_settings(**given)
    except UserError as error:
        yield Check("Settings", "failed", f"{error} Mend that, and the rest can be checked.")
        return
    yield from check_settings(settings)
    if settings.neo4j_uri is None or settings.records == "local":
        yield attempt("Java", lambda: check_java(settings))
        yield attempt("Managed Neo4j", lambda: check_managed(settings))
    if settings.neo4j_uri is not None:
        yield attempt("Your Neo4j", lambda: check_own(settings))
    yield from check_local_models(settings)
    yield attempt("Embeddings", lambda: check_embedder(settings, stored_embedder(settings)))
    yield from check_chat(settings)
