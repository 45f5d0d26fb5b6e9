"""recall: the latest turns of the conversation, and whether the user has told Clew anything."""

from langgraph.runtime import Runtime

from clew.agent.dialogue.gist import read_gist, window_of
from clew.agent.dialogue.situating import in_context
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
    view = context.view
    stems = view.focus.stems if view.focus else ()
    update: Update = {
        "window": window,
        "message": in_context(message, window, view.link(message.analysis.text), stems),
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
