"""extract: see what the message does, and link what it names to the graph."""

from langgraph.runtime import Runtime

from clew.agent.dialogue.message import read_message
from clew.agent.dialogue.spans import names_in
from clew.agent.english import analyse
from clew.agent.parser.mentions import Mention
from clew.agent.results import Step
from clew.agent.workflow.state import Context, State, Update

_DOES = {
    "ask": "asks",
    "fragment": "gives a few words",
    "tell": "states something",
    "forget": "asks to forget",
    "right": "agrees with the last reply",
    "wrong": "rejects the last reply",
    "why": "asks for the grounds of the last reply",
    "filler": "is small talk",
    "help": "asks what Clew can do",
    "transcript": "quotes a conversation",
}


def extract(state: State, runtime: Runtime[Context]) -> Update:
    view = runtime.context.view
    text = state.choice.message if state.choice else state.text
    question = view.link(text)
    message = read_message(analyse(text), names_in(question))
    found = "; ".join(
        [f"it {_DOES[message.purpose]}", *map(_said, question.mentions if question else ())]
    )
    step = Step(stage="extract", thought="What does the message do and name?", observation=found)
    failure = view.keeper and view.keeper.failure
    return {"message": message, "steps": [step], "warnings": [*filter(None, [failure])]}


def _said(mention: Mention) -> str:
    if mention.nodes:
        names = [mention.nodes[0].name, *(node.name for node, _ in mention.namesakes)]
        return f'"{mention.text}" may be {mention.label} {" or ".join(names)}'
    if holder := mention.holder:
        return f'"{mention.text}" may be a value of {holder.owner}.{holder.property}'
    kind = {"ordinal": "a place in an order", "quoted": "a quotation"}.get(mention.kind)
    return f'"{mention.text}" may be {kind or f"a {mention.kind}"}'
