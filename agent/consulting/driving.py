"""A ReAct branch that a model drives. It only picks among moves, so the result is a real plan."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from clew.agent.consulting import moves
from clew.agent.consulting.advice import STAGE, Advice, a_few, remark
from clew.agent.consulting.grounding import holds
from clew.agent.consulting.moves import Walk
from clew.agent.consulting.passages import passage_line
from clew.agent.consulting.plans import plain_reading
from clew.agent.interpreting import checked, extracted
from clew.agent.knowledge import View
from clew.agent.models.chat import Session
from clew.agent.models.chat.prompts import DRIVE
from clew.agent.parser.mentions import Mention
from clew.agent.results import Passage, Step
from clew.cypher.describe import describe
from clew.cypher.shape import is_named
from clew.graph_store.errors import UserError

MAX_STEPS = 5
_PASSAGES_SEEN = 2

Search = Callable[[str], Sequence[Passage]]
_Tool = Callable[[str], str]
"""Takes the model's text, and returns the observation."""


def drive(
    session: Session,
    view: View,
    question: str,
    search: Search | None = None,
    max_steps: int = MAX_STEPS,
) -> Advice[Walk]:
    """A call a step. The walk counts only if the model ends it, it finds something, and it uses
    every sure name in the question."""
    if view.focus is None:
        return Advice(None, ())
    driver = _Driver(view, question, search)
    steps: list[Step] = []
    while len(steps) < max_steps and not driver.stopped:
        tools = driver.tools()
        so_far = [f"{step.action} => {step.observation}" for step in steps]
        reply = session.ask(DRIVE, question=question, so_far=so_far, actions=list(tools))
        if reply is None:
            break
        action, tool = list(tools.items())[reply.choice - 1]
        text = remark(reply.text)
        action = action.replace("TEXT", f"“{text}”") if action.endswith("TEXT") else action
        seen = tool(text)
        steps.append(
            Step(stage=STAGE, thought=remark(reply.thought), action=action, observation=seen)
        )
    result = driver.result()
    if isinstance(result, Walk):
        return Advice(result, tuple(steps))
    last = Step(stage=STAGE, thought="Did the model's walk answer it?", observation=f"no: {result}")
    return Advice(None, (*steps, last))


class _Driver:
    def __init__(self, view: View, question: str, search: Search | None) -> None:
        self._view, self._question, self._search = view, question, search
        self._mentions = list(extracted(question, view)[0].mentions)
        self._starts = sorted(self._mentions, key=lambda each: (not each.sure, -each.quality))[:4]
        self._walk: Walk | None = None
        self._answered = False
        self.stopped = False
        # A lone name leaves nothing to choose, which saves a call.
        sure = list(moves.starts([each for each in self._mentions if each.sure]))
        if len(sure) == 1:
            self._walk = sure[0].walk

    def tools(self) -> dict[str, _Tool]:
        view, walk, question = self._view, self._walk, self._question
        catalog = view.space.catalog
        tools: dict[str, _Tool] = {}
        if walk is None:
            offered = [*moves.starts(self._starts), *moves.wholes(catalog, question)]
        else:
            if not is_named(walk.plan.subject):
                tools[f"answer with {describe(walk.plan, catalog)}"] = self._answer
            offered = [
                *moves.follows(walk, view, question),
                *moves.filters(walk, view, self._mentions, question),
                *moves.endings(walk, catalog, question),
            ]
        here = f"from {a_few(view.run(walk.plan).names)}, " if walk and not tools else ""
        for move in offered:
            tools.setdefault(here + move.said, partial(self._go, move.walk))
        tools["find the node named TEXT"] = self._find
        tools["run the simpler question TEXT"] = self._run
        if self._search:
            tools["search the documents for TEXT"] = partial(self._read, self._search)
        return tools | {"give up: the graph does not hold it": self._give_up}

    def result(self) -> Walk | str:
        if not self._answered or self._walk is None:
            return "it gave up" if self.stopped else "it did not finish"
        taken = self._walk.taken
        for mention in self._mentions:
            if (mention.sure or mention.kind == "date") and not any(map(mention.overlaps, taken)):
                return f"it leaves out {mention.text}"
        return self._walk

    def _go(self, walk: Walk, _: str) -> str:
        """A move that finds nothing is taken back."""
        outcome = self._view.run(walk.plan)
        if outcome.empty:
            return "nothing, so that was undone"
        self._walk = walk
        self._answered = self.stopped = walk.plan.kind != "list"
        return a_few(outcome.names)

    def _answer(self, _: str) -> str:
        self._answered = self.stopped = True
        return "done"

    def _give_up(self, _: str) -> str:
        self.stopped = True
        return "stopped"

    def _find(self, name: str) -> str:
        try:
            found = [m for m in extracted(checked(name), self._view)[0].mentions if m.nodes]
        except UserError:
            found = []
        if not found:
            return "no such node"
        best = max(found, key=lambda each: (each.end - each.start, each.quality))
        start = next(moves.starts([best])).walk
        return self._go(replace(start, taken=self._among(best.nodes[0].name)), name)

    def _run(self, text: str) -> str:
        found = plain_reading(text, self._view)
        if found is None or found.reading.plan is None:
            return "not understood"
        walk = Walk(found.reading.plan, found.reading.shape, 1, self._among(found.said))
        return f"{found.said}: {self._go(walk, text)}"

    def _read(self, search: Search, text: str) -> str:
        found = list(search(text or self._question))[:_PASSAGES_SEEN]
        return " | ".join(remark(passage_line(each), 300) for each in found) or "nothing"

    def _among(self, text: str) -> tuple[Mention, ...]:
        """The question's mentions that this text takes up."""
        return tuple(
            mention
            for mention in self._mentions
            if any(holds(text, name) for name in (mention.text, *(n.name for n in mention.nodes)))
        )
