"""prune: rescore by what the branches observed, merge those that agree, and pick what runs next."""

from langgraph.runtime import Runtime

from clew.agent.results import Step
from clew.agent.workflow.beam import next_to_explore, standing_of
from clew.agent.workflow.state import Context, State, Update


def prune(state: State, runtime: Runtime[Context]) -> Update:
    settings = runtime.context.view.settings
    standing = standing_of(state.candidates, state.leanings, state.branches)
    chosen = next_to_explore(state.candidates, standing, state.branches, settings)
    leaders = " and ".join(str(index + 1) for index in standing.leaders)
    step = Step(
        stage="prune",
        thought="Which readings hold up?",
        action=f"explore {', '.join(str(i + 1) for i in chosen)}" if chosen else "drop the rest",
        observation=f"reading {leaders} holds {standing.share:.0%} of the probability",
    )
    return {"standing": standing, "chosen": chosen, "steps": [step]}
