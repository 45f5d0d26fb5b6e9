"""expand: propose what the message could mean, given the turns before it."""

from collections.abc import Sequence

from langgraph.runtime import Runtime

from clew.agent.dialogue.ellipsis import restated
from clew.agent.dialogue.gist import as_recent
from clew.agent.dialogue.message import Message
from clew.agent.dialogue.paraphrases import Paraphrase, with_told_names
from clew.agent.dialogue.resolving import resolve
from clew.agent.language.syntax import analyse
from clew.agent.memory.results import Event
from clew.agent.results import Step
from clew.agent.workflow.state import Context, State, Update


def expand(state: State, runtime: Runtime[Context]) -> Update:
    message = state.message
    assert message is not None
    steps: list[Step] = []
    update = _statement(message, state, runtime.context, steps) if message.states else {}
    if message.purpose != "tell":
        update |= _question(message, state, runtime.context, steps)
    return update | {"steps": steps}


def _statement(message: Message, state: State, context: Context, steps: list[Step]) -> Update:
    analysis, window = message.analysis, state.window
    if message.amends:
        analysis = analyse(restated(message.core, window[0].gist))
        window = window[message.repairs :]
    understanding = context.view.memory.understand(analysis, as_recent(window), context.now)
    events = "; ".join(map(_spelled, understanding.events)) or "nothing"
    readings = (f"{each.text} ({each.probability:.0%})" for each in understanding.readings)
    steps.append(Step(stage="expand", thought="Who did what?", observation=events))
    steps.append(
        Step(stage="expand", thought="What could it mean?", observation="; ".join(readings))
    )
    return {"understanding": understanding}


def _question(message: Message, state: State, context: Context, steps: list[Step]) -> Update:
    view = context.view
    resolution = resolve(message.core, message.purpose == "fragment", state.window, view.link)
    found: Sequence[Paraphrase] = resolution.paraphrases[: view.settings.max_branches]
    if not found and (view.space.passages or message.states):
        found = [Paraphrase(message.core)]
    if state.has_memories:
        found = [
            with_told_names(each, view.memory.substitutions(analyse(each.text), context.now))
            for each in found
        ]
    steps += [
        Step(stage="expand", thought=f"It may mean: {each.text}", observation=each.reason)
        for each in found
        if each.reason
    ]
    return {"paraphrases": tuple(found), "dangling": "" if found else resolution.dangling}


def _spelled(event: Event) -> str:
    marks = ["negated"] * event.negated + [event.modality] * (event.modality != "tell")
    parts = [
        *(f"{role}: {words}" for role, words in event.roles),
        *marks,
        *filter(None, [event.time]),
    ]
    return f"{event.predicate}({', '.join(parts)})"
