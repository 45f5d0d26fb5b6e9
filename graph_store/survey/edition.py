"""An edition: the catalog, name index and communities of one state of a graph.

A new edition is written beside the current one and takes its place in a single write, so questions
never see half of one. It is named by its content, so an unchanged graph is not written again.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from clew.cypher.catalog import Catalog, PropertyInfo
from clew.cypher.labels import marker
from clew.cypher.statements import statement
from clew.cypher.units import UNITS
from clew.graph_store.doubts import doubt
from clew.graph_store.errors import UserError
from clew.graph_store.graph import Graph
from clew.graph_store.journal import Journal
from clew.graph_store.names import text_index
from clew.graph_store.profile import Profile, digest
from clew.graph_store.progress import Progress
from clew.graph_store.serialising import to_json
from clew.graph_store.space import Source, Space
from clew.graph_store.survey.cataloguing import describe
from clew.graph_store.survey.clustering import find_communities
from clew.graph_store.survey.entries import Row, node_entries, value_entries
from clew.graph_store.survey.profiling import choose_rules, with_clashes
from clew.graph_store.survey.wiring import Wiring

_ENTRY_BATCH = 10_000
_COMMUNITY_BATCH = 1_000

Units = Mapping[str, Mapping[str, str]]
"""By label and property."""


@dataclass(frozen=True)
class Edition:
    id: str = ""
    """Empty for no graph."""
    catalog: Catalog = field(default_factory=Catalog)
    profile: Profile = field(default_factory=Profile)
    communities: list[dict[str, Any]] = field(default_factory=list)
    node_entries: list[Row] = field(default_factory=list)
    value_entries: list[Row] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def check_community_size(size: int) -> None:
    if size < 2:
        raise UserError(f"The community size must be at least 2, not {size}.")


def survey(
    space: Space,
    graph: Graph,
    profile: Profile,
    community_size: int,
    *,
    inferred: Collection[str] = (),
    element_ids: Mapping[str, str] | None = None,
    units: Units | None = None,
) -> Edition:
    names = {key: profile.name(*node) for key, node in graph.nodes.items()}
    wiring = Wiring.of(graph)
    shown = {key: name or profile.shown(*graph.nodes[key], key) for key, name in names.items()}
    communities, leaves = find_communities(graph, wiring, shown, community_size)
    catalog = _with_units(describe(graph, wiring, profile, names, inferred), units or {})
    told = space.dictionary.over(catalog)
    warnings = _doubts(told)
    nodes = node_entries(graph, told, names, wiring.degrees, leaves, element_ids or {}, warnings)
    values = value_entries(graph, profile, warnings)
    parts = (
        digest(rows[start : start + _COMMUNITY_BATCH])
        for rows in (communities, nodes, values)
        for start in range(0, len(rows), _COMMUNITY_BATCH)
    )
    content = digest(to_json(catalog), to_json(profile), *parts)
    id = space.edition_prefix + content
    if id == space.edition:  # Its rows may since have been mended, and so not be these.
        [own] = space.records.read(statement("store.source"), {"space": space.name})
        id += "m" * bool(own["mended"])
    return Edition(id, catalog, profile, communities, nodes, values, warnings)


def survey_loaded(
    space: Space, graph: Graph, community_size: int, inferred: Collection[str], units: Units
) -> Edition:
    """`units` are those that a table's cells were written in."""
    names = space.dictionary.names
    profile = with_clashes(choose_rules(graph.nodes.values(), marker(space.name), names), graph)
    return survey(space, graph, profile, community_size, inferred=inferred, units=units)


def _with_units(catalog: Catalog, units: Units) -> Catalog:
    def measured(owner: str, info: PropertyInfo) -> PropertyInfo:
        unit = units.get(owner, {}).get(info.name, "")
        return replace(info, unit=unit) if unit.lower() in UNITS else info

    return catalog.with_properties(measured)


def _doubts(catalog: Catalog) -> list[str]:
    owners = [(each.name, each.properties) for each in catalog.labels]
    owners += [(each.type, each.properties) for each in catalog.patterns]
    found = (doubt(f"{owner}.{each.name}", each) for owner, held in owners for each in held)
    return [*dict.fromkeys(filter(None, found))]


def write_edition(space: Space, edition: Edition, progress: Progress) -> None:
    """Store an edition without making it current. The caller holds the space's lock."""
    if edition.id == space.edition:
        return
    records, scope = space.records, {"space": space.name, "edition": edition.id}
    label, index = f"ClewNames_{edition.id}", text_index(edition.id)

    def write(stage: str, query: str, rows: list[Any], batch: int) -> None:
        for start in range(0, len(rows), batch):
            progress(stage, start, len(rows))
            records.write(query, {**scope, "rows": rows[start : start + batch]})
        if rows:
            progress(stage, len(rows), len(rows))

    write("names", statement("names.write_nodes", label=label), edition.node_entries, _ENTRY_BATCH)
    values = statement("names.write_values", label=label)
    write("values", values, edition.value_entries, _ENTRY_BATCH)
    records.change_schema(statement("names.create_text_index", index=index, label=label))
    write("communities", statement("communities.write"), edition.communities, _COMMUNITY_BATCH)
    records.read(statement("store.await_index"), {"index": index})


def publish(journal: Journal, edition: Edition, source: Source, census: Sequence[int] = ()) -> None:
    """Make a written edition the current one."""
    properties = {
        "source": source,
        "edition": edition.id,
        "catalog": to_json(edition.catalog),
        "profile": to_json(edition.profile),
        "census": list(census),
        "nodes": edition.catalog.nodes,
        "relationships": edition.catalog.relationships,
        "communities": len(edition.communities),
        **dict.fromkeys(("mended", "round", "rounded")),
    }
    journal.add(statement("store.publish"), {"properties": properties})
