"""How a model does on this graph's questions whose answers Clew knows: those that were taught, and
until there are such, some made from the graph. They go to it a few in one call."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice

from clew.agent.comparing import same_rows
from clew.agent.knowledge import View
from clew.agent.llm.advice import Advice, advice
from clew.agent.llm.briefing import names_in, plan_of, schema_for
from clew.agent.llm.client import Session
from clew.agent.llm.prompts import CYPHER
from clew.agent.llm.queries import queries_in, run_query
from clew.agent.suggesting import generated
from clew.cypher.plan import Plan
from clew.graph_store.running import Outcome
from clew.graph_store.trained import keep_trials, kept_examples, trials_of

BEST = 0.93
"""The share of people's questions that a large model gets right."""
_PRIOR = {0.2: 0.2, 0.5: 0.1, 0.75: 0.15, BEST: 0.55}
"""How often a model is right, and how common such models are."""
_AGREES, _DIFFERS, _RIVAL = 1.49, 0.71, 1.26
"""In log odds. `training.agreement` fits them."""
_AT_ONCE, _ENOUGH, _MOST_ANSWERS = 6, 30, 60
_TASK = "Give one block for each of these questions, in order."


@dataclass(frozen=True)
class Record:
    key: str
    """Of the model and the month, since the model behind a name can change."""
    trials: dict[str, bool] = field(default_factory=dict)
    is_new: bool = False

    @property
    def accuracy(self) -> float:
        """To be expected of its next answer."""
        right, tried = sum(self.trials.values()), len(self.trials)
        odds = {x: share * x**right * (1 - x) ** (tried - right) for x, share in _PRIOR.items()}
        return sum(x * each for x, each in odds.items()) / sum(odds.values())

    def keep(self, view: View) -> None:
        keep_trials(view.space, self.key, self.trials)


def certainty(accuracy: float, own: float, agrees: bool) -> float:
    """That a model's answer is right, given its record and Clew's confidence in its own."""
    odds = math.log(accuracy / (1 - accuracy))
    odds += _AGREES if agrees else _DIFFERS + _RIVAL * math.log(1 - own)
    return min(max(1 / (1 + math.exp(-odds)), own * agrees), 0.99)


def record_of(session: Session, view: View, now: datetime) -> Advice[Record]:
    """None where it has no trial because the server fails."""
    key = _digest(f"{session.model} {view.settings.openai_base_url} {now:%Y-%m}")
    record = Record(key, trials_of(view.space, key))
    known = [*islice(_known(record, view), _AT_ONCE)] if len(record.trials) < _ENOUGH else []
    if not known:
        return Advice(record, ())
    question = view.link(" ".join(text for text, _ in known))
    assert question is not None
    reply = session.write(
        CYPHER,
        schema=schema_for(question, view, session.window),
        names=names_in(question),
        question=[_TASK, *(f"{n}. {text}" for n, (text, _) in enumerate(known, 1))],
        **dict.fromkeys(("verified", "conversation", "tried"), ""),
    )
    if reply is None:
        return Advice(record if record.trials else None, ())
    found = [_rows(run_query(x, question, view).outcome) for x in queries_in(reply)[: 2 * _AT_ONCE]]
    trials = {}
    for text, wanted in known:
        right = [rows for rows in found if same_rows(rows, [*zip(wanted.names)])][:1]
        trials[_digest(text)] = bool(right)
        for rows in right:
            found.remove(rows)
    record = replace(record, trials=record.trials | trials, is_new=True)
    seen = f"{sum(record.trials.values())} of {len(record.trials)} right"
    return advice(record, "How does the model do where I know the answer?", seen)


def _known(record: Record, view: View) -> Iterator[tuple[str, Outcome]]:
    def plans() -> Iterator[tuple[str, Plan | None]]:
        taught = kept_examples(view.space)[:_ENOUGH]
        untried = [each for each in taught if _digest(each.question) not in record.trials]
        if len(untried) >= _AT_ONCE or not record.trials:
            yield from ((each.question, plan_of(each, view)) for each in untried)
        yield from islice(generated(view), 0 if record.trials else _ENOUGH)

    for text, plan in plans():
        outcome = view.run(plan) if plan else Outcome()
        most = plan.subject.rank.count if plan and plan.subject.rank else _MOST_ANSWERS
        if outcome.matched and 0 < len(outcome.names) <= most:
            yield text, outcome


def _rows(outcome: Outcome) -> list[tuple[object, ...]]:
    return [*outcome.rows] or [*zip(outcome.names)]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]
