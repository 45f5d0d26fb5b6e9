"""How a model answers from the graph: it writes Cypher, sees what came of it, and may try again."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from clew.agent.dialogue.gist import Before
from clew.agent.dialogue.paraphrases import Paraphrase
from clew.agent.interpreting import Candidate, checked, extracted, parser_for
from clew.agent.knowledge import View
from clew.agent.learning.dictation import readings_with
from clew.agent.llm.advice import STAGE, Advice, a_few, remark
from clew.agent.llm.briefing import briefing, looked_up
from clew.agent.llm.client import Session
from clew.agent.llm.prompts import CYPHER
from clew.agent.llm.queries import Query, queries_in, run_query
from clew.agent.results import Step
from clew.cypher.syntax.tokens import statements
from clew.graph_store.errors import UserError

STEPS, READINGS = 4, 3
_THOUGHT = "Which query answers it?"
_ORDER = re.compile(r"^\W*(FIND|CANNOT)\b\W*(.*)", re.MULTILINE)


@dataclass(frozen=True)
class Proposal:
    readings: tuple[Candidate, ...] = ()
    """The likeliest first."""
    query: Query | None = None
    """The first that ran. Where it has no plan there are no readings."""
    refusal: str = ""
    """With neither, why the graph cannot answer."""


def propose(
    session: Session, view: View, text: str, own: Candidate, window: Sequence[Before]
) -> Advice[Proposal]:
    """`own` is Clew's likeliest reading of the text, whose words the model's are readings of.

    A result of nothing goes back once, and stands if the next is no better.
    """
    own = _of_the_whole(text, own, view)
    question = own.parser.question
    given = briefing(text, question, window, view, session.window)
    steps, problem, hollow = list[Step](), "", None

    def observe(action: str, observation: str) -> None:
        steps.append(Step(stage=STAGE, thought=_THOUGHT, action=action, observation=observation))

    for _ in range(STEPS):
        tried = [f"{step.action}\n=> {step.observation}" for step in steps]
        if (reply := session.write(CYPHER, tried=tried, **given)) is None:
            break
        texts, orders = queries_in(reply)[:READINGS], _ORDER.findall(reply)[:READINGS]
        if not texts and not orders:
            observe(remark(reply), problem := "it holds no query")
            if len(steps) > 1:
                break
        for order, words in orders if not texts else ():
            if order == "CANNOT":
                observe(f"CANNOT: {remark(words)}", "the graph cannot answer")
                return Advice(Proposal(refusal=remark(words) or "no reason given"), tuple(steps))
            observe(f"FIND: {remark(words)}", looked_up(words, view))
        ran: list[tuple[Query, Candidate | None]] = []
        for cypher in texts:
            query = run_query(cypher, question, view)
            reading = _reading(query, own, view)
            if reading and view.policy.verdict(reading.reading.phrase, reading.reading.shape) < 0:
                query = replace(query, problem="the user said that it does not mean this")
            observe(cypher, _observation(query, view))
            problem = query.problem
            ran += [(query, reading)] * (not problem)
        found = [each for each in ran if each[0].outcome.matched and not each[0].outcome.empty]
        if found or (ran and hollow):
            return Advice(_proposal(found or ran), tuple(steps))
        hollow = _proposal(ran) if ran else hollow
    if problem and not hollow:
        session.warn(f"The chat model's reply was not used: {problem.rstrip('.')}.")
    return Advice(hollow, tuple(steps))


def _of_the_whole(text: str, own: Candidate, view: View) -> Candidate:
    """Clew may have read only a part of the message. A name outside it would be learned as a fixed
    piece of the plan, and not as a slot."""
    question, words = view.link(text), own.paraphrase
    given = (x.text for x in (question.mentions if question else ()) if x.sure or not x.nodes)
    if not words.reason and any(each not in words.text for each in given):
        with suppress(UserError):
            parser = parser_for(extracted(checked(text), view)[0], view)
            return replace(own, parser=parser, paraphrase=Paraphrase(text))
    return own


def _proposal(ran: Sequence[tuple[Query, Candidate | None]]) -> Proposal:
    readings = [reading for _, reading in ran if reading] if ran[0][1] else []
    return Proposal(tuple(readings), ran[0][0])


def _reading(query: Query, own: Candidate, view: View) -> Candidate | None:
    """It has the parser's own score, so a user's "right" teaches just what the parser lacked."""
    if query.plan is None:
        return None
    found = readings_with(query.plan, own.parser, view)[0]
    reading = replace(found.reading, plan=query.plan, unexplained=())
    return replace(found, reading=reading, paraphrase=own.paraphrase)


def _observation(query: Query, view: View) -> str:
    if query.problem:
        return f"It did not run: {query.problem}"
    if query.outcome.matched and not query.outcome.empty:
        return a_few(query.outcome.names)
    texts = dict.fromkeys(x.text for x in next(statements(query.cypher)) if x.sort == "text")
    near = [looked_up(each, view) for each in [*texts][:READINGS]]
    return " ".join(["It matched nothing.", *near, "If that is the answer, give the query again."])
