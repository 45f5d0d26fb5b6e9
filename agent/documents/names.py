"""The names in prose, from their capitals and from how the rest of the document writes them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from clew.agent.english.dates import MONTHS
from clew.agent.english.words import FUNCTION_WORDS
from clew.graph_store.folding import fold

_TOKEN = re.compile(
    r"[^\W_](?:[^\W_]|[\u0300-\u036f]|[-'\u2019](?=[^\W_])(?!s\b))*|['\u2019]s\b|\S|\n"
)
_QUOTED = re.compile(
    r"""(?:["\u201c]|``) ?([^\W\d_a-z][^"\u201d`\n]{1,60}?)[,.]? ?(?:["\u201d]|'')"""
)
_UNCASED = re.compile(
    "[\u30a1-\u30fa\u30fc]{3,}|(?<=[\u300a\u300c\u300e])[^\u300b\u300d\u300f]{2,20}"
)
"""Japanese katakana, and what stands in Chinese or Japanese title marks."""
_JOINERS = frozenset(
    """of the and for in on at to a an with from & 's \u2019s de del della der den di da du dos la
    le van von y al el bin ibn upon""".split()  # noqa: SIM905
)
_ABBREVIATIONS = frozenset(("Dr", "Jr", "Mr", "Mrs", "Ms", "Mt", "Prof", "Sr", "St"))
_OPENERS = frozenset(
    """although however during since while because though despite until unless within without
    among against along through throughout upon once later today yesterday tomorrow now here
    thus therefore moreover meanwhile instead every several one two three four five born
    yes yeah yep hey hi hello oh ok okay wow well thanks thank just let see note sure""".split()  # noqa: SIM905
)
_CALENDAR = frozenset(month.lower() for month in MONTHS) | {
    f"{day}day" for day in ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun")
}
_BREAKS = frozenset(".!?:\n#*>|-\u2022")
_MOST_PIECES = 4
_LONGEST = 120
PART = 0.5
"""The weight of a piece of a longer name."""


@dataclass(frozen=True)
class Name:
    text: str
    start: int
    weight: float


def entity_key(name: str) -> str:
    """Folded and without a leading article; empty for what cannot name anything."""
    words = fold(name).split()
    if len(words) > 1 and words[0] in ("the", "a", "an"):
        del words[0]
    key = " ".join(words)
    trivial = len(key) < 2 or key in FUNCTION_WORDS or key in _CALENDAR
    return "" if trivial or len(key) > _LONGEST else key


class Usage:
    """Which words a document writes in lower case, and which with a capital inside a sentence."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._lower: set[str] = set()
        self._inside: set[str] = set()
        for text in texts:
            self._lower.update(re.findall(r"\b[a-z]+\b", text))
            self._inside.update(re.findall(r"(?<=[a-z,] )[A-Z]\w+", text))

    def names(self, word: str) -> bool:
        """Whether a word that opens a sentence has its capital for another reason too."""
        lower = word.lower()
        if lower in FUNCTION_WORDS or lower in _OPENERS or re.search("['\u2019][a-z]", word):
            return False
        if word in self._inside:
            return True
        return lower not in self._lower and not lower.endswith(("ly", "ing", "ed"))


def names_in(text: str, usage: Usage) -> Iterator[Name]:
    """Each run of capitalised words, with the names that it may hold, in order."""
    for run, opens in _runs(text):
        pieces = _pieces(run)
        if opens and not usage.names(run[0][0]):
            first = run[0][0].lower()
            if len(run) > 1 and pieces and first not in _JOINERS and first not in _OPENERS:
                yield _name(text, run, 1.0 if len(pieces[0]) > 1 else PART)
            pieces = _pieces(run[1:])
        for start, piece in enumerate(pieces):
            for stop in range(min(len(pieces), start + _MOST_PIECES), start, -1):
                whole = stop - start in (1, len(pieces))
                yield _name(text, [piece[0], pieces[stop - 1][-1]], 1.0 if whole else PART)
            yield from _shortened(piece)
    for match in _QUOTED.finditer(text):
        yield Name(match[1], match.start(1), 1.0)
    for match in _UNCASED.finditer(text):
        yield Name(match[0], match.start(), 1.0)


def _runs(text: str) -> Iterator[tuple[list[re.Match[str]], bool]]:
    """Capitalised words with what joins them, and whether the first opens a sentence."""
    run: list[re.Match[str]] = []
    opens, broken = False, True
    for token in _TOKEN.finditer(text):
        word, last = token[0], run[-1][0] if run else ""
        if word == "." and (last in _ABBREVIATIONS or (len(last) == 1 and last.isupper())):
            continue
        if _capitalised(word):
            opens = opens if run else broken
            run.append(token)
        elif run and (word in _JOINERS or word.isdigit()):
            run.append(token)
        elif run:
            yield run, opens
            run = []
        broken = word in _BREAKS or (broken and not word[0].isalnum())
    if run:
        yield run, opens


def _capitalised(word: str) -> bool:
    particle, _, rest = word.partition("-")
    return word[0].isupper() or (particle in _JOINERS and rest[:1].isupper())


def _pieces(run: list[re.Match[str]]) -> list[list[re.Match[str]]]:
    """The stretches between joining words. A number belongs to the name that it follows."""
    pieces: list[list[re.Match[str]]] = [[]]
    for token in run:
        if _capitalised(token[0]) or (pieces[-1] and token[0].isdigit()):
            pieces[-1].append(token)
        elif pieces[-1]:
            pieces.append([])
    return [piece for piece in pieces if piece and piece[0][0] not in MONTHS]


def _shortened(piece: list[re.Match[str]]) -> Iterator[Name]:
    """One name is in "President Ada Byron", "Ada K. Byron" and "Ada Byron Park"."""
    words = [token[0] for token in piece]
    if 2 < len(words) < 7:
        for some in (words[1:], words[-2:], words[:-1], [words[0], words[-1]]):
            if not {some[0].lower(), some[-1].lower()} & _JOINERS:
                yield Name(" ".join(some), piece[0].start(), PART)


def _name(text: str, tokens: list[re.Match[str]], weight: float) -> Name:
    last = next(token for token in reversed(tokens) if token[0] not in _JOINERS)
    return Name(text[tokens[0].start() : last.end()], tokens[0].start(), weight)
