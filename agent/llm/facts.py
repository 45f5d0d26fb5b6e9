"""Facts from a message or a passage. Each needs its quote."""

import re
from dataclasses import dataclass

from clew.agent.llm.advice import STAGE, Advice, no_reply, remark
from clew.agent.llm.client import Session
from clew.agent.llm.grounding import located, negates, stems
from clew.agent.llm.prompts import EXTRACT, Stated
from clew.agent.results import Step
from clew.graph_store.folding import fold

_THOUGHT = "Which facts does the text state?"
_SELF = frozenset({"i", "me", "my", "we", "myself", "speaker", "writer", "the writer"})
_PRONOUNS = frozenset({"he", "she", "it", "they", "him", "her", "them", "you", "this", "that"})
_FIRST_PERSON = re.compile(r"\b(?:i|me|we|my|our)\b", re.IGNORECASE)
_OWNED = re.compile(r"(?:\b(?:my|our|his|her|their)|\w['\u2019]s)\s+(\w+)", re.IGNORECASE)
_UNSURE = re.compile(
    r"\b(?:if|unless|might|maybe|perhaps|would|could|should|wish|hopes?|suppose|whether)\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?](?=\s|$)|\n\n")
_LONGEST_RELATION = 6


@dataclass(frozen=True)
class Quoted:
    subject: str
    relation: str
    object: str
    quote: str
    """As the source has it."""


def extract_facts(
    session: Session, text: str, speaker: str | None = None
) -> Advice[tuple[Quoted, ...]]:
    """Plain, positive statements only. "I" becomes the speaker, and is dropped without one."""
    reply = session.ask(EXTRACT, text=text)
    if reply is None:
        return no_reply(_THOUGHT)
    facts, steps = [], []
    for stated in dict.fromkeys(reply.facts):
        checked = _checked(stated, text, speaker)
        if isinstance(checked, Quoted):
            facts.append(checked)
        action = remark(f"{stated.subject} | {stated.relation} | {stated.object}")
        fate = "kept" if isinstance(checked, Quoted) else f"rejected: {checked}"
        steps.append(Step(stage=STAGE, thought=_THOUGHT, action=action, observation=fate))
    none = Step(stage=STAGE, thought=_THOUGHT, observation="none")
    return Advice(tuple(dict.fromkeys(facts)) or None, tuple(steps) or (none,))


def _checked(stated: Stated, text: str, speaker: str | None) -> Quoted | str:
    """The fact in the source's own spelling, or what is wrong with it."""
    if not (found := located(stated.quote.strip().rstrip("."), text)):
        return "its quote is not in the source"
    quote, relation = found[0], " ".join(stated.relation.replace("_", " ").lower().split())
    subject, object = (_end(name, quote, speaker) for name in (stated.subject, stated.object))
    if subject is None or object is None or subject[0] == object[0]:
        return "its subject and object are not both named in its quote"
    said = stems(relation)
    if not 0 < len(relation.split()) <= _LONGEST_RELATION or (said and not said & stems(quote)):
        return "its relation is not in its quote"
    ends = [end.end() for end in _SENTENCE_END.finditer(text)]
    start = max((end for end in ends if end <= found.start()), default=0)
    sentence = text[start : min((end for end in ends if end >= found.end()), default=len(text))]
    plain = sentence.replace(subject[0], "").replace(object[0], "")
    if sentence.rstrip().endswith("?") or _UNSURE.search(plain) or negates(f"{plain} {relation}"):
        return "the source asks, doubts or denies it"
    first, last = sorted((subject[1], object[1]))
    own = said | stems(f"{subject[0]} {object[0]}")
    if any(stems(owned) - own for owned in _OWNED.findall(quote[first:last])):
        return "the source says it of someone else"
    if _SENTENCE_END.search(quote[first:last].replace(subject[0], "").replace(object[0], "")):
        return "its subject and object are in different sentences"
    return Quoted(subject[0], relation, object[0], quote)


def _end(name: str, quote: str, speaker: str | None) -> tuple[str, int] | None:
    """A subject or object, and where the quote has it."""
    folded = fold(name)
    if folded in _SELF or (speaker and folded == fold(speaker) and not located(name, quote)):
        found = _FIRST_PERSON.search(quote)
        return (speaker, found.start()) if speaker and found else None
    found = None if folded in _PRONOUNS else located(name, quote)
    return (found[0], found.start()) if found else None
