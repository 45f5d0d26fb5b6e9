"""What a request to forget is aimed at."""

from typing import Literal

from clew.agent.dialogue.message import Message
from clew.agent.english.words import FUNCTION_WORDS

Target = Literal["last", "conversation", "everything", "facts"]

_TELLING = frozenset(("say", "tell", "know", "mention", "store", "remember", "learn", "ask"))
_IDLE = frozenset(("just", "last", "thing", "stuff", "earlier", "ever", "whole", "entire", "fact"))
_IDLE |= {
    "please",
    "pls",
    "now",
    "again",
    "actually",
    "far",
    "forget",
    "delete",
    "erase",
    "remove",
    "memory",
}
IDLE = _TELLING | _IDLE | {"everything", "all"}
"""The words of a request to forget that do not say what."""
_TALK = frozenset(("conversation", "chat", "talk", "discuss"))
_ALL = frozenset(("everything", "all"))


def target_of(message: Message) -> Target:
    """`facts` are those that its own words describe."""
    tokens = message.analysis.tokens[slice(*message.tokens)]
    lemmas = {token.lemma for token in tokens if token.text.isalnum()}
    own = {t.lemma for t in tokens if t.text.isalnum() and t.text.lower() not in FUNCTION_WORDS}
    own -= IDLE
    asks = not lemmas.isdisjoint(("where", "who", "when", "how"))
    if own - _TALK or asks:
        return "facts"
    if own:
        return "conversation"
    return "everything" if lemmas & _ALL and lemmas.isdisjoint(("that", "just", "it")) else "last"
