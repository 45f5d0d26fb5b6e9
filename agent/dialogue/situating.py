"""What a message does, given the turns before it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from clew.agent.dialogue.gist import Before
from clew.agent.dialogue.message import Message
from clew.agent.dialogue.pointers import pointers_in
from clew.agent.dialogue.quotations import quotations
from clew.agent.dialogue.spans import inside, names_in
from clew.agent.english.foreign import is_foreign
from clew.agent.english.words import stem
from clew.agent.parser.mentions import Question

_SURE = 0.8
_HELP = re.compile(r"\W*(help( me)?|what can you do|who are you)\W*", re.IGNORECASE)
_WHY = re.compile(
    r"\W*(why( is that| so)?|how come|how do you know( that)?|says who|explain)\W*", re.IGNORECASE
)


def in_context(
    message: Message, window: Sequence[Before], question: Question | None, stems: Collection[str]
) -> Message:
    """With no earlier turn, there is nothing to judge or complete. `stems` are the schema's."""
    text, purpose = message.analysis.text, message.purpose
    if purpose == "transcript":
        return message
    whole = replace(message, purpose="ask", core=text)
    names_something = question is not None and any(m.sure for m in question.mentions)
    if _HELP.fullmatch(text) and not names_something:
        return replace(message, purpose="help", states=False)
    if purpose in ("tell", "filler") and is_foreign(text):
        is_sought = question and not window  # It can only be something to look for.
        return replace(whole, states=False) if is_sought else replace(message, purpose="tell")
    if purpose == "tell" and not window and (asked := _as_a_clue(message, question, stems)):
        return replace(whole, core=asked, states=False)
    if not window:
        if purpose in ("fragment", "ask") and not message.states:
            return whole
        if purpose in ("filler", "right", "wrong"):
            return whole if names_something or "?" in text else replace(message, purpose="filler")
        return message
    last = window[0].gist
    if _WHY.fullmatch(text):
        return replace(message, purpose="why")
    if purpose == "filler" and message.repairs and last.kind == "statement":  # "Scratch that."
        return replace(message, purpose="wrong")
    if (
        purpose == "forget"
        and message.core.lower() in ("it", "about it")
        and last.kind != "statement"
    ):
        return replace(message, purpose="filler")  # never mind
    if purpose == "ask" and not message.states and _is_bare(message, question):
        return replace(message, purpose="fragment")
    is_short = purpose in ("fragment", "wrong") and message.core and "?" not in text
    if is_short and last.kind == "statement":  # "No, Lille." "Found it!"
        return replace(message, purpose="tell", states=True)
    return message


def as_heard(
    message: Message, acts: Mapping[str, float], has_facts: bool, is_bare: bool
) -> Message:
    """Corrected by the memory's model, which knows sloppy talk better than the tagger does.
    `is_bare` is for a space with no graph or documents, where keywords are no way to ask."""
    analysis, (act, chance) = message.analysis, next(iter(acts.items()))
    whole = replace(message, core=analysis.text, tokens=(0, len(analysis.tokens)))
    is_asked = message.purpose in ("ask", "fragment")
    if chance < _SURE or not (is_asked or message.purpose in ("tell", "filler")):
        return message
    if message.purpose == "fragment" and message.repairs:
        return message
    if act == "tell" and "?" not in analysis.text and (is_bare or has_facts or message.is_personal):
        return replace(message, purpose="tell", states=True)
    if act in ("recall", "request") and not is_asked and not has_facts:
        asks = act == "recall" or not is_bare
        return replace(whole, purpose="ask", states=act == "request") if asks else message
    if act in ("chat", "help") and is_bare and not has_facts and len(analysis.tokens) < 9:
        return replace(message, purpose="help" if act == "help" else "filler", states=False)
    if act == "forget" and message.is_personal and not quotations(analysis):
        return replace(whole, purpose="forget", states=False)
    return message


def _is_bare(message: Message, question: Question | None) -> bool:
    """Whether a question is no more than a name, or a noun or two."""
    names, tokens = names_in(question), message.analysis.tokens[slice(*message.tokens)]
    rest = [t for t in tokens if t.text.isalnum() and not inside(t.start, t.end, names)]
    if names:
        return not rest
    is_singular = bool(rest) and rest[-1].tag in ("NN", "NNP", "CD")
    return (
        is_singular
        and len(rest) <= 3
        and not any(t.tag[0] in "VWI" or t.tag == "JJS" for t in rest)
    )


def _as_a_clue(message: Message, question: Question | None, stems: Collection[str]) -> str | None:
    """A quiz asks with a "this" that points to nothing: "This potter made Dawn Heron"."""
    names, analysis = names_in(question), message.analysis
    if not names or any(token.lemma in ("i", "my", "we", "our") for token in analysis.tokens):
        return None
    for each in pointers_in(analysis, names):
        first = each.text.split()[0]
        is_a_kind = each.noun in ("person", "people") or stem(each.noun) in stems
        if first.lower() in ("this", "these") and is_a_kind:
            before, after = analysis.text[: each.start], analysis.text[each.start + len(first) :]
            return f"{before}which{after.rstrip('.!')}?"
    return None
