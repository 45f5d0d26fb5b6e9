"""What a chat model adds to the documents' answer: a reading of the passages, or summaries."""

from dataclasses import replace
from functools import partial

from clew.agent.comparing import normal
from clew.agent.documents.findings import Theme
from clew.agent.knowledge import View
from clew.agent.llm.client import Session
from clew.agent.llm.passages import read_passages, summarise
from clew.agent.workflow.confidence import AGREED, CLEAR
from clew.agent.workflow.replies.offering import sureness
from clew.agent.workflow.replies.text import passages_of
from clew.agent.workflow.state import Perusal, State, Update

_PASSAGES_READ = 8
_UNSURE = 0.5
"""No record tells how well a model reads, so its few words replace only an answer as unsure as
this, unless it is trusted in full."""


def peruse(state: State, session: Session, view: View) -> Update:
    read, question = state.perusal, state.paraphrases[0].text
    if read is None or sureness(state) > max(read.confidence, CLEAR):
        return {}
    if read.is_overview and (overview := view.library.overview(question)) and not overview.topic:
        return _summarised(read, [*overview.themes], session, state.learn)
    is_sure = read.confidence > AGREED and read.answers
    if not read.hits or not view.space.passages or (is_sure and view.settings.model_mode == "auto"):
        return {}
    own = read.cited
    hits = sorted(read.hits, key=lambda hit: hit.key not in own)[:_PASSAGES_READ]
    found = read_passages(session, question, passages_of(Perusal(tuple(hits)), cited=False))
    update: Update = {"steps": [*found.steps]}
    if (written := found.value) is None:
        return update
    texts, cited = [x for x, _ in written.parts], [*dict.fromkeys(x for _, x in written.parts)]
    is_doubted = read.confidence <= (AGREED if view.settings.model_trust == "full" else _UNSURE)
    if written.is_span and [*map(normal, read.answers)] == [normal(texts[0])]:
        return update
    if read.answers and not is_doubted and (written.is_span or is_sure):
        session.warn(f"The chat model suggests “{texts[0]}”, from {hits[cited[0]].id}.")
        return update
    lines = [f"{text} [{cited.index(at) + 1}]" for text, at in written.parts]
    sources = [f"[{n}] {hits[at].title or hits[at].document}" for n, at in enumerate(cited, 1)]
    text = texts[0] if written.is_span else "\n".join([*lines, "", *sources])
    keys, chance = tuple(hits[at].key for at in cited), max(read.confidence, CLEAR)
    read = replace(read, answers=tuple(texts), text=text, confidence=chance, cited=keys)
    return update | {"perusal": read}


def _summarised(read: Perusal, themes: list[Theme], session: Session, learn: bool) -> Update:
    """Each is written at the first question about the whole, and kept for later ones."""
    from clew.agent.documents.overviews import written_out

    steps, changes = [], []
    for at, theme in enumerate(themes):
        if not theme.written:
            found = summarise(session, theme)
            steps += [*found.steps]
            if found.value:
                themes[at] = replace(theme, summary=found.value)
                changes += [partial(_keep, theme, found.value)] * learn
    communities = tuple(
        community.model_copy(update={"description": theme.summary})
        for community, theme in zip(read.communities, themes, strict=False)
    )
    read = replace(read, text=written_out(themes, ""), communities=communities)
    return {"perusal": read, "steps": steps, "changes": changes}


def _keep(theme: Theme, summary: str, view: View, _: State) -> Update:
    view.library.set_summary(theme, summary)
    return {}
