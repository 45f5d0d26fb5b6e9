"""A verdict on any turn, whether the graph, the memory or a document gave its answer."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from clew.agent.dialogue.gist import read_gist
from clew.agent.english.sentences import sentences
from clew.agent.forgetting import Forgetting
from clew.agent.knowledge import View
from clew.agent.learning.verdicts import Feedback, Memo, Verdict
from clew.agent.memory.listening import listen
from clew.agent.memory.phrasing import recited
from clew.agent.results import Result
from clew.cypher.describe.english import listed
from clew.graph_store.errors import UserError
from clew.graph_store.turns import TurnRecord, find_turn


def judge(
    view: View,
    id: str,
    *,
    right: bool | None = None,
    answers: Sequence[str] | None = None,
    reading: int | None = None,
    fact: str | None = None,
) -> Feedback:
    turn = find_turn(view.space, view.user, id)
    told = read_gist(turn.gist, turn.question).told
    if fact is not None and fact in told:
        return Feedback(Forgetting(view).fact(fact).text, None)
    if not Memo.from_json(turn.readings).meanings or view.focus is None:
        if fact is not None or reading is not None:
            what = f"no fact {fact!r} in its evidence" if fact else "no reading of the graph"
            raise UserError(f"Turn {turn.id} has {what}.")
        return _beside_the_graph(turn, told, bool(right), answers, view)
    verdict = Verdict(turn, view)
    if answers is not None:
        return verdict.answers(answers)
    if reading is not None:
        return verdict.reading(reading)
    if fact is not None:
        return verdict.fact(fact)
    return verdict.right() if right else verdict.wrong()


def _beside_the_graph(
    turn: TurnRecord, told: Sequence[str], right: bool, answers: Sequence[str] | None, view: View
) -> Feedback:
    result = Result.model_validate_json(turn.result)
    if not told and not result.passages and view.focus is None and result.status == "unknown":
        raise UserError(f"Turn {turn.id} was asked of an empty space: there is nothing to judge.")
    if not told:
        return Feedback(
            "That reply did not come from the graph, so there was nothing to learn.", None
        )
    if right:
        return Feedback("I keep what you told me.", None)
    if result.status == "noted":
        return Feedback(Forgetting(view).retract(turn.id).text, None)
    cited = [each.text for each in result.passages if each.cited]
    if answers and len(result.answers) == 1 and cited:
        old, new = result.answers[0].name, listed(answers, "and")
        if said := next((each for each in sentences(cited[0]) if old in each), None):
            return Feedback(_corrected(said.strip().replace(old, new), turn, view), None)
    return Feedback(
        "That came from what you told me. Tell me how it is, or say “forget that”.", None
    )


def _corrected(said: str, turn: TurnRecord, view: View) -> str:
    """Take in the sentence again, with the right value in it, as the words of this turn."""
    memory, now = view.memory, datetime.now(UTC)
    view.learning.write([], said=memory.record(turn.id, turn.conversation, said, now, True))
    best = memory.understand(said, listen(said).facts, now)[0]
    if not best.facts:
        return f"I now have: “{said}”"
    fixes = tuple(replace(each, state="fix") for each in best.facts)
    return f"I now have: {recited(memory.keep(replace(best, facts=fixes), turn.id, now).facts)}."
