"""expand: propose what the message could mean, given the turns before it."""

from collections.abc import Sequence

from langgraph.runtime import Runtime

from clew.agent.dialogue.ellipsis import restated
from clew.agent.dialogue.gist import as_recent, window_of
from clew.agent.dialogue.message import Message
from clew.agent.dialogue.paraphrases import Paraphrase, with_told_names
from clew.agent.dialogue.resolving import resolve
from clew.agent.dialogue.spans import names_in
from clew.agent.english import analyse
from clew.agent.memory.results import Event, Understanding
from clew.agent.results import Step
from clew.agent.workflow.confidence import CLEAR
from clew.agent.workflow.gists import gist_of_statement
from clew.agent.workflow.state import Context, State, Update


def expand(state: State, runtime: Runtime[Context]) -> Update:
    message = state.message
    assert message is not None
    steps: list[Step] = []
    context, update = runtime.context, Update()
    if message.purpose == "tell":
        return {"understanding": _statement(message, state, context, steps), "steps": steps}
    if message.states and context.view.space.passages and not message.is_personal:
        # "The mill burned down. Who rebuilt it?" gives a premise to search by, not news.
        return {"paraphrases": (Paraphrase(message.analysis.text),)}
    if message.states:
        update = _before_the_question(_statement(message, state, context, steps), state, context)
    return (
        update
        | _question(message, state.model_copy(update=update), context, steps)
        | {"steps": steps}
    )


def _before_the_question(understanding: Understanding, state: State, context: Context) -> Update:
    """A statement that comes with a question is taken in first, as though it were the last turn."""
    best, view = understanding.readings[0], context.view
    stated = best if best.probability > CLEAR else None
    gist = gist_of_statement(state, understanding, stated, view)
    update: Update = {
        "window": window_of([(state.turn, gist), *((b.turn, b.gist) for b in state.window)])
    }
    if stated and stated.facts and state.learn:
        view.memory.pencil(stated, state.turn, context.now)
        update |= {"premise": stated, "has_memories": True}
    return update


def _statement(
    message: Message, state: State, context: Context, steps: list[Step]
) -> Understanding:
    analysis, window = analyse(message.statement), state.window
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
    return understanding


def _question(message: Message, state: State, context: Context, steps: list[Step]) -> Update:
    view = context.view
    resolution = resolve(message.core, message.purpose == "fragment", state.window, view.link)
    found: Sequence[Paraphrase] = resolution.paraphrases[: view.settings.max_branches]
    is_mine = any(token.lemma in ("i", "my") for token in analyse(message.core).tokens)
    if not found and (view.space.passages or message.states or (is_mine and state.has_memories)):
        found = [Paraphrase(message.core)]
    elif message.states and len(found) == 1 and not names_in(view.link(found[0].text)):
        found = [*found, Paraphrase(message.analysis.text)]  # The statement may hold its subject.
    if state.has_memories and (view.focus or view.space.passages):
        found = [
            with_told_names(each, view.memory.substitutions(analyse(each.text), context.now))
            for each in found
        ]
    steps += [
        Step(stage="expand", thought=f"It may mean: {each.text}", observation=each.reason)
        for each in found
        if each.reason
    ] or [
        Step(
            stage="expand",
            thought="Does it lean on an earlier turn?",
            observation="no" if found else "on none that I have",
        )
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
