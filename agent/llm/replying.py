"""The reply in a model's words. No sentence is shown before it has passed its check."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from clew.agent.llm.advice import Advice, advice, no_reply, rejected, remark
from clew.agent.llm.client import Session
from clew.agent.llm.grounding import departure, holds
from clew.agent.llm.passages import passage_line
from clew.agent.llm.prompts import REPLY
from clew.agent.results import Result
from clew.cypher.describe import words

MOST_ANSWERS = 8
"""A longer list, like a table, reads better as it is."""
_THOUGHT = "How is the answer best put?"
_FINDINGS = 16
_COMMUNITIES = 2
_OWN_WORDS = 2
_CITATION = re.compile(r"\[(\d{1,3}(?:, ?\d{1,3})*)\]")
_CITED = rf"(?:\s*{_CITATION.pattern})+"
_SENTENCE = re.compile(rf".*?(?:{_CITED}[.!?]|[.!?][\"”]?{_CITED})(?=\s+[^\s\[])", re.DOTALL)
"""It ends at a stop that has a citation, and is known to have ended once the next begins."""


@dataclass(frozen=True)
class Reply:
    text: str
    """Exactly what `on_text` was given."""
    sources: tuple[str, ...]
    """What each citation stands for: "[1] Ada wrote Notes"."""


def write_reply(session: Session, result: Result) -> Advice[Reply]:
    """Puts an answered result into words, from its facts, cited passages and communities.

    Nothing is streamed until the sentences so far hold every answer. A bad sentence after that ends
    the reply before it. So where the value is None, nothing was streamed.
    """
    answers, findings = [answer.name for answer in result.answers], _findings(result)
    if not findings or result.rows or not 0 < len(answers) <= MOST_ANSWERS:
        return Advice(None, ())
    gate = _Gate(result.question, answers, findings, session.on_text)
    text = session.write(
        REPLY, gate.hear, findings=findings, question=result.question, answers=answers
    )
    if text is not None:
        gate.finish(text)
    if gate.released:
        sources = tuple(f"[{n}] {remark(findings[n - 1])}" for n in sorted(_cited(gate.released)))
        observation = f"cut short: {gate.fault}" if gate.fault else "written and checked"
        return advice(Reply(gate.released, sources), _THOUGHT, observation)
    if text is None:
        return no_reply(_THOUGHT)
    fault = gate.fault or "it leaves out an answer"
    session.warn(f"The model's wording of the reply was not used: {fault}.")
    return rejected(_THOUGHT, fault)


class _Gate:
    def __init__(
        self,
        question: str,
        answers: Sequence[str],
        findings: Sequence[str],
        on_text: Callable[[str], None] | None,
    ) -> None:
        self._given = " ".join([question, *answers])
        self._answers, self._findings, self._on_text = answers, findings, on_text
        self._passed = ""
        self.released = ""
        self.fault: str | None = None

    def hear(self, text: str) -> bool:
        while not self.fault and (sentence := _SENTENCE.match(text, len(self._passed))):
            self._take(sentence[0])
        return not self.fault

    def finish(self, text: str) -> None:
        if self.hear(text) and (rest := text[len(self._passed) :]).strip():
            self._take(rest)

    def _take(self, sentence: str) -> None:
        self.fault = self._fault(sentence)
        if self.fault:
            return
        self._passed += sentence
        if all(holds(_CITATION.sub("", self._passed), answer) for answer in self._answers):
            fresh, self.released = self._passed[len(self.released) :], self._passed
            if self._on_text:
                self._on_text(fresh)

    def _fault(self, sentence: str) -> str | None:
        cited = _cited(sentence)
        if not cited or not sentence.rstrip(' .!?"”').endswith("]"):
            return "a sentence has no citation"
        if not all(1 <= number <= len(self._findings) for number in cited):
            return "it cites a finding that does not exist"
        source = " ".join([self._given, *(self._findings[number - 1] for number in cited)])
        fault = departure(_CITATION.sub("", sentence), source, _OWN_WORDS)
        return fault and remark(fault)


def _cited(text: str) -> set[int]:
    return {int(number) for group in _CITATION.findall(text) for number in group.split(",")}


def _findings(result: Result) -> list[str]:
    """The fine findings, then the coarse, which are the first to go if the window is small."""
    fine = [passage_line(passage) for passage in result.passages if passage.cited]
    for evidence in result.evidence:
        for fact in evidence.facts:
            details = "".join(f", {words(name)} {each}" for name, each in fact.properties.items())
            fine.append(f"{fact.start.name} {words(fact.type)} {fact.end.name}{details}")
        fine += [f"{v.node.name} has {words(v.property)} {v.value}" for v in evidence.values]
    coarse = [each.description for each in result.communities[:_COMMUNITIES]]
    return [*dict.fromkeys(fine)][:_FINDINGS] + coarse if fine else []
