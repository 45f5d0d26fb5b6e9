"""Questions worth asking of a graph. Each is tried first: it is read as meant and has an answer."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

from clew.agent.english.words import split
from clew.agent.interpreting import candidates, extracted, parser_for
from clew.agent.knowledge import View
from clew.agent.parser.features import MAX_WORDS
from clew.cypher.catalog import Catalog, LabelInfo
from clew.cypher.describe import describe
from clew.cypher.plan import Match, Measure, Node, Plan, Property, Rank, Step
from clew.graph_store.folding import fold

_T = TypeVar("_T")
_TRIES_EACH = 6
_MOST_ANSWERS = 60
_LEAD = 1.5
"""How far, in log odds, the meant reading must lead for the question to be suggested."""


def suggestions(view: View, count: int) -> list[str]:
    found: list[str] = []
    for tries, (text, plan) in enumerate(generated(view)):
        if len(found) >= count or tries >= _TRIES_EACH * count:
            break
        if _works(text, plan, view):
            found.append(text)
    return found


def generated(view: View) -> Iterator[tuple[str, Plan]]:
    """Questions made from the catalog, with their plans, taking each kind of question in turn."""
    catalog = view.space.catalog
    labels = sorted((label for label in catalog.labels if label.name), key=lambda each: -each.count)
    named = _examples(view, labels[:12])
    one = _spread([list(_next_to(match, catalog)) for match in named])
    two = _spread([list(_next_to(match, catalog)) for match in one[::-1][:40]])
    three = _spread([list(_next_to(match, catalog)) for match in two[:40]])
    kinds = (
        [Plan("list", match) for match in one],
        [Plan("list", match) for match in two],
        _spread([list(_values(match, catalog.label(match.label or ""))) for match in named]),
        [Plan("measure", match, Measure("count")) for match in one[::-1]],
        _spread([list(_extremes(label, catalog)) for label in labels]),
        [Plan("list", match) for match in three],
    )
    for plan in _spread(kinds):
        said = describe(plan, catalog).replace("\u201c", "").replace("\u201d", "")
        yield (
            (
                f"{'List' if plan.kind == 'list' else 'What is'} "
                f"{said}{'.' if plan.kind == 'list' else '?'}"
            ),
            plan,
        )


def _spread(lists: Sequence[list[_T]]) -> list[_T]:
    return [item for item in chain.from_iterable(zip_longest(*lists)) if item is not None]


def _examples(view: View, labels: list[LabelInfo]) -> list[Match]:
    hits = view.space.names.exact(fold(name) for label in labels for name in label.examples[:2])
    nodes: list[Node] = view.space.nodes.resolve(dict.fromkeys(hit.key for hit in hits if hit.key))
    return _spread(
        [[Match(each.name, (n,)) for n in nodes if each.name in n.labels][:2] for each in labels]
    )


def _next_to(match: Match, catalog: Catalog) -> Iterator[Match]:
    """The matches one hop on, by a type that the walk has not just used."""
    used = {clause.type for clause in match.where if isinstance(clause, Step)}
    for pattern in sorted(catalog.patterns, key=lambda pattern: -pattern.count):
        if pattern.type in used:
            continue
        if pattern.start == match.label:
            yield Match(pattern.end, where=(Step(pattern.type, "in", match),))
        if pattern.end == match.label:
            yield Match(pattern.start, where=(Step(pattern.type, "out", match),))


def _values(match: Match, label: LabelInfo) -> Iterator[Plan]:
    for info in sorted(label.properties, key=lambda info: info.kind == "text"):
        if info.name not in (*label.name_properties, label.key_property) and not label.inferred:
            prop = Property(info.name, info.kind, is_list=info.is_list)
            yield Plan("measure", match, Measure("value", (), prop))


def _extremes(label: LabelInfo, catalog: Catalog) -> Iterator[Plan]:
    for pattern in catalog.patterns:
        if pattern.end == label.name and pattern.count > 2 * pattern.ends:
            measure = Measure("count", (Step(pattern.type, "in", Match(pattern.start)),))
            yield Plan("list", Match(label.name, rank=Rank(measure, True)))


def _works(text: str, plan: Plan, view: View) -> bool:
    if len(split(text)) > MAX_WORDS:
        return False
    best, *others = candidates(parser_for(extracted(text, view)[0], view), view)
    if best.reading.plan != plan or any(other.score > best.score - _LEAD for other in others):
        return False
    outcome = view.run(plan)
    return bool(outcome.matched) and 0 < len(outcome.names) <= _MOST_ANSWERS
