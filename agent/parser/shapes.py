"""A shape: a plan with slots for its question's names and values, so that it can be learned.

It is in the short form of `notation` where that can say it. Otherwise it is `plan`, the plan as
JSON, and then what it follows, reads and takes, in the short form's words.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from clew.agent.parser.mentions import Holder, Mention, Question
from clew.agent.parser.notation import Writer, read, title_of
from clew.agent.parser.schema import Schema
from clew.agent.parser.slots import Unfit, fillings, numbered, values_of, way_to
from clew.cypher.plan import Match, Measure, Node, Part, Plan, Step, Test
from clew.cypher.storing import dumped, loaded
from clew.cypher.traversal import children, find

Shape = tuple[str, ...]
NONE: Shape = ("none",)
_LONG = "plan"
_GIVEN = ("value", "low", "high", "count", "skip")
"""The fields of a plan's parts that hold what a question gives."""


def shape_of(
    plan: Plan, mentions: Sequence[Mention], schema: Schema
) -> tuple[Shape, tuple[Mention, ...]]:
    """With those of the mentions that fill its slots. The first that gives a value takes it."""
    said = [mention for mention in mentions if mention.is_said]
    blanks = _Blanks(dict.fromkeys(said, ""))
    dumped(plan, blanks.swap)
    uses = blanks.used + [each for each in blanks.left_out if each not in blanks.used]
    slots, used = numbered(uses), tuple(dict.fromkeys(uses))
    with suppress(Unfit):
        writer = Writer(slots)
        if read(short := tuple(writer.plan(plan)), schema, writer.used) == plan:
            return short, used
    text = json.dumps(dumped(plan, _Blanks(slots).swap), ensure_ascii=False)
    return (_LONG, text, *dict.fromkeys(_titles(plan, None, None)), *slots.values()), used


def filled(
    shape: Shape, question: Question, schema: Schema
) -> Iterator[tuple[Plan, tuple[Mention, ...]]]:
    """Each plan of that shape that the question's mentions can make, with them."""
    slots = [title for title in shape if title.startswith("@")]
    for mentions in fillings(slots, question) if shape != NONE else ():
        with suppress(Unfit):
            given = dict(zip(slots, mentions, strict=True))
            plan = _long(shape, given, schema) if is_long(shape) else read(shape, schema, mentions)
            yield plan, tuple(dict.fromkeys(mentions))


def is_long(shape: Shape) -> bool:
    return shape[0] == _LONG


def titles_of(plan: Plan) -> set[str]:
    """Of the schema's elements that it uses."""
    titles = _titles(plan, None, None)
    return {each[1:] if each.startswith(":") else each.partition(" ")[2] for each in titles}


def without_other(shape: Shape) -> Shape:
    """The same plan, with the named nodes allowed to turn up again."""
    return tuple(title for title in shape if title != "other")


def _long(shape: Shape, given: Mapping[str, Mention], schema: Schema) -> Plan:
    def fill(slot: dict[str, Any]) -> Any:
        mention = given[slot["slot"]]
        if mention.nodes:
            return [*mention.nodes]
        holder = Holder(*slot["of"]) if "of" in slot else mention.holder
        if mention.holder != holder or slot["as"] not in values_of(mention):
            raise Unfit
        return values_of(mention)[slot["as"]]

    plan: Plan = loaded(json.loads(shape[1]), fill)
    nodes = (x for each in find(plan, Match) for x in (*(each.nodes or ()), *each.excluding))
    reads = (title[1:] for title in shape[2:] if title.startswith(":"))
    if not all(node.name for node in nodes) or not all(map(schema.holds, reads)):
        raise Unfit
    return plan


class _Blanks:
    def __init__(self, slots: Mapping[Mention, str]) -> None:
        self._slots = slots
        self.used: list[Mention] = []
        self.left_out: list[Mention] = []

    def swap(self, part: object, field: str) -> Any:
        value = getattr(part, field)
        if isinstance(part, Match) and field in ("nodes", "excluding"):
            slots = [
                self._node(node, self.used if field == "nodes" else self.left_out) for node in value
            ]
            return [each for at, each in enumerate(slots) if each not in slots[:at]]
        if field == "hops":
            return [value[0], self._value(value[1]) or value[1]]
        read = part.measure if isinstance(part, Test) else None
        name = read.property.name if isinstance(read, Measure) and read.property else None
        return self._value(value, name) if field in _GIVEN else None

    def _node(self, node: Node, uses: list[Mention]) -> Any:
        mention = next((each for each in self._slots if node in each.nodes), None)
        uses += [mention] if mention and node == mention.nodes[0] else []
        return {"slot": self._slots[mention]} if mention else dumped(node)

    def _value(self, value: object, property: str | None = None) -> Any:
        alike = [each for each in self._slots if not each.nodes and way_to(value, each)]
        alike = [each for each in alike if not each.holder or each.holder.property == property]
        free = [x for x in alike if not any(x.overlaps(y) and x != y for y in self.used)]
        if not free:
            return None
        self.used.append(mention := min(free, key=self.used.count))
        held = {"of": [mention.holder.owner, mention.holder.property]} if mention.holder else {}
        return {"slot": self._slots[mention], "as": way_to(value, mention), **held}


def _titles(part: Part, label: str | None, link: str | None) -> Iterator[str]:
    """Of what it reads at a node with that label, which that link led to."""
    match part:
        case Plan():
            label, link = part.subject.label, None
            yield from (f":{label}.{each.name}" for each in [part.group_by] if each)
        case Match():
            label = part.label
            yield from [f":{label}"] * (label is not None)
        case Step():
            link = title_of(part, label)
            yield f"{part.direction} {link}"
        case Measure():
            for step in part.steps:
                yield from _titles(step, label, link)
                label, link = step.target.label, title_of(step, label)
            if part.property and part.property.name:
                yield f":{link if part.property.on_edge else label}.{part.property.name}"
            if part.formula:
                yield from _titles(part.formula, label, link)
            return
    for child in children(part):
        yield from _titles(child, label, link)
