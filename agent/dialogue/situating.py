"""What a message does, given the turns before it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from clew.agent.dialogue.gist import Before
from clew.agent.dialogue.message import Message
from clew.agent.dialogue.pointers import pointers_in
from clew.agent.dialogue.spans import inside, names_in
from clew.agent.english.words import split, stem
from clew.agent.language.lexicon import lexicon
from clew.agent.language.mentions import Question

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
    if purpose in ("tell", "filler") and not window and not _is_english(text):
        return replace(whole, states=False)
    if purpose == "tell" and not window and (asked := _as_a_clue(message, question, stems)):
        return replace(whole, core=asked, states=False)
    if question is None and purpose in ("ask", "fragment") and _reads_as_a_statement(message):
        return replace(message, purpose="tell", states=True)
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
    if last.kind == "statement" and message.core and "?" not in text:
        repairs = message.repairs or purpose == "wrong"
        first = message.analysis.tokens[message.tokens[0]]
        if purpose == "fragment" and first.tag in ("VBD", "VBN"):  # "Found it!"
            return replace(message, purpose="tell", states=True)
        if purpose in ("fragment", "wrong") and (repairs or last.told):
            return replace(message, purpose="tell", states=True, repairs=repairs, amends=True)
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


def _is_english(text: str) -> bool:
    """What has no English word in it can only be something to look for."""
    return any(
        word.folded.isascii() and lexicon().is_word(word.folded)
        for word in split(text)
        if word.folded
    )


def _reads_as_a_statement(message: Message) -> bool:
    """With no graph to take it as keywords, a subject and its verb with no sign of asking tell."""
    analysis = message.analysis
    tokens = analysis.tokens[slice(*message.tokens)]
    if "?" in analysis.text or any(token.tag.startswith("W") for token in analysis.tokens):
        return False
    verbs = [t for t in tokens if t.head == t.index and t.tag in ("VBZ", "VBP", "VBD")]
    subjects = analysis.children(verbs[0], "nsubj") if verbs else []
    is_led = bool(subjects) and analysis.subtree(subjects[0])[0] is tokens[0]
    return is_led and subjects[0].index < verbs[0].index < tokens[-1].index
