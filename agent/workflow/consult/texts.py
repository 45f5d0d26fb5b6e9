"""A model's reading of the passages, and its summaries of the themes."""

from dataclasses import replace

from clew.agent.comparing import normal
from clew.agent.consulting.advice import remark
from clew.agent.consulting.communities import summarise
from clew.agent.consulting.passages import read_passages
from clew.agent.models.chat.prompts import READ, SUMMARISE
from clew.agent.workflow.confidence import AGREED
from clew.agent.workflow.consult.hearing import FOUND, Hearing
from clew.agent.workflow.replies.text import passages_of

_PASSAGES_READ = 6


def read_again(hearing: Hearing) -> bool:
    """Whether the model found the answer in the passages."""
    perusal = hearing.state.perusal
    if perusal is None or (perusal.confidence > AGREED and not hearing.always):
        return False
    hits = sorted(perusal.hits, key=lambda hit: hit.key not in perusal.cited)[:_PASSAGES_READ]
    # No stretch of one passage could stand in for a flow through code, or for a yes or no.
    own = "".join(perusal.answers[:1])
    is_span = perusal.text.startswith(f"{own}\n") and own not in ("yes", "no")
    if not hits or (perusal.answers and not is_span):
        return False
    trusted = hearing.trusts(READ)
    if perusal.answers and not (trusted or hearing.always):
        return False
    passages = passages_of(replace(perusal, hits=tuple(hits)), cited=False)
    question = hearing.state.paraphrases[0].text
    span = hearing.hear(read_passages(hearing.session, question, passages))
    if span is None or normal(span.text) == normal(own):
        return False
    if not trusted or perusal.confidence > AGREED:
        hearing.session.warn(
            f"The chat model suggests “{remark(span.text)}”, from {remark(span.passage.id)}."
        )
        return False
    cited = (hits[passages.index(span.passage)].key,)
    sureness = max(FOUND, perusal.confidence)
    read = replace(perusal, answers=(span.text,), text=span.text, confidence=sureness, cited=cited)
    hearing.change(perusal=read, helped=True)
    return True


def summarise_themes(hearing: Hearing) -> None:
    """Each is written at the first question about the whole, and kept for later ones."""
    from clew.agent.documents.overviews import written_out

    state, library = hearing.state, hearing.view.library
    overview = library.overview(state.paraphrases[0].text)
    if (
        not (state.perusal and overview)
        or overview.topic
        or all(t.written for t in overview.themes)
    ):
        return
    trusted = hearing.trusts(SUMMARISE)
    if not (trusted or hearing.always):
        return
    themes = []
    for theme in overview.themes:
        summary = None if theme.written else hearing.hear(summarise(hearing.session, theme))
        if summary and trusted and state.learn:
            library.set_summary(theme, summary)
        themes.append(replace(theme, summary=summary) if summary else theme)
    communities = tuple(
        community.model_copy(update={"description": theme.summary})
        for community, theme in zip(state.perusal.communities, themes, strict=False)
    )
    text = written_out(themes, overview.topic)
    hearing.change(perusal=replace(state.perusal, text=text, communities=communities))
