"""extract: link what the message names to the graph."""

from langgraph.runtime import Runtime

from clew.agent.interpreting import extracted
from clew.agent.language.mentions import Mention
from clew.agent.results import Step
from clew.agent.workflow.state import Context, State, Update


def extract(state: State, runtime: Runtime[Context]) -> Update:
    view = runtime.context.view
    if view.focus is None:
        return {}
    question, terms = extracted(state.text, view)
    steps = [
        Step(stage="extract", thought=f'The glossary reads "{said}" as "{meant}".')
        for said, meant in terms
    ]
    found = "; ".join(map(_said, question.mentions)) or "nothing"
    steps.append(Step(stage="extract", thought="What does the question name?", observation=found))
    return {"question": question, "steps": steps, "warnings": [*filter(None, [view.space.drift()])]}


def _said(mention: Mention) -> str:
    if mention.nodes:
        names = [mention.nodes[0].name, *(node.name for node, _ in mention.namesakes)]
        return f'"{mention.text}" may be {mention.label} {" or ".join(names)}'
    holders = ", ".join(f"{holder.owner}.{holder.property}" for holder in mention.holders)
    kind = {"value": f"a value of {holders}", "quoted": "a quotation"}.get(mention.kind)
    return f'"{mention.text}" may be {kind or f"a {mention.kind}"}'
