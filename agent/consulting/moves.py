"""What a model may do next on a walk. Each move is a plan that the catalog allows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from clew.agent.consulting.advice import a_few
from clew.agent.consulting.grounding import stems
from clew.agent.knowledge import View
from clew.agent.parser.mentions import Holder, Mention
from clew.agent.parser.shapes import Shape
from clew.cypher.catalog import Catalog, PropertyInfo
from clew.cypher.describe import words
from clew.cypher.plan import (
    Clause,
    Direction,
    Match,
    Measure,
    Node,
    Operator,
    Plan,
    Property,
    Rank,
    Step,
    Test,
)
from clew.cypher.shape import OPPOSITE, is_named

_HOPS_LISTED = 12
_PROPERTIES_LISTED = 6
_COMPARISONS: dict[Operator, str] = {"=": "is", ">": "is above", "<": "is below"}
_BOUNDS: dict[Operator, str] = {">=": "is at least", "<=": "is at most"}


@dataclass(frozen=True)
class Walk:
    """A plan under way. One that is not a `list` can go no further."""

    plan: Plan
    shape: Shape
    """The plan in the parser's own actions, which is how it can be learned."""
    hops: int = 0
    taken: tuple[Mention, ...] = ()
    """The names and values of the question that it uses."""

    @property
    def subject(self) -> Shape:
        """The actions of a list's subject, before the `end` that closes it."""
        return self.shape[1:-1]


@dataclass(frozen=True)
class Move:
    said: str
    walk: Walk


def starts(mentions: list[Mention]) -> Iterator[Move]:
    for mention in mentions:
        for node in _nodes(mention):
            plan = Plan("list", Match(mention.label, (node,)))
            walk = Walk(plan, _listing(_title(mention)), 0, (mention,))
            yield Move(f"start at {node.name} ({_noun(mention.label)})", walk)


def wholes(catalog: Catalog, question: str) -> Iterator[Move]:
    asked = stems(question)
    labels = sorted(catalog.labels, key=lambda label: not stems(words(label.name)) & asked)
    for label in labels[:_PROPERTIES_LISTED]:
        walk = Walk(Plan("list", Match(label.name)), _listing(f":{label.name}"))
        yield Move(f"start with every {_noun(label.name)}", walk)


def follows(walk: Walk, view: View, question: str) -> Iterator[Move]:
    """The relationships that these very nodes have, each with what it leads to."""
    here, asked = walk.plan.subject, stems(question)
    hops = sorted(
        _hops(view.space.catalog, here.label),
        key=lambda hop: not stems(f"{words(hop[0])} {words(hop[2])}") & asked,
    )
    for type, direction, label in hops[:_HOPS_LISTED] if walk.hops < view.settings.max_hops else ():
        plan = Plan("list", Match(label, where=(Step(type, OPPOSITE[direction], here),)))
        if found := view.run(plan).names:
            said = f"follow {_arrow(type, direction, _noun(label))}: {a_few(found)}"
            back = _hop(label, type, OPPOSITE[direction], here.label)
            shape = _listing(f":{label}", back, *walk.subject, "end")
            yield Move(said, Walk(plan, shape, walk.hops + 1, walk.taken))


def filters(walk: Walk, view: View, mentions: list[Mention], question: str) -> Iterator[Move]:
    """By the names and values of the question that the walk has not used, and by extremes."""
    here, catalog = walk.plan.subject, view.space.catalog
    if is_named(here) or here.rank:
        return

    def keep(said: str, match: Match, actions: Shape, *taken: Mention) -> Move:
        shape = _listing(*walk.subject, *actions)
        return Move(said, Walk(Plan("list", match), shape, walk.hops, (*walk.taken, *taken)))

    found = set(view.run(walk.plan).nodes)
    for mention in walk.taken:
        if again := tuple(node for node in _nodes(mention) if node in found):
            yield keep(f"leave out {again[0].name}", replace(here, excluding=again), ("other",))
    for mention in mentions:
        if not any(map(mention.overlaps, walk.taken)):
            for said, clause, actions in _clauses(mention, catalog, here.label):
                narrowed = replace(here, where=(*here.where, clause))
                yield keep(f"keep those {said}", narrowed, actions, mention)
    for info in _properties(catalog, here.label, question) if len(found) > 1 else ():
        if info.kind in ("number", "date"):
            for word, end in (("highest", "top"), ("lowest", "bottom")):
                ranked = replace(here, rank=Rank(_value(info), end == "top"))
                said = f"keep the one with the {word} {words(info.name)}"
                yield keep(said, ranked, (end, f":{here.label}.{info.name}"))


def endings(walk: Walk, catalog: Catalog, question: str) -> Iterator[Move]:
    here = walk.plan.subject

    def end(said: str, measure: Measure, first: str, last: str) -> Move:
        plan, shape = Plan("measure", here, measure), (first, *walk.subject, "end", last)
        return Move(f"answer with {said}", replace(walk, plan=plan, shape=shape))

    if not is_named(here):
        yield end("how many they are", Measure("count"), "count", "end")
    for info in _properties(catalog, here.label, question):
        yield end(f"their {words(info.name)}", _value(info), "get", f":{here.label}.{info.name}")


def _clauses(
    mention: Mention, catalog: Catalog, label: str | None
) -> Iterator[tuple[str, Clause, Shape]]:
    for type, direction, other in _hops(catalog, label) if mention.nodes else ():
        if other == mention.label:
            step = Step(type, direction, Match(other, mention.nodes[:1]))
            actions = _hop(label, type, direction, other), _title(mention), "end"
            yield f"with {_arrow(type, direction, mention.nodes[0].name)}", step, actions
    for info in catalog.label(label).properties if label is not None else ():
        value = {"number": mention.number, "date": mention.period}.get(info.kind)
        name, title = words(info.name), f":{label}.{info.name}"
        if mention.holder == Holder(str(label), info.name):
            stored = mention.stored
            test = Test(_value(info), "=", stored)
            yield f"whose {name} is {stored}", test, (title, "=", _title(mention))
        elif value is not None:
            for operator, said in (_COMPARISONS | _BOUNDS).items():
                test = Test(_value(info), operator, value)
                yield (
                    f"whose {name} {said} {mention.text}",
                    test,
                    (title, operator, _title(mention)),
                )


def _hops(catalog: Catalog, label: str | None) -> Iterator[tuple[str, Direction, str]]:
    for pattern in catalog.patterns:
        if pattern.start == label:
            yield pattern.type, "out", pattern.end
        if pattern.end == label:
            yield pattern.type, "in", pattern.start


def _properties(catalog: Catalog, label: str | None, question: str) -> list[PropertyInfo]:
    if label is None:
        return []
    info, asked = catalog.label(label), stems(question)
    others = [each for each in info.properties if each.name not in info.name_properties]
    return sorted(others, key=lambda each: not stems(words(each.name)) & asked)[:_PROPERTIES_LISTED]


def _nodes(mention: Mention) -> tuple[Node, ...]:
    return (*mention.nodes[:1], *(node for node, _ in mention.namesakes[:1]))


def _value(info: PropertyInfo) -> Measure:
    return Measure("value", property=Property(info.name, info.kind, is_list=info.is_list))


def _listing(*subject: str) -> Shape:
    return "list", *subject, "end"


def _title(mention: Mention) -> str:
    return f"@{mention.kind} {mention.label or ''}".strip()


def _hop(label: str | None, type: str, direction: Direction, other: str | None) -> str:
    start, end = (label, other) if direction == "out" else (other, label)
    return f"{direction} {start}-{type}->{end}"


def _noun(label: str | None) -> str:
    return words(label or "node")


def _arrow(type: str, direction: Direction, other: str) -> str:
    return (
        f"(it) {words(type)} ({other})" if direction == "out" else f"({other}) {words(type)} (it)"
    )
