"""explore: one branch. Each step asks a sub-question, runs it, and hands on what it observed."""

from langgraph.runtime import Runtime

from clew.agent.results import Step
from clew.agent.workflow.scheduling import Hop, advance, finish
from clew.agent.workflow.state import Branch, Context, Task, Update


def explore(state: Task, runtime: Runtime[Context]) -> Update:
    index, before, run = state.branch.index, state.branch.solution, runtime.context.view.run
    solution = (finish if state.to_the_end else advance)(before, run)
    seen = {hop.question.id for hop in before.hops}
    steps = [_step(index + 1, hop) for hop in solution.hops if hop.question.id not in seen]
    return {"branches": [Branch(index, solution)], "steps": steps}


def _step(reading: int, hop: Hop) -> Step:
    needs = " and ".join(f"#{id}" for id in hop.question.needs)
    more = hop.count - len(hop.names)
    found = ", ".join(hop.names) + (f" and {more:,} more" if more > 0 else "")
    return Step(
        stage="explore",
        reading=reading,
        thought=f"#{hop.question.id} {hop.question.text}",
        action=f"query the graph with the answers to {needs}" if needs else "query the graph",
        observation=" ".join(filter(None, (found or f"nothing ({hop.status})", hop.note))),
        results=hop.count,
        duplicates=hop.duplicates,
        ms=round(hop.ms, 1),
    )
