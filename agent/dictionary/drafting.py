"""Having a chat model describe what the dictionary has no words for."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from clew.agent.dictionary.applying import store
from clew.agent.dictionary.reading import MAX_TEXT
from clew.agent.dictionary.writing import held_by
from clew.agent.knowledge import Knowledge
from clew.agent.llm.prompts import DESCRIBE
from clew.cypher.catalog import Catalog, PropertyInfo
from clew.graph_store.dictionary import Dictionary, Entry
from clew.graph_store.errors import UserError
from clew.graph_store.progress import Progress
from clew.graph_store.survey.naming import is_secret

_AT_ONCE, _SYNONYMS, _SAMPLES, _LABELS_SHOWN = 12, 4, 3, 40


class Item(NamedTuple):
    section: str
    owner: str
    property: str | None
    shown: str


def draft(knowledge: Knowledge, progress: Progress) -> tuple[int, list[str]]:
    """How many entries it wrote, and the warnings."""
    space, chat = knowledge.keep_up(), knowledge.chat
    if chat is None:
        raise UserError("Drafting needs a chat model. Set CLEW_MODEL.")
    catalog = space.catalog
    wanted = [each for each in _items(catalog) if not _entry(space.dictionary, each).words]
    graph = ", ".join(each.name for each in catalog.labels[:_LABELS_SHOWN])
    drafts, warnings = dict[Item, Entry](), list[str]()
    for start in range(0, len(wanted), _AT_ONCE):
        progress("Drafting", start, len(wanted))
        session, items = chat.session(), dict(enumerate(wanted[start : start + _AT_ONCE], 1))
        reply = session.ask(DESCRIBE, labels=graph, parts=[x.shown for x in items.values()])
        warnings += session.warnings
        for each in reply.parts if reply else ():
            synonyms = tuple(filter(None, map(_tidy, each.synonyms)))[:_SYNONYMS]
            if each.number in items and (entry := Entry(_tidy(each.description), synonyms)).words:
                drafts[items[each.number]] = entry
    progress("Drafting", len(wanted), len(wanted))
    with space.changing() as journal:
        space.refresh()
        dictionary = space.dictionary
        for item, entry in drafts.items():
            dictionary = _with(dictionary, item, entry)
        if drafts:
            store(journal, dictionary)
    if missed := len(wanted) - len(drafts):
        warnings.append(f"The model left {missed:,} undescribed. Draft again to try those.")
    return len(drafts), list(dict.fromkeys(warnings))


def _items(catalog: Catalog) -> Iterator[Item]:
    def shown(owner: str, info: PropertyInfo) -> str:
        samples = () if is_secret(info.name) else info.examples[:_SAMPLES]
        return f"property {owner}.{info.name} ({info.kind}): {' | '.join(samples)}"

    for label in catalog.labels:
        held = ", ".join(each.name for each in label.properties[:_AT_ONCE])
        yield Item("labels", label.name, None, f"label {label.name}, with {held}")
        yield from (
            Item("labels", label.name, x.name, shown(label.name, x)) for x in label.properties
        )
    for type, ends in {x.type: f"from {x.start} to {x.end}" for x in catalog.patterns}.items():
        yield Item("relationships", type, None, f"relationship {type} {ends}")
        yield from (
            Item("relationships", type, x.name, shown(type, x)) for x in held_by(type, catalog)
        )


def _entry(dictionary: Dictionary, item: Item) -> Entry:
    owner: Entry = getattr(dictionary, item.section).get(item.owner, Entry())
    return owner if item.property is None else owner.properties.get(item.property, Entry())


def _with(dictionary: Dictionary, item: Item, draft: Entry) -> Dictionary:
    if (entry := _entry(dictionary, item)).words:  # Its owner was quicker.
        return dictionary
    entry = replace(entry, description=draft.description, synonyms=draft.synonyms, is_drafted=True)
    if item.property is not None:
        owner = _entry(dictionary, item._replace(property=None))
        entry = replace(owner, properties=owner.properties | {item.property: entry})
    owners = getattr(dictionary, item.section) | {item.owner: entry}
    return replace(dictionary, **{item.section: owners})


def _tidy(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text[:MAX_TEXT]).split())
