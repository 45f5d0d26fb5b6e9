"""decompose: cut each reading that is about to run into its sub-questions."""

from langgraph.runtime import Runtime

from clew.agent.results import Step
from clew.agent.workflow import decomposition
from clew.agent.workflow.decomposition import SubQuestion
from clew.agent.workflow.scheduling import Solution
from clew.agent.workflow.state import Branch, Context, State, Task, Update


def decompose(state: State, runtime: Runtime[Context]) -> Update:
    view = runtime.context.view
    catalog, begun = view.space.catalog, {branch.index: branch for branch in state.branches}
    # A branch that runs alone has nothing to be compared with between its steps.
    to_the_end = view.settings.beam == "parallel" or len(state.chosen) == 1
    tasks, steps = [], []
    for index in state.chosen:
        if index in begun:
            tasks.append(Task(begun[index], to_the_end))
            continue
        candidate = state.candidates[index]
        plan = candidate.reading.plan
        assert plan is not None
        if state.multi_hop is False:
            questions = [SubQuestion(1, candidate.said, plan)]
        else:
            questions = decomposition.decompose(plan, catalog, finely=bool(state.multi_hop))
        tasks.append(Task(Branch(index, Solution(tuple(questions))), to_the_end))
        if len(questions) > 1:
            listed = "; ".join(f"#{question.id} {question.text}" for question in questions)
            thought = f"It takes {len(questions)} sub-questions."
            steps.append(
                Step(stage="decompose", reading=index + 1, thought=thought, observation=listed)
            )
    return {"tasks": tuple(tasks), "steps": steps}
