"""The file. What the owner said is its content, and what Clew believes is in its comments."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from clew.agent.dictionary.reading import SECTIONS
from clew.cypher.catalog import Catalog, LabelInfo, Pattern, PropertyInfo
from clew.cypher.describe.abbreviations import spelt_out
from clew.cypher.describe.english import words
from clew.cypher.forms import COMMAS, IN_UNITS, OPEN_ORDER
from clew.graph_store.dictionary import Entry
from clew.graph_store.space import Space
from clew.graph_store.survey.cataloguing import FEW_VALUES
from clew.graph_store.survey.meanings import unit_in
from clew.graph_store.survey.naming import is_secret

_HEAD = """\
# The dictionary of a graph. Edit it, and apply it with `clew schema FILE`.
# A comment says what Clew believes, and why. To add to that or correct it, write underneath:
#   description: What it is, in a few words.
#   synonyms: [other words, that people use]
#   name: [first, last]    for a label: the properties that name its nodes
#   unit: kg               for a number: its unit, or none
#   formula: price * qty   for a new property, which is worked out from the others
#   format: dd/mm/yyyy     for a property: a layout of dates, date, epoch seconds,
#                          epoch milliseconds, number, number with decimal commas, yes/no, text,
#                          long text, code (never summed) or identifier (a node is found by it)"""
_HINTS = {
    "glossary": "client: Customer",
    "sets": "open case: cases whose status is open",
    "measures": "revenue: total amount of the paid invoices",
}
_PLAIN = re.compile(r"\w(?:[\w ./()'-]*[\w.)])?")
_GONE = "not in the graph now"


def written(space: Space, terms: Mapping[str, str]) -> str:
    found, told = space.stored.catalog, space.dictionary
    lines = [_HEAD, "", "labels:"]
    labels = {each.name: each for each in found.labels}
    for name in sorted(labels.keys() | told.labels.keys()):
        label = labels.get(name)
        belief = _of_label(label, space) if label else _GONE
        lines += _owner(name, belief, label.properties if label else (), told.labels.get(name))
    lines += ["", "relationships:"]
    for type in sorted({each.type for each in found.patterns} | told.relationships.keys()):
        belief = "; ".join(_of_pattern(each) for each in found.patterns if each.type == type)
        lines += _owner(type, belief or _GONE, held_by(type, found), told.relationships.get(type))
    for section in SECTIONS:
        lines += ["", f"{section}:  # as in  {_HINTS[section]}"]
        own = (each for each in terms if told.sections.get(each, "glossary") == section)
        lines += (f"  {_quoted(each)}: {_quoted(terms[each])}" for each in sorted(own))
    lines += ["", "questions:  # each as `Its words?: |`, with its Cypher underneath"]
    for question, cypher in told.questions.items():
        is_plain = cypher.replace("\n", "").isprintable()
        lines.append(f"  {_quoted(question)}: {'|' if is_plain else _quoted(cypher)}")
        lines += (f"    {each}" for each in cypher.split("\n") if is_plain)
    return "\n".join(lines) + "\n"


def held_by(type: str, catalog: Catalog) -> list[PropertyInfo]:
    """The properties of a relationship type, whatever it joins."""
    held = {x.name: x for each in catalog.patterns if each.type == type for x in each.properties}
    return [held[name] for name in sorted(held)]


def belief_in(info: PropertyInfo) -> str:
    name = " (from its name)"
    beliefs = [_format(info)]
    if info.unit:
        beliefs.append(f"in {info.unit}{name if unit_in(info.name) else ' (from its values)'}")
    if info.mixed:
        beliefs.append(f"in {', '.join(info.mixed)}, which are not converted")
    if info.kind == "text" and 2 * info.distinct <= min(info.count, 2 * FEW_VALUES):
        beliefs += [f"one of {', '.join(sorted(info.examples))}"] * (not is_secret(info.name))
    if spelt_out(info.name) != words(info.name):
        beliefs.append(f'read as "{spelt_out(info.name)}"{name}')
    return "list of " * info.is_list + "; ".join(beliefs)


def _format(info: PropertyInfo) -> str:
    form, values = info.form, " (from its values)"
    if info.identifies or info.is_code:
        return f"{'identifier' if info.identifies else 'code'} (from its name and values)"
    if form.endswith(OPEN_ORDER):
        return f"{form[:-1]} or month first (its values leave that open)"
    if info.kind == "date" and info.stored:
        return f"{form or 'date'}{' (from its name and values)' if form[:1] == 'e' else values}"
    if info.kind == "number" and info.stored:
        how = {COMMAS: " with decimal commas"}.get(form, " with a unit" * form.startswith(IN_UNITS))
        return f"number{how}, held as text{values}"
    if info.is_long:
        return f"long text{values}"
    return {"boolean": "yes/no"}.get(info.kind, info.kind) + values * bool(info.stored)


def _of_label(label: LabelInfo, space: Space) -> str:
    why = "from its properties"
    if label.name in space.profile.options.names:
        why = "from `clew attach --name`"
    if label.name in space.dictionary.names:
        why = "as said here"
    beliefs = ["made up from its relationships"] * label.inferred
    for how, names in (("named", label.name_properties), ("shown", label.caption)):
        beliefs += [f"{how} by {' + '.join(names)} ({why})"] * bool(names)
    beliefs += [f"placed by {' + '.join(label.position)} (from their names)"] * bool(label.position)
    return "; ".join(beliefs)


def _of_pattern(pattern: Pattern) -> str:
    shape = ", both ways" * pattern.mutual + ", a hierarchy" * pattern.is_hierarchy
    return f"{pattern.start} -> {pattern.end}{shape}{' (from the graph)' * bool(shape)}"


def _owner(
    name: str, belief: str, held: Sequence[PropertyInfo], entry: Entry | None
) -> Iterator[str]:
    entry = entry or Entry()
    yield from _entry(name, belief, entry, "  ")
    beliefs = dict.fromkeys(entry.properties, _GONE) | {x.name: "" for x in entry.over(held)}
    beliefs |= {each.name: belief_in(each) for each in held}
    if beliefs:
        yield "    properties:"
    for each in sorted(beliefs):
        yield from _entry(each, beliefs[each], entry.properties.get(each, Entry()), " " * 6)


def _entry(name: str, belief: str, entry: Entry, indent: str) -> Iterator[str]:
    yield f"{indent}{_quoted(name)}:{'  # ' * bool(belief)}{_escaped(belief, '')}"
    for field in ("description", "synonyms", "name", "format", "unit", "formula"):
        if value := getattr(entry, field):
            is_drafted = entry.is_drafted and field in ("description", "synonyms")
            text = _quoted(value) if isinstance(value, str) else _listed(value)
            yield f"{indent}  {field}: {text}{'  # drafted by a chat model' * is_drafted}"


def _listed(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(_quoted, texts))}]"


def _quoted(text: str) -> str:
    return text if _PLAIN.fullmatch(text) else '"' + _escaped(text, '"\\') + '"'


def _escaped(text: str, marks: str) -> str:
    return "".join(
        f"\\{c}" if c in marks else c if c.isprintable() else f"\\U{ord(c):08x}" for c in text
    )
