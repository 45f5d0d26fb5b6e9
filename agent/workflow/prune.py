"""prune: rescore by what the branches observed, merge those that agree, and pick what runs next."""

from langgraph.runtime import Runtime

from clew.agent.results import Step
from clew.agent.workflow.beam import is_plateau, next_to_explore, standing_of
from clew.agent.workflow.listing import announce
from clew.agent.workflow.state import Context, State, Update


def prune(state: State, runtime: Runtime[Context]) -> Update:
    settings, candidates, branches = runtime.context.view.settings, state.candidates, state.branches
    standing = standing_of(candidates, state.leanings, branches)
    widen = settings.beam == "adaptive" and is_plateau(candidates, standing, branches)
    chosen = next_to_explore(candidates, standing, branches, state.chosen, settings, widen)
    dropped = [
        b.index for b in branches if not b.finished and b.index in {*state.chosen} - {*chosen}
    ]
    actions = [
        f"drop {_numbers(dropped)}" * bool(dropped),
        f"{'widen to' if widen else 'explore'} {_numbers(chosen)}" if chosen else "drop the rest",
    ]
    best = max(chosen, key=standing.probabilities.__getitem__, default=None)
    is_open = best is not None and standing.probabilities[best] > standing.share
    front = (best,) if best is not None and is_open else standing.leaders
    share = standing.share_of(front)
    step = Step(
        stage="prune",
        thought="Which readings hold up?",
        action="; ".join(filter(None, actions)),
        observation=f"reading {_numbers(front)} holds {share:.0%} of the probability",
    )
    announce(candidates, standing, branches, runtime.context)
    return {"standing": standing, "chosen": chosen, "steps": [step]}


def _numbers(indexes: list[int] | tuple[int, ...]) -> str:
    return " and ".join(str(index + 1) for index in indexes)
