"""Typed facts from a chat model, for the passages that it has not read."""

from collections.abc import Sequence

from clew.agent.knowledge import View
from clew.agent.llm.facts import extract_facts
from clew.graph_store.documents.shelf import Shelf
from clew.graph_store.progress import Progress

_STAGE = "Extracting facts"


def annotate(view: View, fresh: Sequence[str], progress: Progress) -> list[str]:
    """A call a passage, each with a turn's budget, the `fresh` ones first. Returns the warnings."""
    most, warnings = view.settings.facts_at_load, list[str]()
    if view.chat is None or not most:
        return warnings
    first = set(fresh)
    keys = sorted(Shelf(view.space).without_facts(), key=lambda key: key not in first)
    hits = view.library.passages(keys[:most])
    for done, hit in enumerate(hits):
        progress(_STAGE, done, len(hits))
        session = view.chat.session()
        facts = extract_facts(session, hit.text, hit.speaker).value or ()
        if facts or not session.warnings:  # After a failed call it is left for the next load.
            stated = [(each.subject, each.relation, each.object, each.quote) for each in facts]
            view.library.add_facts(hit.key, stated)
        warnings += session.warnings
    progress(_STAGE, len(hits), len(hits))
    if len(keys) > most:
        warnings.append(
            f"The chat model read {most:,} of {len(keys):,} unread passages. Load again for more, "
            "or raise CLEW_FACTS_AT_LOAD."
        )
    return list(dict.fromkeys(warnings))
