"""The names of a space's own label, indexes and keys."""

from clew.graph_store.profile import digest


def passage_label(space: str) -> str:
    return f"ClewText_{digest(space)}"


def terms_index(space: str) -> str:
    return f"clew_terms_{digest(space)}"


def vector_index(space: str) -> str:
    return f"clew_vectors_{digest(space)}"


def key_prefix(space: str) -> str:
    """Every key of a document, a passage, an entity or a remembered turn starts with it."""
    return f"{digest(space)[:12]}:"
