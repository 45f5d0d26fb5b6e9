"""The memory of one user in one space."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from clew.agent.english import analyse
from clew.agent.english.analysis import Analysis
from clew.agent.english.referents import Recent
from clew.agent.memory import answering, keeping, substituting, understanding, unlearning
from clew.agent.memory.clauses import question_in, sentences
from clew.agent.memory.notebook import Notebook
from clew.agent.memory.results import (
    Kept,
    Proposal,
    Reading,
    Recollection,
    Substitution,
    Understanding,
)
from clew.graph_store.ledger import ALL, Ledger
from clew.graph_store.space import Space
from clew.graph_store.told import Told

CONFIDENT = 0.7
"""A reading must be likelier than this to be kept."""
_CHECKED = 0.85
"""The confidence of a fact that a chat model read."""


class Memory:
    """Cheap to make. Times carry a zone."""

    def __init__(self, space: Space, user: str) -> None:
        self._ledger = Ledger(space, user)

    def understand(
        self, analysis: Analysis, window: Sequence[Recent], now: datetime
    ) -> Understanding:
        """The readings of a message, given the turns before it, newest first. Writes nothing."""
        return understanding.understand(Notebook(self._ledger), analysis, window, now)

    def keep(self, reading: Reading, turn: str, now: datetime) -> Kept:
        if not reading.facts or reading.probability <= CONFIDENT:
            return Kept((), (), (), "I keep nothing of that as a fact.")
        sure = round(reading.probability, 3)
        return self._ledger.changing(lambda it: keeping.keep(it, reading.facts, turn, now, sure))

    def pencil(self, reading: Reading, turn: str, now: datetime) -> None:
        """From now on, answer as though it had been kept. Writes nothing."""
        self._ledger = self._ledger.draft()
        keeping.keep(self._ledger, reading.facts, turn, now, round(reading.probability, 3))

    def reading_of(self, proposals: Iterable[Proposal], now: datetime) -> Reading:
        """Facts that a chat model proposed and the caller has checked against the message."""
        read = [
            self.understand(analyse(_sentence(each)), (), now).readings[0] for each in proposals
        ]
        claims = tuple(claim for each in read for claim in each.facts)
        return Reading("", _CHECKED, "", None, claims)

    def answer(
        self,
        analysis: Analysis,
        now: datetime,
        ask_graph: Callable[[str], Sequence[str]] | None = None,
    ) -> Recollection | None:
        """None if nothing told answers the question and it is not personal."""
        asked = [each for each in sentences(analysis) if each.act == "ask"]
        start, end = (asked[-1].start, asked[-1].end) if asked else (0, len(analysis.tokens))
        question = question_in(analysis, start, end, now)
        if question is None:
            return None
        return answering.answer(Notebook(self._ledger), question, now, ask_graph)

    def substitutions(self, analysis: Analysis, now: datetime) -> list[Substitution]:
        """The phrases of a question that stand for told names, in order."""
        return substituting.substitutions(Notebook(self._ledger), analysis, now)

    def matching(self, analysis: Analysis, start: int, end: int) -> list[Told]:
        """The facts, past ones included, that the tokens from `start` up to `end` speak of."""
        now = datetime.now().astimezone()
        clause = question_in(analysis, start, end, now)
        return unlearning.spoken_of(Notebook(self._ledger), clause, now) if clause else []

    def facts(self, limit: int = 50) -> list[Told]:
        """Newest first."""
        return self._ledger.newest(min(limit, ALL))

    def get(self, id: str) -> Told | None:
        return next(iter(self._ledger.by_id([id])), None)

    def forget(self, ids: Iterable[str]) -> list[Told]:
        """Delete these facts, and return them. What they superseded stays in the past."""
        ids = set(ids)
        return self._ledger.changing(lambda it: unlearning.forget(it, ids)) if ids else []

    def forget_turns(self, turns: Iterable[str]) -> list[Told]:
        """Drop these sources. Returns the facts that had no other, which are deleted.

        What those superseded holds again.
        """
        turns = set(turns)
        return self._ledger.changing(lambda it: unlearning.forget_turns(it, turns)) if turns else []

    def forget_all(self) -> list[Told]:
        return self.forget(fact.id for fact in self.facts(ALL))


def _sentence(proposal: Proposal) -> str:
    """A model gives a relation as a verb ("works at") or as a noun ("sister")."""
    subject, value = (
        "I" if each.lower() in ("i", "me", "user") else each for each in proposal[:3:2]
    )
    sentence = f"{subject} {proposal.relation} {value}."
    inner = [
        t
        for t in analyse(sentence).tokens
        if len(subject) < t.start <= len(subject) + len(proposal.relation)
    ]
    if any(token.tag.startswith("VB") for token in inner):
        return sentence
    if inner and inner[-1].tag in ("IN", "TO"):
        return f"{subject} {'am' if subject == 'I' else 'is'} {proposal.relation} {value}."
    return f"""{"My" if subject == "I" else f"{subject}'s"} {proposal.relation} is {value}."""
