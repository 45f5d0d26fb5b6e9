"""Running a DAG of sub-questions: together where they are independent, in turn where not."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from typing import Literal

from clew.agent.workflow.decomposition import SubQuestion, substitute
from clew.cypher.earlier import Earlier
from clew.cypher.plan import Match, Plan
from clew.graph_store.running import Outcome

Status = Literal["done", "empty", "failed", "blocked", "cycle"]
Run = Callable[[Plan], Outcome]

MAX_THREADS = 4
NAMES_SHOWN = 5


@dataclass(frozen=True)
class Hop:
    """What became of one sub-question. `blocked` means that one it needs gave no outcome."""

    question: SubQuestion
    status: Status
    plan: Plan | None = None
    """As it ran, with the earlier answers in place."""
    outcome: Outcome | None = None
    ms: float = 0.0
    note: str = ""
    error: Exception | None = field(default=None, compare=False)

    @property
    def count(self) -> int:
        if self.outcome is None:
            return 0
        return len(self.outcome.values or self.outcome.nodes)

    @property
    def names(self) -> tuple[str, ...]:
        """The first few answers."""
        return self.outcome.names[:NAMES_SHOWN] if self.outcome else ()

    @property
    def duplicates(self) -> int:
        return self.outcome.duplicates if self.outcome else 0


@dataclass(frozen=True)
class Solution:
    """The state of a DAG. Start one as `Solution(tuple(sub_questions))` to `advance` it by hand."""

    questions: tuple[SubQuestion, ...]
    hops: tuple[Hop, ...] = ()
    """In the order of `questions`."""

    def __post_init__(self) -> None:
        ids = [question.id for question in self.questions]
        if not ids or len(set(ids)) < len(ids):
            raise ValueError("There must be sub-questions, each with an id of its own.")

    @property
    def finished(self) -> bool:
        return len(self.hops) == len(self.questions)

    @property
    def outcome(self) -> Outcome | None:
        """The last sub-question's, which is the whole plan's. None if it has not run."""
        last = self._by_id.get(self.questions[-1].id)
        return last.outcome if last else None

    @property
    def problems(self) -> tuple[Hop, ...]:
        """The hops that gave no outcome. An empty one is no problem: later hops still run."""
        return tuple(hop for hop in self.hops if hop.outcome is None)

    @property
    def known(self) -> dict[Match, Match]:
        """The nodes found for each part of the whole plan, as `evidence` takes them."""
        return {
            hop.question.part: _handed(hop)
            for hop in self.hops
            if hop.question.part and hop.outcome and not hop.outcome.truncated
        }

    @property
    def waiting(self) -> list[SubQuestion]:
        done = self._by_id
        return [question for question in self.questions if question.id not in done]

    @property
    def ready(self) -> list[SubQuestion]:
        """The next wave: those whose needs have all had their turn."""
        waiting = {question.id for question in self.waiting}
        return [question for question in self.waiting if waiting.isdisjoint(question.needs)]

    @property
    def _by_id(self) -> dict[int, Hop]:
        return {hop.question.id: hop for hop in self.hops}

    def _with(self, hop: Hop) -> Solution:
        hops = self._by_id | {hop.question.id: hop}
        return replace(self, hops=tuple(hops[q.id] for q in self.questions if q.id in hops))


def solve(
    sub_questions: Sequence[SubQuestion], run: Run, on_step: Callable[[Hop], None] | None = None
) -> Solution:
    """Run them all, each as soon as those it needs are done. `on_step` is called on this thread."""
    return _drive(Solution(tuple(sub_questions)), run, on_step, one_wave=False)


def finish(solution: Solution, run: Run) -> Solution:
    """Run all that are still waiting."""
    return _drive(solution, run, None, one_wave=False)


def advance(solution: Solution, run: Run, on_step: Callable[[Hop], None] | None = None) -> Solution:
    """Run the sub-questions that are ready now. Each call comes closer to `finished`."""
    return _drive(solution, run, on_step, one_wave=True)


def _drive(
    solution: Solution, run: Run, on_step: Callable[[Hop], None] | None, one_wave: bool
) -> Solution:
    running: dict[Future[Hop], int] = {}
    wave = solution.ready
    with ThreadPoolExecutor(MAX_THREADS) as pool:  # it starts no thread until it is given work
        while not solution.finished:
            if len(wave) == 1 and not running:
                hops = [_attempt(wave[0], solution, run)]
            elif wave or running:
                for question in wave:
                    future = pool.submit(copy_context().run, _attempt, question, solution, run)
                    running[future] = question.id
                done = sorted(
                    wait(running, return_when=FIRST_COMPLETED).done, key=running.__getitem__
                )
                hops = [future.result() for future in done]
                running = {future: id for future, id in running.items() if future not in done}
            else:
                hops = _cycles(solution.waiting)
            for hop in hops:
                solution = solution._with(hop)
                if on_step:
                    on_step(hop)
            if one_wave and not running:
                break
            wave = [] if one_wave else [q for q in solution.ready if q.id not in running.values()]
    return solution


def _attempt(question: SubQuestion, solution: Solution, run: Run) -> Hop:
    earlier = solution._by_id
    if unknown := [id for id in question.needs if id not in earlier]:
        return Hop(question, "failed", note=f"It needs {_numbers(unknown)}, which nothing answers.")
    if lacking := [id for id in question.needs if earlier[id].outcome is None]:
        return Hop(question, "blocked", note=f"It needs {_numbers(lacking)}, which gave no result.")
    inlined: list[int] = []

    def hand(match: Earlier) -> Match:
        if match.number not in question.needs:
            return match  # the compiler refuses it
        hop = earlier[match.number]
        if hop.plan and hop.outcome and hop.outcome.truncated:
            inlined.append(match.number)
            return hop.plan.subject
        return _handed(hop)

    plan, started = substitute(question.plan, hand), time.perf_counter()
    try:
        outcome = run(plan)
    except Exception as error:
        ms = 1000 * (time.perf_counter() - started)
        return Hop(question, "failed", plan, ms=ms, note=str(error) or repr(error), error=error)
    ms = 1000 * (time.perf_counter() - started)
    note = f"{_numbers(inlined)} had too many answers to hand on, so it ran again in this query."
    return Hop(
        question, "empty" if outcome.empty else "done", plan, outcome, ms, note * bool(inlined)
    )


def _handed(hop: Hop) -> Earlier:
    assert hop.outcome is not None
    nodes = hop.outcome.nodes
    support = hop.outcome.support or (1,) * len(nodes)
    return Earlier(
        hop.question.plan.subject.label,
        nodes,
        number=hop.question.id,
        support=support,
        witnesses=hop.outcome.witnesses,
    )


def _cycles(stuck: Sequence[SubQuestion]) -> list[Hop]:
    """The sub-questions that wait, directly or not, for themselves."""
    needs = {question.id: question.needs for question in stuck}
    hops = []
    for question in stuck:
        reached, frontier = set[int](), set(question.needs)
        while frontier:
            reached |= frontier
            frontier = {id for each in frontier for id in needs.get(each, ())} - reached
        if question.id in reached:
            note = f"It needs {_numbers(question.needs)}, which cannot be answered without it."
            hops.append(Hop(question, "cycle", note=note))
    return hops


def _numbers(ids: Sequence[int]) -> str:
    return " and ".join(f"#{id}" for id in dict.fromkeys(ids))
