"""What a space holds: its catalog and its communities."""

from collections import Counter
from collections.abc import Sequence

from clew.agent.documents.findings import Counts
from clew.agent.interfaces.cli.terminal import plain, show
from clew.agent.interfaces.cli.views.backup import origin, show_backup
from clew.agent.interfaces.cli.views.layout import count, counted, fields, some, table
from clew.agent.loading import Loaded
from clew.cypher.catalog import Catalog
from clew.graph_store.communities import Community
from clew.graph_store.loading.stored import Changes
from clew.graph_store.space import Stats

KINDS_SHOWN = 15
NO_LABEL = "(no label)"


def size(nodes: int, relationships: int, communities: int) -> str:
    return (
        f"{counted(nodes, 'node')}, {counted(relationships, 'relationship')} and "
        f"{counted(communities, 'community', 'communities')}"
    )


def holdings(stats: Stats) -> str:
    graph = size(stats.nodes, stats.relationships, stats.communities)
    if not stats.passages:
        return graph
    text = f"{counted(stats.documents, 'document')} in {counted(stats.passages, 'passage')}"
    themes = counted(stats.communities, "community", "communities")
    return f"{text}, {graph}" if stats.nodes else f"{text} and {themes}"


def show_load(report: Loaded, space: str, stats: Stats, outcome: str = "") -> None:
    if backup := report.restored:
        show_backup(f"Restored the space {space!r} from {origin(backup)}.", backup)
        return
    outcome = outcome or ("Loaded." if report.changed else "Nothing changed.")
    show(plain(f"{outcome} The space {space!r} holds {holdings(stats)}.", "bold"))
    documents = report.documents
    made: dict[str, Changes | Counts] = {}
    of_graph = report.changed and (report.nodes or report.relationships or not documents)
    if of_graph:
        made |= {"Nodes": report.nodes, "Relationships": report.relationships}
    if documents and documents.changed:
        made |= {"Documents": documents.documents, "Passages": documents.passages}
        made |= {"Entities": documents.entities}
    if made:
        show(fields((name, changes(each)) for name, each in made.items()))
    if of_graph and report.catalog.labels:
        show_catalog(report.catalog)


def changes(made: Changes | Counts) -> str:
    return ", ".join(f"{n:,} {what}" for what, n in vars(made).items() if n) or "unchanged"


def show_catalog(catalog: Catalog, *, keys: bool = False) -> None:
    """With `keys`, it shows the choices that `clew attach` can be told to make otherwise."""
    labels = sorted(catalog.labels, key=lambda label: -label.count)
    rows = []
    for label in labels[:KINDS_SHOWN]:
        naming = [" + ".join(label.name_properties) or "-", label.key_property or "-"]
        more = naming if keys else ["; ".join(label.examples[:2])]
        rows.append([label.name or NO_LABEL, count(label.count), *more])
    headings = ["Named by", "Key"] if keys else ["Such as"]
    show("", table(["Label", "Nodes", *headings], rows))
    _show_rest(len(labels), "label")
    types: Counter[str] = Counter()
    commonest: dict[str, str] = {}
    for pattern in sorted(catalog.patterns, key=lambda pattern: -pattern.count):
        types[pattern.type] += 1
        commonest.setdefault(
            pattern.type, f"{pattern.start or NO_LABEL} → {pattern.end or NO_LABEL}"
        )
    joins = [
        (type, ends + (f" and {types[type] - 1:,} more" if types[type] > 1 else ""))
        for type, ends in commonest.items()
    ]
    if joins:
        show("", table(["Relationship", "Joins"], joins[:KINDS_SHOWN]))
        _show_rest(len(joins), "type")


def _show_rest(total: int, noun: str) -> None:
    if total > KINDS_SHOWN:
        show(plain(f"and {counted(total - KINDS_SHOWN, f'more {noun}')}; --json lists all", "dim"))


def show_communities(communities: Sequence[Community]) -> None:
    rows = ((each.id, each.level, count(each.size), each.description) for each in communities)
    show(table(["Id", "Level", "Nodes", "Description"], rows, ids=3))


def show_community(community: Community) -> None:
    links = [f"{link.community} ({link.weight:,})" for link in community.links]
    rows = [
        ("Level", str(community.level)),
        ("Parent", "" if community.parent is None else str(community.parent)),
        ("Children", some([*map(str, community.children)], 20)),
        ("Nodes", count(community.size)),
        ("Edges", count(community.edges)),
        ("Mean degree", f"{community.mean_degree:.1f}"),
        ("Key entities", "; ".join(community.key_entities)),
        ("Sample", "; ".join(community.sample)),
        ("Linked to", some(links, 10)),
    ]
    show(plain(f"Community {community.id}", "bold"), community.description, "")
    show(fields(row for row in rows if row[1]))
