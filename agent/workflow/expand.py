"""expand: propose the readings of the question."""

from langgraph.runtime import Runtime

from clew.agent.interpreting import candidates, parser_for
from clew.agent.results import Step
from clew.agent.workflow.state import Context, State, Update


def expand(state: State, runtime: Runtime[Context]) -> Update:
    view = runtime.context.view
    assert state.question is not None and view.focus is not None
    parser = parser_for(state.question, view)
    found = candidates(parser, view)
    observation = f"of {len(found)} found, the likeliest asks {found[0].said}"
    shown, whole = len(parser.schema.elements), len(view.focus.whole.schema.elements)
    if shown < whole:
        observation += f" (over the {shown} of the schema's {whole} parts nearest the question)"
    step = Step(stage="expand", thought="What could it mean?", observation=observation)
    return {"parser": parser, "candidates": tuple(found), "steps": [step]}
