"""What a model is told of a graph. All of it comes from the catalog, the name index and the user's
own turns, which hold nothing that the space excludes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from clew.agent.dialogue.following import restored
from clew.agent.dialogue.gist import Before
from clew.agent.knowledge import View
from clew.agent.learning.policy import likeness_of
from clew.agent.llm.advice import remark
from clew.agent.neural.examples import confirmed
from clew.agent.parser.mentions import Question
from clew.agent.parser.readings import phrase_of
from clew.agent.parser.shapes import filled
from clew.cypher.catalog import Catalog, PropertyInfo
from clew.cypher.compiler import to_cypher
from clew.cypher.plan import Plan
from clew.cypher.text import identifier, literal
from clew.graph_store.survey.naming import is_secret
from clew.graph_store.trained import KeptExample, kept_examples

Briefing = dict[str, str | Sequence[str]]
_MOST_ELEMENTS, _TOKENS_EACH = 400, 60
_SAMPLES, _EXAMPLES, _TURNS, _HITS, _NAMES = 3, 3, 3, 8, 30
_ALIKE = 0.03


def briefing(
    text: str, question: Question, window: Sequence[Before], view: View, room: int
) -> Briefing:
    """`question` is Clew's own wording of the text, and `room` the model's context window."""
    phrase = phrase_of(question, (each for each in question.mentions if each.sure))
    known = [*kept_examples(view.space), *confirmed(view)]
    likeness = [(likeness_of(phrase, each.phrase), each) for each in known]
    nearest = [x for alike, x in sorted(likeness, key=lambda x: -x[0]) if alike > _ALIKE]
    plans = ((each.question, plan_of(each, view)) for each in nearest[:_EXAMPLES])
    earlier = (
        (x.gist.text, restored(x.gist.plan, view.space) if x.gist.plan else None)
        for x in window[:_TURNS][::-1]
    )
    reworded = [f"It may mean: {question.text}"] * (question.text not in text)
    return {
        "schema": schema_for(question, view, room),
        "verified": [_with_query(said, plan, view) for said, plan in plans if plan],
        "conversation": [_with_query(said, plan, view) for said, plan in earlier],
        "names": [*reworded, *names_in(question)],
        "question": text,
    }


def plan_of(example: KeptExample, view: View) -> Plan | None:
    """None where it has none, or the graph has lost what it names."""
    question = view.link(example.question)
    assert question is not None and view.focus is not None
    ways = filled(tuple(example.shape), question, view.focus.whole.schema)
    return next((plan for plan, used in ways if phrase_of(question, used) == example.phrase), None)


def schema_for(question: Question, view: View, room: int) -> list[str]:
    assert view.focus is not None
    return schema_of(view.focus.shown(question, (), min(room // _TOKENS_EACH, _MOST_ELEMENTS)))


def schema_of(catalog: Catalog) -> list[str]:
    def line(pattern: str, notes: Iterable[str], properties: Iterable[PropertyInfo]) -> str:
        held = "; ".join(map(_property, properties))
        return ". ".join(filter(None, (pattern, *notes, held)))

    lines = []
    for label in catalog.labels:
        named = f", named by {' + '.join(label.name_properties)}" * bool(label.name_properties)
        pattern = f"{_node(label.name)} {label.count:,} nodes{named}"
        lines.append(line(pattern, [label.description], label.properties))
    for each in catalog.patterns:
        pattern = f"{_node(each.start)}-[:{identifier(each.type)}]->{_node(each.end)}"
        notes = each.description, "It holds both ways, so match it with no arrow" * each.mutual
        lines.append(line(pattern, notes, each.properties))
    return lines


def names_in(question: Question) -> list[str]:
    def lines() -> Iterator[str]:
        for each in sorted(question.mentions, key=lambda mention: -mention.quality):
            said = f'"{each.text}" may be ' * each.is_said
            for node in (*each.nodes, *(node for node, _ in each.namesakes[:_SAMPLES])):
                own = literal(dict(node.identity)) if node.identity else ""
                yield f"{said}{_node(each.label or '', own)}, named {literal(node.name)}"
            if each.holder:
                yield f"{said}{each.holder.owner}.{each.holder.property} = {literal(each.stored)}"

    return [*dict.fromkeys(lines())][:_NAMES]


def looked_up(words: str, view: View) -> str:
    found = dict.fromkeys(
        f"{_node(next(iter(hit.labels), ''))} named {literal(hit.text)}"
        if hit.key
        else f"{hit.owner}.{hit.property} = {literal(hit.text)}"
        for hit in view.space.names.similar([remark(words)], _HITS)
    )
    return f"Like {literal(remark(words))} the graph has: {'; '.join(found) or 'no name or value'}."


def _node(label: str, properties: str = "") -> str:
    return f"({' '.join(filter(None, (label and f':{identifier(label)}', properties)))})"


def _property(info: PropertyInfo) -> str:
    kind = f"list of {info.kind}" if info.is_list else info.kind
    form = "ISO text" if (info.kind, info.form) == ("date", "plain") else info.form
    notes = [kind, f"stored as {form}" * (form not in ("", "plain")), info.unit, info.description]
    if info.low is not None and info.high is not None and info.kind == "number":
        notes.append(f"from {info.low:.10g} to {info.high:.10g}")
    elif info.examples and not is_secret(info.name):
        is_all = len(info.examples) >= info.distinct
        samples = map(literal, info.examples[: None if is_all else _SAMPLES])
        notes.append(f"{'one of' if is_all else 'such as'} {' '.join(samples)}")
    return f"{identifier(info.name)}: {', '.join(filter(None, notes))}"


def _with_query(said: str, plan: Plan | None, view: View) -> str:
    unscoped = replace(view.space.catalog, marker=None, hidden_labels=())
    return f"{said}\n  {' '.join(to_cypher(plan, unscoped).split())}" if plan else said
