"""read: look for the answer in what the user has told, and in the documents."""

from dataclasses import replace

from langgraph.runtime import Runtime

from clew.agent.dialogue.paraphrases import Paraphrase
from clew.agent.documents.findings import Findings, Hit, Overview
from clew.agent.documents.library import Library
from clew.agent.english import analyse
from clew.agent.english.phrases import descriptions
from clew.agent.english.terms import terms
from clew.agent.knowledge import View
from clew.agent.memory.results import Recalled, Recollection
from clew.agent.results import SelectedCommunity, Step
from clew.agent.workflow.confidence import CLEAR
from clew.agent.workflow.deepen import names_for
from clew.agent.workflow.replies.offering import sureness
from clew.agent.workflow.state import Context, Perusal, State, Update

Read = tuple[Perusal | None, tuple[Step, ...]]
_SEARCHED, _LISTED = 20, 10
_CERTAIN = 0.92
"""No answer from documents is likelier, so beyond it they need not be read."""
_WHOLE = 0.7
"""The confidence of a summary or a flow, which no one answer can prove right."""


def read(state: State, runtime: Runtime[Context]) -> Update:
    context = runtime.context
    if not state.paraphrases:
        return {}
    told, steps = _recollection(state, context), []
    if told.passages:
        found = ", ".join(each.name for each in told.answers[:_LISTED]) or "no answer"
        steps.append(Step(stage="read", thought="What was I told?", observation=found))
    perusal, more = _perusal(state, context.view, told)
    others = context.view.memory.embedders - {context.view.embedder.name}
    warnings = [
        f"Messages that {each} embedded are found only by their words, until `clew embed`."
        for each in others
    ]
    return {
        "recollection": told,
        "perusal": perusal,
        "steps": [*steps, *more],
        "warnings": warnings,
    }


def _asked(state: State, paraphrase: Paraphrase) -> str:
    """The whole message, unless it leans on an earlier one: what leads up to a question helps."""
    assert state.message is not None
    is_whole = state.message.states or not paraphrase.reason
    return state.message.analysis.text if is_whole else paraphrase.as_said


def _recollection(state: State, context: Context) -> Recollection:
    view, paraphrase, message = context.view, state.paraphrases[0], state.message
    assert message is not None
    if state.stated and state.hearing and state.hearing.acts["request"] < 0.5:
        return view.memory.recall(paraphrase.as_said, context.now, message.analysis.text)
    is_own = message.purpose == "ask" and message.is_personal
    text = message.analysis.text if is_own else _asked(state, paraphrase)
    found = view.memory.recall(text, context.now)
    if not found.answers and text != (meant := _asked(state, paraphrase)):
        found = view.memory.recall(meant, context.now)
    if not found.answers and view.focus and state.has_memories and sureness(state) < CLEAR:
        for start, end in descriptions(analyse(text)):  # "Where does the maker of Dawn Heron live?"
            if names := names_for(text[start:end], view):
                return view.memory.recall(f"{text[:start]}{names[0]}{text[end:]}", context.now)
    has_rivals = (view.focus or view.space.passages) and not message.is_personal
    if has_rivals and not _bears_on(f"{text} {paraphrase.as_said}", found):
        return Recollection(passages=found.passages)
    if found.answers and paraphrase.recount == "count":
        facts, number = (f for each in found.answers for f in each.facts), str(len(found.answers))
        return replace(found, answers=(Recalled(number, (*facts,)),), text=number)
    return found


def _bears_on(question: str, found: Recollection) -> bool:
    """The reader learned on questions about the writer, so it is too ready to answer others."""
    said = [each.text for each in found.passages if each.cited]
    said += [fact.quote for each in found.answers for fact in each.facts]
    return not {*terms(question)}.isdisjoint(terms(" ".join(said)))


def _perusal(state: State, view: View, told: Recollection) -> Read:
    library, first = view.library, state.paraphrases[0]
    text = first.text if first.sources else _asked(state, first)
    best = max(told.confidence, sureness(state))
    overview = None if is_settled(state) else library.overview(first.text)
    if overview and (overview.hits or not told.answers):
        return _summarised(overview), overview.steps
    if not view.space.passages:
        return None, ()
    if best <= CLEAR and (flow := library.flow(text)):
        keys = tuple(hit.key for hit in flow.hits)
        return Perusal(flow.hits, flow.files, flow.text, _WHOLE, keys), flow.steps
    findings = library.search(text, _SEARCHED)
    if best > _CERTAIN:
        return Perusal(findings.hits[:_LISTED]), findings.steps
    return _answered(text, library, findings)


def is_settled(state: State) -> bool:
    """Whether the graph has a clear answer about a node that the question names."""
    leading = state.leading
    return (
        bool(leading and state.candidates[leading.index].reading.names) and sureness(state) > CLEAR
    )


def _answered(text: str, library: Library, findings: Findings) -> Read:
    from clew.agent.documents.answering import answer

    found, listed = answer(text, library.search, findings, library.section), findings.hits[:_LISTED]
    if found is None:
        return Perusal(listed), findings.steps
    hits, cited = _with_cited(listed, found.hits), tuple(hit.key for hit in found.hits)
    perusal = Perusal(hits, found.names, found.text, found.confidence, cited)
    return perusal, findings.steps + found.steps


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
