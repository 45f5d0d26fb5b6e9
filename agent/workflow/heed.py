"""heed: act on a message that is about the conversation: a verdict, "why?", or "forget that"."""

from langgraph.runtime import Runtime

from clew.agent.dialogue.gist import Before
from clew.agent.dialogue.message import Message
from clew.agent.dialogue.quotations import NO_TRANSCRIPTS
from clew.agent.dialogue.targets import target_of
from clew.agent.forgetting import Forgetting, Forgotten
from clew.agent.judging import judge
from clew.agent.knowledge import View
from clew.agent.results import Result, Step
from clew.agent.workflow.persist import NOT_ERASING, NOT_LEARNING
from clew.agent.workflow.replies.holdings import introduction
from clew.agent.workflow.replies.reply import Reply, blank_result
from clew.agent.workflow.state import Context, State, Update
from clew.cypher.describe import words
from clew.graph_store.errors import UserError
from clew.graph_store.turns import find_turn, lock_user

_PATHS = 3


def heed(state: State, runtime: Runtime[Context]) -> Update:
    message = state.message
    assert message is not None
    blank = blank_result(state, runtime.context)
    update = Reply(blank).but(status="noted", confidence=1.0).update
    return update | {"changes": [_heed]}


def _heed(view: View, state: State) -> Update:
    message, result = state.message, state.result
    assert message is not None and result is not None
    if message.purpose in ("filler", "help"):
        text = "OK." if state.window and message.purpose == "filler" else introduction(view)
    elif message.purpose == "transcript":
        text = NO_TRANSCRIPTS
    elif message.purpose == "why":
        text = _explanation(state.window[0], view)
    elif not state.learn or not state.erase:
        text = NOT_ERASING if state.learn else NOT_LEARNING
    elif message.purpose == "forget":
        text = _forget(message, state, view).text
    else:
        lock_user(view.space, view.user)
        text = _judge(message, state.window[0], view)
    step = Step(stage="heed", thought="What is to be done?", observation=text)
    return {"result": result.model_copy(update={"text": text}), "steps": [step]}


def _forget(message: Message, state: State, view: View) -> Forgotten:
    forgetting = Forgetting(view)
    match target_of(message):
        case "conversation":
            return forgetting.conversation(state.conversation)
        case "everything":
            return forgetting.all_told()
        case "last":
            return forgetting.turn(state.window[0].turn) if state.window else Forgotten()
    return forgetting.about(message.analysis, *message.tokens)


def _explanation(last: Before, view: View) -> str:
    result = Result.model_validate_json(find_turn(view.space, view.user, last.turn).result)
    facts = [fact for each in result.evidence[:_PATHS] for fact in each.facts]
    grounds = [f"{fact.start.name} {words(fact.type)} {fact.end.name}" for fact in facts]
    grounds += [
        f"{v.node.name} has {words(v.property)} {v.value}"
        for e in result.evidence[:_PATHS]
        for v in e.values
    ]
    cited = (each for each in result.passages if each.cited)
    grounds += [f"“{p.text}”" if p.speaker else f"see {p.title or p.source}" for p in cited]
    chosen = [
        f"I read it as {each.text}." for each in result.interpretations if each.fate == "chosen"
    ]
    because = f"It rests on: {'; '.join(dict.fromkeys(grounds))}." if grounds else result.text
    return " ".join([*chosen, because])


def _judge(message: Message, last: Before, view: View) -> str:
    if message.purpose == "wrong" and message.core:
        try:
            return f"Noted. {judge(view, last.turn, answers=[message.core.strip(' .!')]).text}"
        except UserError:
            text = judge(view, last.turn, right=False).text
            return f'Noted. {text} I found no reading that leads to "{message.core.strip(" .!")}".'
    return f"Noted. {judge(view, last.turn, right=message.purpose == 'right').text}"
