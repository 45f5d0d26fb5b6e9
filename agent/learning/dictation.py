"""Learning from Cypher: its plan is the reading, and the question's names and values its slots."""

from collections.abc import Sequence
from dataclasses import replace

from clew.agent.comparing import same_rows
from clew.agent.interpreting import Candidate, candidates, extracted, parser_for
from clew.agent.knowledge import View
from clew.agent.learning.policy import Meaning, Policy
from clew.agent.learning.verdicts import VOUCHED
from clew.agent.parser.anchors import anchored
from clew.agent.parser.parser import UNPARSED, Parse, Parser
from clew.agent.parser.readings import Reading, phrase_of
from clew.agent.parser.shapes import shape_of
from clew.agent.parser.slots import quotations
from clew.cypher.describe.english import listed
from clew.cypher.plan import Plan
from clew.cypher.reader import CypherError, read_cypher
from clew.graph_store.beliefs import Belief
from clew.graph_store.errors import UserError
from clew.graph_store.evidence import properties_of

_MARGIN = 5.0
"""More than a verdict's, since other values move the parser's scores a little."""
_RIVALS = 12
_SHOWN = 3


def readings_with(plan: Plan, parser: Parser, view: View) -> tuple[Candidate, list[Candidate]]:
    """The plan as a reading of the question, and all of its readings. It is among those unless
    its shape cannot be filled in again, and so cannot be learned."""
    question = parser.question
    mentions = sorted(question.mentions, key=lambda m: (m.start - m.end, -m.quality))
    shape, used = shape_of(plan, [*mentions, *quotations(question)], parser.whole)
    found = candidates(parser, view, shapes=[shape])
    if own := [each for each in found if each.reading.shape == shape]:
        return max(own, key=lambda x: (x.reading.plan == plan, {*x.reading.used} == {*used})), found
    last, phrase = found[-1], phrase_of(question, used)
    reading = Reading(plan, phrase, shape, (), last.score, parse=Parse(plan, shape, UNPARSED))
    meaning = Meaning(phrase, shape, (), last.score)
    return replace(last, reading=reading, meaning=meaning, is_vouched=False), found


class Dictation:
    """A question with its query, and maybe with the answers that this must give.

    Raises `UserError` where the query cannot be taught.
    """

    def __init__(self, text: str, cypher: str, answers: Sequence[str] | None, view: View) -> None:
        self.text, question = text, extracted(text, view)[0]
        try:
            plan = anchored(read_cypher(cypher, view.space.catalog), question, view.space.catalog)
        except CypherError as error:
            raise UserError(f"Its Cypher cannot be taught: {error}.") from None
        self.best, self._candidates = readings_with(plan, parser_for(question, view), view)
        if self.best not in self._candidates:
            raise UserError("Its Cypher cannot be taught: it reads what Clew's catalog lacks.")
        if answers is not None:
            self._check(answers, view)

    def study(self, policy: Policy, user: str) -> list[Belief]:
        """Changes the policy as little as the lesson needs, and returns the changes."""
        better, changes = self.best.described, list[Belief]()
        if (held := policy.verdict(better.phrase, better.shape)) < VOUCHED:
            policy.add(changes := better.beliefs(user, VOUCHED - held)[:1])
        rivals = [x for x in self._candidates if x.reading.plan != self.best.reading.plan]
        for _ in range(_RIVALS if rivals else 0):
            rival = max(rivals, key=lambda each: policy.score(each.meaning))
            if not (made := policy.separate(better, rival.described, _MARGIN, user)):
                break
            changes += made
        return changes

    def _check(self, answers: Sequence[str], view: View) -> None:
        assert self.best.reading.plan is not None
        outcome = replace(view, _outcomes={}).run(self.best.reading.plan)
        rows, wanted = outcome.rows or [(x,) for x in outcome.names], [(x,) for x in answers]
        if (rows or wanted) and not same_rows(
            rows, wanted, lambda: properties_of(view.space, outcome.nodes)
        ):
            more = ["more"] * (len(outcome.names) > _SHOWN)
            found = listed([*outcome.names[:_SHOWN], *more] or ["nothing"], "and")
            raise UserError(f"Its Cypher gives {found}, and not its answers.")
