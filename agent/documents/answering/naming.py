"""The names in a question, and how far a passage is about one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from clew.agent.documents.findings import Hit
from clew.agent.english.words import FUNCTION_WORDS, Word, split, stem
from clew.graph_store.folding import fold

Stretch = tuple[int, int]
TITLED, NAMED = 0.9, 0.6

_ASIDE = re.compile(r"\s*\([^()]*\)")
_QUOTED = re.compile(r"\"[^\"]+\"|“[^”]+”|`[^`]+`")
_JOINING = re.compile(
    r"\s*[-&/:\u2013]\s*|['\u2019.]|['\u2019]s |\s+(?:(?:of|the|de|da|del|der|van|von|la|le) )*"
)
_OPENERS = FUNCTION_WORDS | {"besides", "during", "name", "tell", "list", "give", "since", "among"}


def names_in(text: str, titles: Iterable[str]) -> list[Stretch]:
    """Where the text has a title, a quotation or a run of capitals. None overlaps another."""
    words = split(text)
    known = [*_titles(text, words, titles), *(match.span() for match in _QUOTED.finditer(text))]
    found: list[Stretch] = []
    for start, end in sorted([*known, *_capitalised(text, words)]):
        if found and _continues(text, found[-1], start, known):
            start, before = found.pop()
            end = max(end, before)
        aside = _ASIDE.match(text, end)
        closing = text.count("(", start, end) > text.count(")", start, end)
        found.append((start, aside.end() if aside else end + (closing and text[end:][:1] == ")")))
    return found


def recased(text: str, hits: Sequence[Hit]) -> str:
    """A question that was typed without capitals, with those that the passages always have."""
    if text[1:] != text[1:].lower():
        return text
    written = " ".join(f"by {hit.speaker or ''}. {hit.text}" for hit in hits)
    lower = set(re.findall(r"\b[a-z]\w*", written)) | FUNCTION_WORDS
    inside = re.findall(r"(?<=[\w,] )[A-Z]\w+", written)
    forms = {word.lower(): word for word in inside if word.lower() not in lower}
    return re.sub(r"\w+", lambda match: forms.get(match[0], match[0]), text)


def bare(name: str) -> str:
    """Without what a title adds in brackets to tell namesakes apart."""
    return _ASIDE.sub("", name) or name


def aboutness(name: str, hit: Hit) -> float:
    """1 under that very title, `TITLED` under a form of it, `NAMED` if it occurs, else less."""
    if fold(name) in (fold(hit.title), fold(hit.speaker or "")) and fold(name):
        return 1.0
    if len(name) > 2 and fold(hit.speaker or "").startswith(fold(name) or name):
        return TITLED
    wanted, title = stems(bare(name)), stems(bare(hit.title))
    if wanted and wanted == title:
        return TITLED
    if len(wanted & title) > 1 and (wanted < title or title < wanted):
        return TITLED if len(wanted ^ title) < 2 else (TITLED + NAMED) / 2
    if len(wanted) > 1 and "\n" not in hit.text and wanted <= stems(hit.text[: len(name) + 20]):
        return TITLED
    return holds(name, f"{hit.context} {hit.title} {hit.speaker or ''} {hit.text}")


def holds(name: str, text: str) -> float:
    """`NAMED` if the text has every word of the name, and much less if it lacks one."""
    if not (wanted := stems(bare(name))):
        return NAMED if fold(name) in fold(text) else 0.0
    return NAMED * (len(wanted & stems(text)) / len(wanted)) ** 2


def is_title(name: str, hit: Hit) -> bool:
    return bool(fold(name)) and fold(bare(name)) == fold(bare(hit.title))


@lru_cache(maxsize=2_000)
def stems(text: str) -> frozenset[str]:
    """Of its content words."""
    return frozenset(stem(word) for word in fold(text).split() if word not in FUNCTION_WORDS)


def _titles(text: str, words: Sequence[Word], titles: Iterable[str]) -> Iterator[Stretch]:
    spelled = [word for word in words if word.folded]
    folded = [word.folded for word in spelled]
    uncased = text[1:] == text[1:].lower()
    for form in {form for title in titles for form in (title, _ASIDE.sub("", title))}:
        wanted = [word.folded for word in split(form) if word.folded]
        for at in range(len(spelled) if stems(form) else 0):
            if folded[at : at + len(wanted)] == wanted:
                start, end = spelled[at].start, spelled[at + len(wanted) - 1].end
                start = spelled[at + 1].start if spelled[at].text == "the" else start
                if uncased or not text[start].islower():
                    yield start, end + (form[-1] in "!." and text[end:][:1] == form[-1])


def _capitalised(text: str, words: Sequence[Word]) -> Iterator[Stretch]:
    for word in words:
        before = text[: word.start].rstrip()
        opens = not before or (before[-1] in ".?!" and len(before.split()[-1]) > 3)
        if word.text[0].isupper() and word.text != "I" and not (opens and word.folded in _OPENERS):
            initial = len(word.text) < 3 and text[word.end :][:1] == "."
            yield word.start, word.end + initial


def _continues(text: str, last: Stretch, start: int, known: Sequence[Stretch]) -> bool:
    if start <= last[1]:
        return True
    gap = text[last[1] : start]
    whole = any(end == last[1] for _, end in known) or any(at == start for at, _ in known)
    if gap == ", ":  # "Reno, Nevada", but not a list
        return not whole and not re.match(r"[^,]*,? or ", text[start:])
    return bool(_JOINING.fullmatch(gap)) and not (whole and len(gap) > 1)
