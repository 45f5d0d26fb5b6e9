"""How files are read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from clew.agent.interfaces.cli.terminal import plain, show
from clew.agent.interfaces.cli.views.backup import origin, show_backup
from clew.agent.interfaces.cli.views.layout import count, counted, some, table

if TYPE_CHECKING:
    from clew.agent.readers.preview import Preview
    from clew.graph_store.graph import ForeignKey

PROPERTIES_SHOWN = 20


def show_preview(preview: Preview) -> None:
    if backup := preview.export:
        show_backup(f"Nothing was loaded. {backup.path} is {origin(backup)}.", backup)
        return
    catalog = preview.catalog
    sizes = (
        f"{counted(catalog.nodes, 'node')}, {counted(catalog.relationships, 'relationship')} and "
        f"{counted(preview.passages, 'passage')}"
    )
    show(plain(f"Nothing was loaded. These files hold {sizes}.", "bold"))
    files = ((f.path, f.format, None if f.items is None else count(f.items)) for f in preview.files)
    show("", table(["File", "Read as", "Items"], files))
    labels = [
        (
            label.name,
            count(label.count),
            " + ".join(label.name_properties) or "-",
            some([f"{each.name} ({each.kind})" for each in label.properties], PROPERTIES_SHOWN),
        )
        for label in sorted(catalog.labels, key=lambda label: -label.count)
    ]
    if labels:
        show("", table(["Label", "Nodes", "Named by", "Properties"], labels))
    if joins := [(p.type, f"{p.start} → {p.end}", count(p.count)) for p in catalog.patterns]:
        show("", table(["Relationship", "Joins", "Count"], joins))
    show_foreign_keys(preview.foreign_keys)


def show_foreign_keys(keys: Sequence[ForeignKey]) -> None:
    if rows := [(f"{k.table}.{k.column}", f"{k.target}.{k.key}", k.type) for k in keys]:
        show("", table(["Foreign key", "Refers to", "Relationship"], rows))
