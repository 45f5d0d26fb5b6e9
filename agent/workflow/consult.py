"""consult: have the chat model answer, where it is likelier than Clew to be right."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import cast

from langgraph.runtime import Runtime

from clew.agent.interpreting import Candidate
from clew.agent.knowledge import View
from clew.agent.learning.dictation import Dictation
from clew.agent.llm.advice import Advice, a_few
from clew.agent.llm.answering import Proposal, propose
from clew.agent.llm.record import BEST, Record, certainty, record_of
from clew.agent.results import Step
from clew.agent.workflow.beam import standing_of
from clew.agent.workflow.confidence import AGREED, CLEAR
from clew.agent.workflow.decompose import decompose
from clew.agent.workflow.explore import explore
from clew.agent.workflow.peruse import peruse
from clew.agent.workflow.replies.offering import sureness
from clew.agent.workflow.state import Branch, Context, Standing, State, Task, Update
from clew.graph_store.errors import UserError
from clew.graph_store.learning import Event

HEARD = 0.6
"""A model that is right less often than this changes no answer, and `auto` does not ask it."""
HELD_UP = 3
"""A model's reading that wins this many turns of one wording, with no objection, is learned."""
_LEADING, _TRAILING, _NEXT = 0.85, 0.001, 0.5
"""The share of the probability for its readings, and what each gets of the one before's."""


def consult(state: State, runtime: Runtime[Context]) -> Update:
    """What the user told is not for a model to review."""
    session, told, read = runtime.context.session, state.recollection, state.perusal
    is_told = told and told.answers and told.confidence > CLEAR and not (read and read.is_overview)
    if session is None or not state.paraphrases or is_told:
        return {}
    update = Update()
    is_read = read and (read.is_overview or read.confidence > max(AGREED, sureness(state)))
    if state.standing and not (is_read or _is_decided(state)):
        update = _Hearing(state, runtime).of_the_graph()
    more = peruse(state.model_copy(update=update), session, runtime.context.view)
    graph, texts = (cast(dict[str, list[object]], each) for each in (update, more))
    return update | more | {x: graph.get(x, []) + texts.get(x, []) for x in ("steps", "changes")}


def _is_decided(state: State) -> bool:
    """Whether the leading reading is one that the user confirmed or picked."""
    assert state.standing is not None
    leader = state.candidates[state.standing.leaders[0]]
    if state.choice:
        return any(each.signature == leader.signature for each in state.choice.options)
    return leader.is_vouched


class _Hearing:
    def __init__(self, state: State, runtime: Runtime[Context]) -> None:
        assert state.standing is not None and runtime.context.session is not None
        self._state, self._runtime, self._before = state, runtime, state.standing
        self._session, self._view = runtime.context.session, runtime.context.view
        self._own = 0.0 if state.choice or state.dangling else sureness(state)
        self._steps: list[Step] = []
        self._changes: list[object] = []

    def of_the_graph(self) -> Update:
        state, always = self._state, self._view.settings.model_mode == "always"
        update, accuracy = Update(), self._accuracy() if always or self._own < BEST else 0.0
        if accuracy and (always or accuracy > max(self._own, HEARD)):
            assert state.message is not None
            text, leader = state.message.analysis.text, state.candidates[self._before.leaders[0]]
            advice = propose(self._session, self._view, text, leader, state.window)
            self._steps += advice.steps
            update = self._weighed(advice.value, accuracy) if advice.value else {}
            if accuracy > HEARD and advice.value and advice.value.query:
                update["dangling"] = ""
        return update | {"steps": self._steps, "changes": self._changes}

    def _accuracy(self) -> float:
        """0 where the server fails."""
        if self._view.settings.model_trust == "full":
            return BEST
        found: Advice[Record] = record_of(self._session, self._view, self._runtime.context.now)
        self._steps += found.steps
        if (record := found.value) is None:
            return 0.0
        if record.is_new:
            self._changes.append(partial(_keep, record))
        if record.accuracy <= HEARD:
            self._session.warn(
                f"The chat model got {sum(record.trials.values())} of {len(record.trials)} known "
                "answers on this graph, so it changes none. CLEW_MODEL_TRUST=full lifts that."
            )
        return record.accuracy

    def _weighed(self, proposal: Proposal, accuracy: float) -> Update:
        state, query = self._state, proposal.query
        wins = accuracy > max(min(self._own, AGREED), HEARD)
        if query and not proposal.readings:
            own = set(state.leading.outcome.names) if state.leading else None
            agrees = own == set(query.outcome.names) and not query.outcome.rows
            if not wins:
                return {}
            standing = replace(self._before, certainty=certainty(accuracy, self._own, agrees))
            return {"standing": standing, "queried": None if agrees else query}
        if query and self._merges_namesakes(query.outcome.names):
            return {}
        readings = [*proposal.readings]
        if state.choice:
            picked = {each.signature for each in state.choice.options}
            readings = [each for each in readings if each.signature in picked] or readings
        refusal = next(x for x in state.candidates if not x.reading.plan and not x.reading.too_far)
        state, indexes = self._with_branches(readings or [refusal])
        leanings, standing = _leaning(state, indexes, _LEADING if wins else _TRAILING)
        agrees = self._before.leaders[0] in standing.leaders and indexes[0] in standing.leaders
        if wins:
            shares = sum(standing.share_of(x) for x in standing.groups if {*x} & {*indexes})
            chance = certainty(accuracy, self._own, agrees) * standing.share / shares
            standing = replace(standing, certainty=chance)
            if query and len(readings) == 1 and state.learn:
                self._changes.append(partial(_learn, readings[0], query.cypher))
        if not agrees and (note := _note(proposal, indexes[0], wins)):
            self._session.warn(note)
        fields = {"candidates": state.candidates, "branches": state.branches}
        return {**fields, "leanings": leanings, "standing": standing}

    def _merges_namesakes(self, names: Sequence[str]) -> bool:
        """A query by name takes all that have it. Only the user can choose between those."""
        candidates = self._state.candidates
        outline = candidates[self._before.leaders[0]].reading.outline
        alike = [x for x in self._state.branches if candidates[x.index].reading.outline == outline]
        return len(alike) > 1 and {*names} == {name for x in alike for name in x.outcome.names}

    def _with_branches(self, readings: Sequence[Candidate]) -> tuple[State, list[int]]:
        """The readings among the candidates, each run to its end, and their indexes."""
        state = self._state
        places = {(x.reading.plan, x.paraphrase): at for at, x in enumerate(state.candidates)}
        candidates, indexes = [*state.candidates], list[int]()
        for each in readings:
            at = places.setdefault((each.reading.plan, each.paraphrase), len(candidates))
            candidates[at : at + 1] = [each]
            indexes += [at] * (at not in indexes)
        branches = {each.index: each for each in state.branches}
        waiting = [at for at in indexes if at not in branches or not branches[at].finished]
        chosen = tuple(at for at in waiting if candidates[at].reading.plan)
        leanings = (*state.leanings, *[0.0] * (len(candidates) - len(state.candidates)))
        fields = {"candidates": tuple(candidates), "leanings": leanings, "chosen": chosen}
        cut = decompose(state := state.model_copy(update=fields), self._runtime)
        self._steps += cast(list[Step], cut["steps"])
        for task in cast(tuple[Task, ...], cut["tasks"]):
            ran = explore(Task(task.branch, to_the_end=True), self._runtime)
            self._steps += cast(list[Step], ran["steps"])
            branches |= {each.index: each for each in cast(list[Branch], ran["branches"])}
        return state.model_copy(update={"branches": [*branches.values()]}), indexes


def _leaning(
    state: State, indexes: Sequence[int], share: float
) -> tuple[tuple[float, ...], Standing]:
    """With that share of the probability moved to those readings, for this turn alone."""
    before = standing_of(state.candidates, state.leanings, state.branches).probabilities
    weights = {index: _NEXT**place for place, index in enumerate(indexes)}
    moved = share / (1 - share) / sum(weights.values())
    leanings = tuple(
        leaning + math.log1p(moved * weights.get(at, 0) / max(before[at], 1e-300))
        for at, leaning in enumerate(state.leanings)
    )
    return leanings, standing_of(state.candidates, leanings, state.branches)


def _note(proposal: Proposal, index: int, wins: bool) -> str:
    if proposal.query is None:
        return f"The chat model finds no answer in the graph: {proposal.refusal}" * wins
    if wins:
        return "The chat model chose this reading. If it is right, say so, and Clew will learn it."
    return (
        f"The chat model suggests {proposal.readings[0].said} (reading {index + 1}, which gives "
        f"{a_few(proposal.query.outcome.names)}). If you meant that, give that reading as feedback."
    )


def _keep(record: Record, view: View, _: State) -> Update:
    record.keep(view)
    return {}


def _learn(reading: Candidate, cypher: str, view: View, state: State) -> Update:
    wording, words = reading.meaning.beliefs(view.user)[0], reading.paraphrase
    wins = view.snapshot.beliefs.get(wording.key, wording).wins + 1
    is_taken = state.result and state.result.status == "answered" and state.result.cypher
    if is_taken and wins >= HELD_UP and not words.reason:
        with suppress(UserError):
            lesson = Dictation(words.text, cypher, None, view)
            text = f"{words.text} It held up {wins} times as {reading.said}."
            event = Event("held", view.user, text, state.turn)
            view.learning.write([(event, lesson.study(view.own_policy(), view.user))])
    return {}
