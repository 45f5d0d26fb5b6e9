"""Other ways to put a question, for the local parser to read."""

from collections.abc import Sequence

from clew.agent.consulting.advice import Advice, advice, no_reply, rejected, remark
from clew.agent.consulting.grounding import figures, holds, negates, stems, strangers
from clew.agent.consulting.plans import PLACEHOLDER
from clew.agent.english.words import split
from clew.agent.interpreting import checked
from clew.agent.models.chat import Session
from clew.agent.models.chat.prompts import REWORD, SPLIT
from clew.cypher.catalog import Catalog
from clew.cypher.describe import words
from clew.graph_store.errors import UserError
from clew.graph_store.folding import fold

_REWORDINGS = 2
_PARTS = 4
_SCHEMA_WORDS = 60


def schema_words(catalog: Catalog, question: str = "") -> list[str]:
    """The graph's labels, types and properties in English; those that the question has go first."""
    names = [label.name for label in catalog.labels] + [each.type for each in catalog.patterns]
    names += [each.name for label in catalog.labels for each in label.properties]
    names += [each.name for pattern in catalog.patterns for each in pattern.properties]
    asked = stems(question)
    found = list(dict.fromkeys(filter(None, map(words, names))))
    if len(found) > _SCHEMA_WORDS:
        found.sort(key=lambda each: not stems(each) & asked)
    return found[:_SCHEMA_WORDS]


def reword(
    session: Session,
    question: str,
    schema_words: Sequence[str],
    recent: Sequence[str] = (),
    names: Sequence[str] = (),
) -> Advice[tuple[str, ...]]:
    """`recent` holds earlier turns, newest first. `names` are words of the question that must stay,
    beside those that it capitalises."""
    thought = "How else can the question be put?"
    reply = session.ask(
        REWORD, graph_words=", ".join(schema_words), earlier_turns=recent, question=question
    )
    if reply is None:
        return no_reply(thought)
    source, kept, faults = " ".join([question, *schema_words, *recent]), {}, []
    for text in reply.questions:
        if fold(text) == fold(question):
            faults.append("it only repeats the question")
        elif fault := _unreadable(text) or _changed(text, question, source, names):
            faults.append(fault)
        else:
            kept[fold(text)] = checked(text)
    if not kept:
        return rejected(thought, faults[0] if faults else "it gave none")
    found = tuple(kept.values())[:_REWORDINGS]
    return advice(found, thought, " | ".join(map(remark, found)))


def split_question(session: Session, question: str) -> Advice[tuple[str, ...]]:
    """Sub-questions in order. `#1` stands for the first one's answer; the last gives the answer."""
    thought = "Which simpler questions lead to the answer?"
    reply = session.ask(SPLIT, question=question)
    if reply is None:
        return no_reply(thought)
    parts = reply.questions
    if not 2 <= len(parts) <= _PARTS:
        return rejected(thought, f"it gave {len(parts)} parts")
    needs = [{int(number) for number in PLACEHOLDER.findall(part)} for part in parts]
    if any(number not in range(1, at + 1) for at, used in enumerate(needs) for number in used):
        return rejected(thought, "a part needs an answer that does not come before it")
    if set().union(*needs) != set(range(1, len(parts))):
        return rejected(thought, "the answer to a part is never used")
    whole = PLACEHOLDER.sub("", " ".join(parts))
    fault = next(filter(None, map(_unreadable, parts)), None)
    if fault := fault or _changed(whole, question, question, ()):
        return rejected(thought, fault)
    found = tuple(map(checked, parts))
    return advice(found, thought, " | ".join(map(remark, found)))


def _unreadable(text: str) -> str | None:
    try:
        return None if checked(text).isprintable() else "it holds control characters"
    except UserError:
        return "it is empty or too long"


def _changed(text: str, question: str, source: str, names: Sequence[str]) -> str | None:
    """How the text plainly asks something else, or None."""
    capitalised = [w.text for w in split(question)[1:] if w.is_content and w.text[0].isupper()]
    lost = [name for name in (*names, *capitalised) if not holds(text, name)]
    if lost := lost or sorted(figures(question) - figures(text)):
        return f"it leaves out {remark(lost[0])}"
    if added := strangers(text, source):
        return f"it brings in {remark(added[0])}"
    return "it changes what is denied" if negates(text) != negates(question) else None
