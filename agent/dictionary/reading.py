"""Reading an edited file. Every mistake is found here, before anything is changed."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import NoReturn

import yaml

from clew.agent.readers.decoding import decode, malformed, read_bytes
from clew.cypher.arithmetic import operands
from clew.cypher.catalog import PropertyInfo
from clew.cypher.forms import LAYOUT, OPEN_ORDER, meant
from clew.cypher.syntax import CypherError
from clew.cypher.units import UNITS
from clew.graph_store.dictionary import AS_STORED, FORMATS, NO_UNIT, Dictionary, Entry, as_told
from clew.graph_store.folding import fold
from clew.graph_store.learning import MAX_TERM, term_key
from clew.graph_store.space import Space

SECTIONS = ("glossary", "sets", "measures")
MAX_BYTES, MAX_TEXT = 8 * 2**20, 1_000
_WORDS = ("description", "synonyms")


@dataclass(frozen=True)
class Edited:
    dictionary: Dictionary
    terms: dict[str, str]
    lines: dict[str, int]
    """Of the questions that the file gives."""


def read(path: Path, space: Space, terms: Mapping[str, str]) -> Edited:
    """What the space is to have. A section that the file leaves out stays as it is."""
    text = decode(read_bytes(path, MAX_BYTES), path, []).lstrip("\ufeff")
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "scanning" in str(error.context) else None
        mark = mark or error.problem_mark
        problem = f"this is not YAML ({error.problem})"
        raise malformed(path, mark.line + 1 if mark else 1, problem) from None
    except yaml.reader.ReaderError as error:
        raise malformed(path, text.count("\n", 0, error.position) + 1, "this is not text") from None
    except RecursionError:
        raise malformed(path, 1, "it is nested too deeply") from None
    if root is None:
        raise malformed(path, 1, "it is empty. `clew schema` writes one to start from")
    return _Reader(path, space).whole(root, terms)


class _Reader:
    def __init__(self, path: Path, space: Space) -> None:
        self._path, self._catalog, self._told = path, space.stored.catalog, space.dictionary

    def whole(self, root: yaml.Node, terms: Mapping[str, str]) -> Edited:
        given = self._fields(root, ("labels", "relationships", *SECTIONS, "questions"), "section")
        told, catalog = self._told, self._catalog
        if "labels" in given:
            owners = {each.name: each.properties for each in catalog.labels}
            told = replace(told, labels=self._owners(given["labels"], owners, told.labels, "label"))
        if "relationships" in given:
            owners = {each.type: () for each in catalog.patterns}
            for each in catalog.patterns:
                owners[each.type] += each.properties
            types = self._owners(given["relationships"], owners, told.relationships, "type")
            told = replace(told, relationships=types)
        found = {
            term_key(phrase): (phrase, meaning, section)
            for phrase, meaning in terms.items()
            if (section := told.sections.get(phrase, "glossary")) not in given
        }
        for section in (each for each in given if each in SECTIONS):
            for key, value in self._pairs(given[section]):
                phrase, meaning = self._term(key), self._term(value)
                if term_key(phrase) in found:
                    self._refuse(key, f"{phrase!r} is already in the {found[term_key(phrase)][2]}")
                found[term_key(phrase)] = phrase, meaning, section
        sections = {phrase: x for phrase, _, x in found.values() if x != "glossary"}
        questions, lines = {} if "questions" in given else dict(told.questions), {}
        for key, value in self._pairs(given.get("questions")):
            if (question := self._text(key)) in questions:
                self._refuse(key, f"{question!r} is given twice")
            if not isinstance(value, yaml.ScalarNode) or not value.value.strip():
                self._refuse(value, "its Cypher belongs here, on lines of its own after `|`")
            questions[question] = value.value.encode(errors="replace").decode().strip()
            lines[question] = key.start_mark.line + 1
        told = replace(told, sections=sections, questions=questions)
        return Edited(told, {x[0]: x[1] for x in found.values()}, lines)

    def _owners(
        self,
        node: yaml.Node,
        owners: Mapping[str, Sequence[PropertyInfo]],
        before: Mapping[str, Entry],
        what: str,
    ) -> dict[str, Entry]:
        """What has left the graph may keep the entry that it had."""
        entries = {}
        for name, value in self._fields(node, {*owners, *before}, what).items():
            held, old = {x.name: x for x in owners.get(name, ())}, before.get(name, Entry())
            entry, given = self._entry(value, old, "properties", *["name"] * (what == "label"))
            whose, listed = f"property of {name}", given.get("properties")
            for each in entry.name if entry.name != old.name else ():
                self._check(given["name"], each, held, whose)
            formulas = {
                key.value: field
                for key, own in self._pairs(listed)
                if isinstance(own, yaml.MappingNode)
                for head, field in own.value
                if head.value == "formula"
            }
            known = {*held, *old.properties, *formulas}
            properties = {
                each: self._property(own, held.get(each), old.properties.get(each, Entry()))
                for each, own in self._fields(listed, known, whose).items()
            }
            entries[name] = entry = replace(entry, properties=_without_blanks(properties))
            for each, field in formulas.items():
                if properties[each].formula != old.properties.get(each, Entry()).formula:
                    self._check_formula(field, each, held, entry)
        return _without_blanks(entries)

    def _property(self, node: yaml.Node, info: PropertyInfo | None, old: Entry) -> Entry:
        entry, given = self._entry(node, old, "format", "unit", "formula")
        format, unit = entry.format, entry.unit
        if format and not _is_layout(format):
            self._check(given["format"], format, {*FORMATS, *AS_STORED}, "format")
        if unit and unit != NO_UNIT:
            self._check(given["unit"], unit.lower(), UNITS, "unit that Clew can convert")
        if info is None or (format, unit) == (old.format, old.unit):
            return entry
        told = as_told(info, entry)
        if format and format not in AS_STORED:
            unread = [x for x in info.examples if meant(x, told.kind, told.form) is None]
            if 2 * len(unread) >= len(info.examples) or _has_digits(told, unread):
                value = f"the value {unread[-1]!r}" if unread else "its values"
                self._refuse(given["format"], f"{format} does not fit {value} of {info.name}")
        if unit and told.kind != "number":
            self._refuse(given["unit"], f"{info.name} is no number, so it has no unit")
        return entry

    def _check_formula(
        self, node: yaml.Node, name: str, held: Mapping[str, PropertyInfo], owner: Entry
    ) -> None:
        if name in held:
            self._refuse(node, f"{name} is stored, so give the formula another name")
        try:
            read = operands(self._text(node))
        except CypherError as error:
            self._refuse(node, f"this formula cannot be read: {error}")
        told = (as_told(info, owner.properties.get(each)) for each, info in held.items())
        numbers = {each.name for each in told if each.kind == "number" and not each.is_list}
        for each in read or [self._text(node)]:
            self._check(node, each, numbers, "property with numbers")

    def _entry(self, node: yaml.Node, old: Entry, *more: str) -> tuple[Entry, dict[str, yaml.Node]]:
        """A text alone is a description."""
        is_text = isinstance(node, yaml.ScalarNode)
        given = {"description": node} if is_text else self._fields(node, (*_WORDS, *more), "field")
        entry = Entry(
            description=self._text(given.get("description")),
            synonyms=self._list(given.get("synonyms")),
            name=self._list(given.get("name")),
            format=self._text(given.get("format")).lower(),
            unit=self._text(given.get("unit")),
            formula=self._text(given.get("formula")),
        )
        return replace(entry, is_drafted=old.is_drafted and entry.words == old.words), given

    def _fields(
        self, node: yaml.Node | None, known: Collection[str], what: str
    ) -> dict[str, yaml.Node]:
        fields = {}
        for key, value in self._pairs(node):
            self._check(key, name := key.value, known, what)
            if name in fields:
                self._refuse(key, f"{name!r} is given twice")
            fields[name] = value
        return fields

    def _pairs(self, node: yaml.Node | None) -> Iterator[tuple[yaml.Node, yaml.Node]]:
        if node is not None and node.value:
            if not isinstance(node, yaml.MappingNode):
                self._refuse(node, "lines of `name: value` belong here")
            for key, value in node.value:
                self._text(key)
                yield key, value

    def _list(self, node: yaml.Node | None) -> tuple[str, ...]:
        is_list = isinstance(node, yaml.SequenceNode)
        texts = map(self._text, node.value) if node and is_list else self._text(node).split(",")
        return tuple(filter(None, map(str.strip, texts)))

    def _text(self, node: yaml.Node | None) -> str:
        if node is None:
            return ""
        if not isinstance(node, yaml.ScalarNode):
            self._refuse(
                node, "a text belongs here. Put it in quotes if it has a colon or brackets"
            )
        if len(node.value) > MAX_TEXT:
            self._refuse(node, f"a text has at most {MAX_TEXT:,} characters")
        return " ".join(node.value.encode(errors="replace").decode().split())

    def _term(self, node: yaml.Node) -> str:
        text = self._text(node)
        if not fold(text) or len(text) > MAX_TERM or not text.isprintable():
            self._refuse(node, f"a phrase and its meaning are words, in {MAX_TERM} characters")
        return text

    def _check(self, node: yaml.Node, name: str, known: Collection[str], what: str) -> None:
        if name not in known:
            plain = {each.lower(): each for each in known}
            near = [plain[each] for each in get_close_matches(name.lower(), plain, 1)]
            choices = f". It may be {', '.join(sorted(known))}" * (0 < len(known) <= 12)
            hint = f". The nearest is {near[0]!r}" if near else choices
            self._refuse(node, f"there is no {what} {name!r}{hint}")

    def _refuse(self, node: yaml.Node, problem: str) -> NoReturn:
        raise malformed(self._path, node.start_mark.line + 1, problem)


def _is_layout(format: str) -> bool:
    layout = LAYOUT.fullmatch(format)
    if layout is None or format.endswith(OPEN_ORDER):
        return False
    is_whole = {part[0] for part in layout.group(1, 3, 4)} == {*"ymd"}
    return is_whole and (bool(layout[2]) or format == "yyyymmdd")


def _has_digits(info: PropertyInfo, unread: Sequence[str]) -> bool:
    """A word such as "unknown" may stand among dates, but no date in another order."""
    return info.kind == "date" and any(c.isdigit() for each in unread for c in each)


def _without_blanks(entries: Mapping[str, Entry]) -> dict[str, Entry]:
    return {name: entry for name, entry in entries.items() if entry != Entry()}
