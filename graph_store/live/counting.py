"""Counting an attached graph in the server, and bringing its catalog up to date with that."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from clew.cypher.catalog import Catalog, LabelInfo, Pattern, PropertyInfo
from clew.cypher.labels import UNLABELLED
from clew.cypher.statements import statement
from clew.graph_store.census import take_census
from clew.graph_store.graph import Vertex
from clew.graph_store.profile import Profile
from clew.graph_store.serialising import to_json
from clew.graph_store.space import Space
from clew.graph_store.survey.cataloguing import describe_properties
from clew.graph_store.survey.meanings import SAMPLE, position
from clew.graph_store.survey.profiling import choose_rules

Owner = TypeVar("Owner", LabelInfo, Pattern)
_ITSELF = ""


def recount(space: Space, timeout: float | None) -> bool:
    """Whether a label, a pattern or a property came or went."""
    stored = space.stored
    catalog, profile, hidden = stored.catalog, stored.profile, stored.profile.hidden_labels
    visible, params = profile.options.visible, {"hidden": list(hidden)}
    census = take_census(space.domain, profile.options.exclude_labels)
    [nodes] = space.domain.read(statement("live.count_nodes"), params, timeout=timeout)
    [edges] = space.domain.read(statement("live.count_relationships"), params, timeout=timeout)
    counts: dict[str | tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for owners, key, found in nodes["counts"]:
        for owner in owners or (UNLABELLED,):
            counts[owner].update(visible(owners, {key: found}))
    ends = {}
    for start, type, end, key, found, *distinct in edges["counts"]:
        counts[start, type, end].update(visible((type,), {key: found}))
        if key == _ITSELF:
            ends[start, type, end] = distinct

    labels, known = [], {each.name: each for each in catalog.labels}
    for name in sorted(each for each in counts if isinstance(each, str)):
        if name not in known:
            profile = _with_rules(profile, name, space)
        label = known.get(name) or LabelInfo(name, 0, (), profile.names.get(name, ()), None)
        label = _counted(space, label, name, counts[name])
        key, caption = profile.keys.get(name), profile.captions.get(name, ())
        labels.append(
            replace(label, key_property=key, caption=caption, position=position(label.properties))
        )
    patterns, seen = [], {(each.start, each.type, each.end): each for each in catalog.patterns}
    for shape, (first, last) in sorted(ends.items()):
        before = seen.get(shape) or Pattern(*shape, 0, 0, 0)
        now = replace(_counted(space, before, shape[1], counts[shape]), starts=first, ends=last)
        parallel = before.parallel if now == before else now.count not in (first, last)
        patterns.append(replace(now, parallel=parallel))
    if (tuple(labels), tuple(patterns), census) == (
        catalog.labels,
        catalog.patterns,
        stored.census,
    ):
        return False
    size = sum(found for _, key, found in nodes["counts"] if key == _ITSELF)
    relationships = max(0, catalog.relationships + census[1] - stored.census[1])
    recounted = replace(catalog, labels=tuple(labels), patterns=tuple(patterns))
    recounted = replace(recounted, nodes=size, relationships=relationships)
    reshaped = _shape(recounted) != _shape(catalog)
    sizes = {"nodes": size, "relationships": relationships, "census": list(census)}
    revised = {"catalog": to_json(recounted), "profile": to_json(profile), **sizes}
    revise(space, stored.graph, revised, reshaped)
    return reshaped


def revise(space: Space, graph: int, properties: Mapping[str, object], reshaped: bool) -> None:
    params = {"space": space.name, "graph": graph, "properties": properties, "reshaped": reshaped}
    space.records.write(statement("live.revise"), params)
    space.refresh()


def _shape(catalog: Catalog) -> list[object]:
    owners = [(x.name, x.properties) for x in catalog.labels]
    owners += [(f"{x.start} {x.type} {x.end}", x.properties) for x in catalog.patterns]
    return [(owner, [each.name for each in held]) for owner, held in owners]


def _counted(space: Space, owner: Owner, name: str, counts: Counter[str]) -> Owner:
    """What is new in it is described from a sample."""
    held = {each.name: each for each in owner.properties}
    if new := sorted(counts.keys() - held.keys() - {_ITSELF}):
        rows = (node.properties for node in _sample(space, name, isinstance(owner, Pattern), new))
        held = {each.name: each for each in describe_properties(rows)} | held

    def counted(info: PropertyInfo) -> PropertyInfo:
        count = counts[info.name]
        if count == info.count:
            return info
        distinct = count if info.identifies and info.distinct == info.count else info.distinct
        return replace(info, count=count, distinct=min(distinct, count))

    properties = tuple(counted(held[key]) for key in sorted(held) if counts[key])
    return replace(owner, count=counts[_ITSELF], properties=properties)


def _sample(space: Space, owner: str, on_edge: bool, keys: list[str]) -> list[Vertex]:
    name = "live.sample_relationships" if on_edge else "live.sample_nodes"
    hidden, visible = list(space.profile.hidden_labels), space.profile.options.visible
    params = {"hidden": hidden, "owner": owner, "keys": keys, "limit": SAMPLE}
    rows = space.domain.read(statement(name, labels=(owner,) if owner else ()), params)
    return [Vertex((owner,), visible(row["owners"], row["properties"])) for row in rows]


def _with_rules(profile: Profile, label: str, space: Space) -> Profile:
    """A new label's rules come last, so that they change no other node's name or key."""
    sample = _sample(space, label, False, [])
    own, none = (
        choose_rules(sample, told=space.dictionary.names, options=profile.options),
        {label: frozenset[str]()},
    )

    def added(rules: Mapping[str, object], new: Mapping[str, object]) -> Any:
        return {**rules, **{x: each for x, each in new.items() if x not in rules}}

    fields = ("names", "keys", "captions", "marks")
    rules = {name: added(getattr(profile, name), getattr(own, name)) for name in fields}
    rules |= {name: added(getattr(profile, name), none) for name in ("name_clashes", "key_clashes")}
    return replace(profile, **rules)
