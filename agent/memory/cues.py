"""The keys under which facts are indexed. Stored facts have them, so they must not change."""

import hashlib

from clew.agent.english.terms import terms
from clew.graph_store.folding import fold
from clew.graph_store.told import USER, Thing, Told

YOU = Thing(USER, USER)


def thing(name: str, noun: str = "") -> Thing:
    """C++ is not C#, and an article makes no difference."""
    spelling = fold(name.replace("+", " plus ").replace("#", " sharp ")).removeprefix("the ")
    return Thing(hashlib.sha256((spelling or name).encode()).hexdigest()[:20], name, noun)


def ids_of(fact: Told) -> tuple[str, str]:
    """Of its subject and its value, by their names."""
    subject, value = (USER if n == USER else thing(n).id for n in (fact.subject, fact.object))
    return subject, value


def word_cues(text: str) -> set[str]:
    return {f"word:{term}" for term in terms(text[:400])}


def topic_cue(fact: Told, topic: str = "") -> str:
    """Leads to the facts of the same subject and topic."""
    return f"{ids_of(fact)[0]}:{topic or fact.topic}"


def cues_of(fact: Told) -> tuple[str, ...]:
    cues = {*ids_of(fact), topic_cue(fact), *word_cues(f"{fact.quote} {fact.topic}")}
    return tuple(sorted(cues | ({f"link:{fact.link}"} if fact.link else set())))
