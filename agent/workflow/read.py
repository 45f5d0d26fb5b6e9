"""read: look for the answer in the documents, and for past turns that bear on the question."""

from langgraph.runtime import Runtime

from clew.agent.documents.findings import Findings, Hit, Overview
from clew.agent.documents.library import Library
from clew.agent.results import SelectedCommunity, Step
from clew.agent.workflow.confidence import CLEAR, confidence
from clew.agent.workflow.state import Context, Perusal, State, Update

_LISTED = 10
_WHOLE = 0.7
"""The confidence of a summary or a flow, which no one answer can prove right."""


def read(state: State, runtime: Runtime[Context]) -> Update:
    view = runtime.context.view
    if not state.paraphrases:
        return {}
    library, text, leading = view.library, state.paraphrases[0].text, state.leading
    told = bool(state.recollection and state.recollection.answers)
    settled = told
    if leading and state.standing:
        settled |= confidence(state.candidates, state.standing) > CLEAR
    if not told and not is_settled(state) and (overview := library.overview(text)):
        return _update(_summarised(overview), overview.steps)
    if leading and not view.space.passages:
        return {}
    if not settled and (flow := library.flow(text)):
        keys = tuple(hit.key for hit in flow.hits)
        return _update(Perusal(flow.hits, flow.files, flow.text, _WHOLE, keys), flow.steps)
    findings = library.search(text, _LISTED)
    if settled or not view.space.passages:
        return _update(Perusal(findings.hits), findings.steps if findings.hits else ())
    return _answered(text, library, findings)


def is_settled(state: State) -> bool:
    """Whether the graph has a clear answer about a node that the question names."""
    leading, standing = state.leading, state.standing
    if leading is None or standing is None or not state.candidates[leading.index].reading.names:
        return False
    return confidence(state.candidates, standing) > CLEAR


def _answered(text: str, library: Library, findings: Findings) -> Update:
    from clew.agent.documents.answering import answer

    found = answer(text, lambda words: _documents(library.search(words)), _documents(findings))
    if found is None:
        return _update(Perusal(findings.hits), findings.steps)
    hits = _with_cited(findings.hits, found.hits)
    perusal = Perusal(hits, (found.text,), found.text, found.confidence, found.cited)
    return _update(perusal, findings.steps + found.steps)


def _documents(findings: Findings) -> Findings:
    """What a user says may be a wish or a question, so only the memory answers from it."""
    return Findings(tuple(hit for hit in findings.hits if hit.kind != "turn"), findings.steps)


def _with_cited(hits: tuple[Hit, ...], cited: tuple[Hit, ...]) -> tuple[Hit, ...]:
    """A passage that only a later hop found takes the place of the least likely."""
    keys = {hit.key for hit in cited}
    new = [hit for hit in cited if hit.key not in {each.key for each in hits}]
    spare = [hit for hit in hits if hit.key not in keys][max(_LISTED - len(keys), 0) :]
    return (*(hit for hit in hits if hit not in spare), *new)


def _summarised(overview: Overview) -> Perusal:
    communities = tuple(
        SelectedCommunity(
            id=theme.id,
            score=round(theme.score, 3),
            description=theme.summary,
            why=f"is about {overview.topic}" if overview.topic else "is among the largest",
        )
        for theme in overview.themes
    )
    titles = tuple(theme.title for theme in overview.themes)
    keys = tuple(hit.key for hit in overview.hits)
    return Perusal(
        overview.hits, titles, overview.text, _WHOLE, keys, communities, is_overview=True
    )


def _update(perusal: Perusal, steps: tuple[Step, ...]) -> Update:
    return {"perusal": perusal, "steps": list(steps)}
