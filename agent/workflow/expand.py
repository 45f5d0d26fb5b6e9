"""expand: propose what the message could mean, given the turns before it."""

from collections.abc import Sequence

from langgraph.runtime import Runtime

from clew.agent.dialogue.following import follow_up
from clew.agent.dialogue.gist import window_of
from clew.agent.dialogue.message import Message
from clew.agent.dialogue.paraphrases import Paraphrase, with_told_names
from clew.agent.dialogue.quotations import in_marks
from clew.agent.dialogue.resolving import resolve
from clew.agent.dialogue.spans import names_in
from clew.agent.english import analyse
from clew.agent.memory.results import Reading
from clew.agent.results import Step
from clew.agent.workflow.confidence import CLEAR
from clew.agent.workflow.gists import gist_of_statement
from clew.agent.workflow.state import Context, State, Update


def expand(state: State, runtime: Runtime[Context]) -> Update:
    context, message, steps = runtime.context, state.message, list[Step]()
    assert message is not None
    readings = _statement(message, state, context, steps)
    if message.purpose == "tell":
        return {"readings": readings, "steps": steps}
    update: Update = {"steps": steps}
    stated = readings[0] if readings[0].facts and readings[0].probability > CLEAR else None
    if message.states and context.view.space.passages and not message.is_personal:
        # "The mill burned down. Who rebuilt it?" gives a premise to search by, not news.
        return {"paraphrases": (Paraphrase(message.analysis.text),)}
    if message.states or stated:  # That is taken in first, as though it were the last turn.
        gist = gist_of_statement(message, stated, context.view)
        window = window_of([(state.turn, gist), *((b.turn, b.gist) for b in state.window)])
        update |= {"window": window, "stated": stated}
    return update | _question(message, state.model_copy(update=update), context, steps)


def _statement(
    message: Message, state: State, context: Context, steps: list[Step]
) -> tuple[Reading, ...]:
    text = message.analysis.text
    heard = [
        each
        for each in (state.hearing.facts if state.hearing else ())
        if not any(a < each.at < b and b - a > len(each.value) + 4 for a, b in in_marks(text))
    ]
    readings = tuple(context.view.memory.understand(text, heard, context.now))
    if heard:
        facts = "; ".join(claim.fact.quote for claim in readings[0].facts) or "nothing for sure"
        shares = "; ".join(f"{each.text} ({each.probability:.0%})" for each in readings)
        steps.append(Step(stage="expand", thought="Who did what?", observation=facts))
        steps.append(Step(stage="expand", thought="What could it mean?", observation=shares))
    return readings


def _question(message: Message, state: State, context: Context, steps: list[Step]) -> Update:
    view = context.view
    resolution = resolve(message.core, message.purpose == "fragment", state.window, view.link)
    found: Sequence[Paraphrase] = resolution.paraphrases[: view.settings.max_branches]
    may_be_told = message.states or message.is_personal or (state.has_memories and not view.focus)
    if not found and (view.space.passages or may_be_told):
        found = [Paraphrase(message.core)]
    elif (
        message.states and len(found) == 1 and view.focus and not names_in(view.link(found[0].text))
    ):
        found = [*found, Paraphrase(message.analysis.text)]  # The statement may hold its subject.
    if state.has_memories and (view.focus or view.space.passages):
        found = [
            with_told_names(each, view.memory.substitutions(analyse(each.text), context.now))
            for each in found
        ]
    following = follow_up(message.core, state.window) if view.focus else None
    found = found or [Paraphrase(message.core)] * bool(following)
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
    dangling = "" if found else resolution.dangling
    if dangling and context.session and view.focus and message.purpose == "ask":
        found = [Paraphrase(message.core)]  # The chat model may see what it points to.
    return {"paraphrases": tuple(found), "following": following, "dangling": dangling}
