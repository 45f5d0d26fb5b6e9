"""Typed facts for newly loaded passages, from a chat model."""

from collections.abc import Sequence

from clew.agent.consulting.facts import extract_facts
from clew.agent.knowledge import View
from clew.graph_store.progress import Progress

_STAGE = "Extracting facts"


def annotate(view: View, keys: Sequence[str], progress: Progress) -> list[str]:
    """A call a passage, each with a turn's budget. Returns the warnings."""
    most, warnings = view.settings.facts_at_load, list[str]()
    if view.chat is None or not most:
        return warnings
    hits = [hit for hit in view.library.passages(keys[:most]) if hit.kind != "code"]
    for done, hit in enumerate(hits):
        progress(_STAGE, done, len(hits))
        session = view.chat.session()
        if facts := extract_facts(session, hit.text, hit.speaker).value:
            stated = [(each.subject, each.relation, each.object, each.quote) for each in facts]
            view.library.add_facts(hit.key, stated)
        warnings += session.warnings
    progress(_STAGE, len(hits), len(hits))
    if len(keys) > most:
        warnings.append(
            f"The chat model read {most:,} of {len(keys):,} new passages: see CLEW_FACTS_AT_LOAD."
        )
    return list(dict.fromkeys(warnings))
