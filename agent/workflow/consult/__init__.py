"""consult: ask the chat model about a question whose answer is in doubt."""

from langgraph.runtime import Runtime

from clew.agent.workflow.consult.hearing import Hearing
from clew.agent.workflow.consult.readings import reconsider
from clew.agent.workflow.consult.texts import read_again, summarise_themes
from clew.agent.workflow.state import Context, State, Update


def consult(state: State, runtime: Runtime[Context]) -> Update:
    """What the user told, or picked when asked, is not for a model to review."""
    session, told = runtime.context.session, state.recollection
    if session is None or not state.paraphrases or state.choice or state.dangling:
        return {}
    hearing = Hearing(state, runtime, session)
    is_recall = state.hearing and state.hearing.acts["recall"] > 0.5 and state.message
    is_own = is_recall and state.message and state.message.is_personal and not hearing.sureness
    is_told = told and told.answers and not (state.perusal and state.perusal.is_overview)
    if is_told or (is_own and not runtime.context.view.space.passages):
        return {}
    perusal = state.perusal
    if perusal and perusal.is_overview:
        summarise_themes(hearing)
    elif perusal and perusal.answers and perusal.confidence > hearing.sureness:
        read_again(hearing)
    elif hearing.sureness or not read_again(hearing):
        reconsider(hearing)
    return hearing.update
