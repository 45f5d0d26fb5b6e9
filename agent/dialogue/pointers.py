"""The words of a question that point back to an earlier turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from clew.agent.dialogue.spans import Span, inside
from clew.agent.english.analysis import Analysis, Token

Sort = Literal["he", "she", "it", "they", "one", "there"]
"""`one` is any single person or thing."""

_PRONOUNS: dict[str, Sort] = {
    **dict.fromkeys(("he", "him", "his"), "he"),
    **dict.fromkeys(("she", "her", "hers"), "she"),
    **dict.fromkeys(("it", "its"), "it"),
    **dict.fromkeys(("they", "them", "their", "theirs", "em"), "they"),
}
_POSITIONS = {
    **{word: at for at, word in enumerate(("first", "second", "third", "fourth", "fifth"))},
    **{word: at for at, word in enumerate(("1st", "2nd", "3rd", "4th", "5th"))},
    **{"former": 0, "latter": -1, "last": -1},
}
_PLURAL = ("those", "these")
_TIMES = ("day", "week", "month", "year", "morning", "evening", "weekend", "time", "moment")
_AT_HAND = (*_TIMES, *(f"{each}s" for each in _TIMES), "graph", "database")
"""After "this", these need no earlier turn."""
_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "pobj", "attr")


@dataclass(frozen=True)
class Pointer:
    start: int
    end: int
    """In characters."""
    text: str
    sort: Sort
    possessive: bool = False
    noun: str = ""
    """What it calls the thing: "that river"."""
    position: int | None = None
    """In a list: "the second one"."""
    doubt: float = 0.0
    """In log space, how unlikely it is to point outside its own sentence."""


def pointers_in(analysis: Analysis, names: Sequence[Span]) -> list[Pointer]:
    """In order, and never overlapping."""
    found: list[Pointer] = []
    for token in analysis.tokens:
        if not inside(token.start, token.end, names) and not (
            found and token.start < found[-1].end
        ):
            found += _at(token, analysis, names)
    return found


def _at(token: Token, analysis: Analysis, names: Sequence[Span]) -> Iterator[Pointer]:
    word, rest = token.text.lower(), analysis.tokens[token.index + 1 :]
    following = [each.text.lower() for each in rest[:3]] + ["", "", ""]

    def pointer(length: int, sort: Sort, **more: object) -> Pointer:
        end = analysis.tokens[token.index + length - 1].end
        return Pointer(token.start, end, analysis.text[token.start : end], sort, **more)  # type: ignore[arg-type]

    is_noun = (
        bool(rest)
        and rest[0].tag in ("NN", "NNS")
        and not inside(rest[0].start, rest[0].end, names)
    )
    if word in _PRONOUNS:
        owns = word in ("his", "its", "their") or (word == "her" and token.tag == "PRP$")
        doubt = 2.5 if _has_own_antecedent(token, analysis, names) else 0.0
        yield pointer(1, _PRONOUNS[word], possessive=owns, doubt=doubt)
    elif word == "the" and following[0] in _POSITIONS:
        position = _POSITIONS[following[0]]
        if following[1] == "one":
            yield pointer(3, "one", position=position)
        elif len(rest) < 2 or not rest[1].tag.startswith(("NN", "JJ", "CD")):
            yield pointer(2, "one", position=position, doubt=float(following[1] == "to") * 3)
        elif not names and following[2] in ("", "?"):
            yield pointer(3, "one", position=position, noun=rest[1].lemma, doubt=1.0)
    elif word in ("that", "this", *_PLURAL) and token.tag == "DT":
        sort: Sort = "they" if word in _PLURAL else "one"
        doubt = 2.5 if _has_own_antecedent(token, analysis, names) else 0.0
        if following[0] in ("one", "ones", "two", "three", "guy", "guys"):
            yield pointer(2, sort)
        elif following[0] in ("who", "that", "which", "with", *_AT_HAND):
            return
        elif is_noun and rest[0].entity not in ("DATE", "TIME"):
            yield pointer(2, sort, noun=rest[0].lemma, doubt=doubt)
        elif word in _PLURAL or token.relation in _ARGUMENTS:
            yield pointer(1, sort if word in _PLURAL else "it", doubt=doubt)
    elif word == "there" and token.tag == "RB" and analysis.tokens[token.head].lemma != "be":
        yield pointer(1, "there", doubt=2.5 * _has_own_antecedent(token, analysis, names))
    elif word == "the" and is_noun and not names and _is_bare(rest[0], analysis):
        sort = "they" if rest[0].tag == "NNS" else "one"
        yield pointer(2, sort, noun=rest[0].lemma, doubt=2.0 if sort == "they" else 0.5)


def _is_bare(noun: Token, analysis: Analysis) -> bool:
    modifiers = [each for each in analysis.children(noun) if each.relation not in ("det", "case")]
    return not modifiers and noun.relation != "compound"


def _has_own_antecedent(token: Token, analysis: Analysis, names: Sequence[Span]) -> bool:
    """A name before it, a noun that it is added to ("boats and their owners"), or a noun whose own
    clause it stands in ("writers who edit their work")."""
    before = analysis.tokens[: token.index]
    is_added = token.tag == "PRP$" and any(each.lemma in ("and", "with") for each in before[-1:])
    if any(end <= token.start for _, end in names) or (
        is_added and any(each.tag[:2] == "NN" for each in before)
    ):
        return True
    above = token
    while above.head != above.index:
        if above.relation in ("relcl", "acl") and above.head < token.index:
            return True
        above = analysis.tokens[above.head]
    subjects = analysis.children(above, "nsubj", "nsubjpass")
    owns = token.tag == "PRP$" and above.lemma != "be"
    return owns and any(each.index < token.index and each.tag[:2] == "NN" for each in subjects)
