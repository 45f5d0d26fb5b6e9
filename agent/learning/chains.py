"""Every plain walk from a named node, for when the parser's own readings explain no answer."""

from collections.abc import Collection, Iterator

from clew.agent.parser.mentions import Question
from clew.agent.parser.schema import Schema
from clew.agent.parser.shapes import Shape
from clew.cypher.shape import OPPOSITE

MAX_CHAINS = 400


def chains(question: Question, schema: Schema, ends: Collection[str], max_hops: int) -> list[Shape]:
    """The shortest walks first. They end at one of the labels `ends`; with none given, they end at
    a property or a count."""
    labels = dict.fromkeys(m.label for m in question.mentions if m.label in schema.labels)
    walks: list[tuple[int, str | None, Shape]] = [
        (schema.labels[label], label, (f"@node {label}", "end")) for label in filter(None, labels)
    ]
    shapes: list[Shape] = []
    for hops in range(max_hops + 1):
        for label, _, match in walks:
            if not ends:
                elements = (schema.elements[index] for index in schema.properties[label])
                shapes += [("get", *match, f":{element.title}") for element in elements]
                shapes += [("count", *match, "end")] * bool(hops)
            elif hops and schema.elements[label].name in ends:
                shapes.append(("list", *match))
        if len(shapes) >= MAX_CHAINS or len(walks) > 10 * MAX_CHAINS or hops == max_hops:
            break
        walks = [longer for walk in walks for longer in _extended(schema, *walk, hops)]
    return shapes[:MAX_CHAINS]


def _extended(
    schema: Schema, label: int, origin: str | None, match: Shape, hops: int
) -> Iterator[tuple[int, str | None, Shape]]:
    for hop in schema.hops[label]:
        back = OPPOSITE[hop.direction]
        target = schema.elements[hop.target].name
        opening = (f":{target}", f"{back} {schema.elements[hop.pattern].title}", *match)
        yield hop.target, origin, (*opening, "end")
        if hops and target == origin:
            yield hop.target, origin, (*opening, "other", "end")
