"""recall: the latest turns of the conversation, and whether the user has told Clew anything."""

from dataclasses import replace

from langgraph.runtime import Runtime

from clew.agent.dialogue.gist import read_gist, window_of
from clew.agent.dialogue.situating import as_heard, in_context
from clew.agent.english.foreign import is_foreign
from clew.agent.knowledge import View
from clew.agent.memory.listening import listen
from clew.agent.parser.mentions import Question
from clew.agent.parser.readings import phrase_of
from clew.agent.results import Step
from clew.agent.workflow.state import Context, State, Update
from clew.cypher.describe.english import listed


def recall(state: State, runtime: Runtime[Context]) -> Update:
    context, message = runtime.context, state.message
    assert message is not None
    conversation = [*context.conversation.turns]
    turns = [(id, read_gist(gist, text)) for id, text, gist in conversation]
    while state.choice and turns and turns[0][1].unsettled:
        del turns[0], conversation[0]  # The message is read again as it was when it was sent.
    window = window_of(turns)
    view, text = context.view, message.analysis.text
    question, stems = view.link(text), view.focus.stems if view.focus else ()
    if message.purpose == "tell" and question and _was_taught(question, view):
        message = replace(message, purpose="ask", core=text, states=False)
    message = in_context(message, window, question, stems)
    update: Update = {
        "window": window,
        "has_memories": view.has_memories or bool(view.memory.embedders),
    }
    # A plain question to a graph needs no model but the parser's, and so no download.
    is_open = message.purpose in ("ask", "fragment", "tell", "filler") and not is_foreign(text)
    if is_open and (message.states or message.is_personal or not view.focus):
        hearing = listen(text, tuple(said for _, said, _ in conversation[:2])[::-1])
        is_bare = not view.focus and not view.space.passages
        message = as_heard(message, hearing.acts, bool(hearing.facts), is_bare)
        update["hearing"] = hearing
    update["message"] = message
    if window:
        spoken = dict.fromkeys(each.text for before in window[:2] for each in before.gist.referents)
        found = f"{len(window)} in the window" + f", about {listed([*spoken][:5], 'and')}" * bool(
            spoken
        )
        update["steps"] = [
            Step(stage="recall", thought="Which turns came before?", observation=found)
        ]
    return update


def _was_taught(question: Question, view: View) -> bool:
    """Words that were taught as a question are one, however much they look like a statement."""
    return view.policy.has_reading(phrase_of(question, (m for m in question.mentions if m.sure)))
