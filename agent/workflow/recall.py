"""recall: the latest turns of the conversation, and whether the user has told Clew anything."""

from dataclasses import replace

from langgraph.runtime import Runtime

from clew.agent.dialogue.gist import read_gist, window_of
from clew.agent.dialogue.situating import in_context
from clew.agent.knowledge import View
from clew.agent.language.mentions import Question
from clew.agent.language.readings import phrase_of
from clew.agent.results import Step
from clew.agent.workflow.state import Context, State, Update
from clew.cypher.describe.english import listed


def recall(state: State, runtime: Runtime[Context]) -> Update:
    context, message = runtime.context, state.message
    assert message is not None
    turns = [(id, read_gist(gist, text)) for id, text, gist in context.conversation.turns]
    while state.choice and turns and turns[0][1].unsettled:
        del turns[0]  # The message is read again as it was when it was sent.
    window = window_of(turns)
    view, text = context.view, message.analysis.text
    question, stems = view.link(text), view.focus.stems if view.focus else ()
    if message.purpose == "tell" and question and _was_taught(question, view):
        message = replace(message, purpose="ask", core=text, states=False)
    update: Update = {
        "window": window,
        "message": in_context(message, window, question, stems),
        "has_memories": view.has_memories,
    }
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
