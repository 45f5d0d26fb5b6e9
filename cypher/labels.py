"""The labels that Clew puts in a database."""

import hashlib
import re

LOADED = "ClewLoaded"
"""On every domain node that Clew loaded, beside the marker of its space."""

SPACE_RECORDS = (
    "ClewAlias",
    "ClewCheckpoint",
    "ClewCommunity",
    "ClewContent",
    "ClewCue",
    "ClewDocument",
    "ClewEntity",
    "ClewEntry",
    "ClewEvent",
    "ClewExample",
    "ClewFact",
    "ClewModel",
    "ClewPassage",
    "ClewSaid",
    "ClewSource",
    "ClewStep",
    "ClewTerm",
    "ClewTheme",
    "ClewTold",
    "ClewTurn",
    "ClewWording",
    "ClewSpace",
)
"""A record has exactly one of these and the property `space`. A space is dropped in this order."""

OWN = (LOADED, *SPACE_RECORDS, "ClewStore")
"""Every node that Clew wrote has exactly one of these."""

UNLABELLED = ""
"""Stands in the catalog for the nodes of an attached graph that have no label."""


def marker(space: str) -> str:
    """The label on the nodes loaded into a space. No two names share one."""
    if re.fullmatch(r"[a-z0-9_]{1,40}", space):
        return f"Clew_{space}"
    readable = re.sub(r"[^a-z0-9]+", "_", space.lower())[:24]
    return f"Clew_{readable}_X{hashlib.sha256(space.encode()).hexdigest()[:10]}"


def staged(marker: str) -> str:
    """The label, in place of the marker, on a graph that is being built beside the space's."""
    return f"{marker}_Next"


def retired(marker: str) -> str:
    """Likewise on the graph that it took the place of, until that is deleted."""
    return f"{marker}_Last"


def is_reserved(label: str) -> bool:
    prefixes = "Clew_", "ClewNames_", "ClewText_"
    return label in OWN or label == "ClewLock" or label.startswith(prefixes)
