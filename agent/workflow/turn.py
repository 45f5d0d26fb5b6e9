"""Taking one turn: starting the workflow, or resuming it where it stopped to ask."""

import time
from contextlib import suppress
from contextvars import copy_context
from datetime import UTC, datetime
from functools import partial
from typing import Any, cast

from langchain_core.runnables.config import var_child_runnable_config
from langgraph.types import Command
from langsmith import tracing_context

from clew.agent.english.referents import WINDOW
from clew.agent.knowledge import Knowledge, View
from clew.agent.results import Result, Step, TurnEvent
from clew.agent.workflow.checkpoints import Saver
from clew.agent.workflow.graph import workflow
from clew.agent.workflow.reinforce import with_usage
from clew.agent.workflow.state import CHECKPOINTED, Context, Listener, State
from clew.graph_store.connection import counting
from clew.graph_store.errors import UserError
from clew.graph_store.failures import Interrupted
from clew.graph_store.space import Outdated
from clew.graph_store.turns import (
    Conversation,
    drop_checkpoint,
    find_turn,
    read_conversation,
    save_checkpoint,
)

_ATTEMPTS, _LOOKS = 8, 2
_UNSURE = 0.5
_TURNS_READ = 2 * WINDOW
"""Greetings and verdicts take no place in the window, so more turns are read than it holds."""


def take_turn(knowledge: Knowledge, user: str, state: State, listener: Listener | None) -> Result:
    """Again if the graph proves to have changed, or the connection broke with nothing stored."""
    for number in range(_ATTEMPTS - 1):
        try:
            return _attempt(knowledge, user, state, listener, looks=number < _LOOKS)
        except Outdated:
            continue
        except Interrupted:
            with suppress(UserError):
                stored = find_turn(knowledge.space, user, state.turn)
                return Result.model_validate_json(stored.result)
    return _attempt(knowledge, user, state, listener)


def _attempt(
    knowledge: Knowledge, user: str, state: State, listener: Listener | None, looks: bool = False
) -> Result:
    began = time.perf_counter()
    # A LangSmith key in the environment would otherwise send every turn to that service.
    with counting() as tally, tracing_context(enabled=False):
        view = knowledge.view(user)
        where = view.space, user, state.conversation
        is_new = state.conversation == state.turn
        conversation = Conversation() if is_new else read_conversation(*where, _TURNS_READ)
        on_text = partial(_tell_text, listener) if listener else None
        session = view.chat.session(on_text) if view.chat else None
        context = Context(view, conversation, session, listener, tally, began, datetime.now(UTC))
        saver = Saver(conversation.checkpoint)
        try:
            state, stopped = copy_context().run(_run, state, context, saver)
        except Exception:
            view.space.check_unchanged(view.changes)
            raise
        state = _after_a_look(state, view) if looks else state
        checkpoint = saver.to_json() if stopped else None
        result = view.together(partial(_commit, state, checkpoint, conversation))
    if listener:
        for step in result.steps[len(state.steps) :]:
            listener(TurnEvent(kind="step", step=step))
    return with_usage(result, context)


def _after_a_look(state: State, view: View) -> State:
    result = state.result
    if result is None or not state.paraphrases:
        return state
    if warning := view.look_again(result.status != "answered" or result.confidence < _UNSURE):
        result = result.model_copy(update={"warnings": (*result.warnings, warning)})
    return state.model_copy(update={"result": result})


def _commit(state: State, checkpoint: str | None, before: Conversation, view: View) -> Result:
    for change in state.changes:
        update = change(view, state)
        steps = [*state.steps, *cast(list[Step], update.get("steps", []))]
        state = state.model_copy(update=update | {"steps": steps})
    if checkpoint:
        save_checkpoint(view.space, view.user, state.conversation, state.turn, checkpoint)
    elif before.checkpoint:
        drop_checkpoint(view.space, view.user, state.conversation)
    view.space.check_unchanged(view.changes)
    assert state.result is not None
    return state.result


def _tell_text(listener: Listener, text: str) -> None:
    listener(TurnEvent(kind="text", text=text))


def _run(state: State, context: Context, saver: Saver) -> tuple[State, bool]:
    """The last state, and whether the workflow stopped at an interrupt."""
    # Called from a node of someone's own graph, it must not take on that graph's checkpointer.
    var_child_runnable_config.set(None)
    start: Any = state
    if context.conversation.checkpoint:
        start = Command(resume={name: getattr(state, name) for name in CHECKPOINTED})
    events: Any = (
        workflow()
        .copy({"checkpointer": saver})
        .stream(
            start,
            {
                "max_concurrency": context.view.settings.beam_width + 1,
                "configurable": {"thread_id": state.conversation},
            },
            context=context,
            stream_mode=["updates", "values"],
            durability="exit",
        )
    )
    values, stopped = {}, False
    for mode, event in events:
        stopped |= "__interrupt__" in event
        if mode == "values":
            values = event
        elif context.listener and not stopped:
            for step in (s for update in event.values() for s in (update or {}).get("steps", ())):
                context.listener(TurnEvent(kind="step", step=step))
    return State.model_construct(**values), stopped
