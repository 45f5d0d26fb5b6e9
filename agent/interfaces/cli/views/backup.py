"""What an export of a space holds."""

from clew.agent.interfaces.cli.terminal import plain, show
from clew.agent.interfaces.cli.views.layout import count, fields
from clew.graph_store.backup.file import Backup

_SHOWN = {
    "Nodes": ("nodes",),
    "Relationships": ("relationships",),
    "Documents": ("ClewDocument",),
    "Passages": ("ClewPassage",),
    "Turns": ("ClewTurn",),
    "Told facts": ("ClewTold",),
    "Beliefs": ("ClewFact", "ClewWording", "ClewAlias"),
    "Events": ("ClewEvent",),
    "Glossary terms": ("ClewTerm",),
    "Examples": ("ClewExample",),
    "Trained models": ("ClewModel",),
}


def origin(backup: Backup) -> str:
    return f"an export of {backup.space!r}, made on {backup.at:%Y-%m-%d at %H:%M} UTC"


def show_backup(heading: str, backup: Backup) -> None:
    totals = {name: sum(backup.counts.get(x, 0) for x in kinds) for name, kinds in _SHOWN.items()}
    show(plain(heading, "bold"), fields((name, count(n)) for name, n in totals.items() if n))
