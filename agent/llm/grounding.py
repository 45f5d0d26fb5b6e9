"""Whether a model's words stay within a source's."""

import re

from clew.agent.english.words import FUNCTION_WORDS, split, stem
from clew.graph_store.folding import fold

_NEGATION = re.compile(
    r"\b(?:not|no|never|neither|nor|none|nobody|nothing|cannot|without|except)\b|n['\u2019]t\b",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_NUMBER_WORDS = frozenset(
    """two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty dozen
    hundred thousand million billion""".split()  # noqa: SIM905
)
_OPENERS = frozenset(
    """according among based besides count find give however list name overall show tell
    together yes""".split()  # noqa: SIM905
)
"""Capitalised at the start of a sentence, these are still no names."""


def located(part: str, source: str) -> re.Match[str] | None:
    """Where the source has these whole words, whatever their case and spacing."""
    if not fold(part):
        return None
    pattern = r"\s+".join(map(re.escape, part.split()))
    pattern = re.sub("['\u2019]", "['\u2019]", pattern)
    return re.search(rf"(?<![a-z0-9]){pattern}(?![a-z0-9])", source, re.IGNORECASE)


def holds(text: str, name: str) -> bool:
    """Whether the text has the name, whatever the accents and punctuation."""
    return f" {fold(name)} " in f" {fold(text)} " if fold(name) else name in text


def negates(text: str) -> bool:
    return bool(_NEGATION.search(text))


def stems(text: str) -> set[str]:
    return {stem(word) for word in fold(text).split() if word not in FUNCTION_WORDS}


def figures(text: str) -> set[str]:
    return {figure.replace(",", "") for figure in _FIGURE.findall(text)}


def strangers(text: str, source: str) -> list[str]:
    """The names and numbers in the text that the source does not have."""
    known = stems(source)
    names = [
        word.text
        for word in split(text)
        if word.is_content
        and word.folded not in _OPENERS
        and (not word.text.islower() or word.folded in _NUMBER_WORDS)
        and not word.text.isdigit()
        and stem(word.folded) not in known
    ]
    return names + sorted(figures(text) - figures(source))


def departure(text: str, source: str, new_words: int) -> str | None:
    """How the text says more than its source, or None. It may use a few plain words of its own."""
    if unknown := strangers(text, source):
        return f"it names {unknown[0]}, which its evidence does not"
    if len(stems(text) - stems(source) - stems(" ".join(_OPENERS))) > new_words:
        return "it says more than its evidence does"
    if negates(text) and not negates(source):
        return "it denies what its evidence does not"
    if any(link not in source for link in re.findall(r"\w+://\S*\w|www\.\S*\w|\]\(|<\w", text)):
        return "it holds a link or markup"
    return (
        None if all(c.isprintable() or c == "\n" for c in text) else "it holds control characters"
    )
