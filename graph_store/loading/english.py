"""What ordinary English says about the two ends of a relationship, going by its name."""

import re
from functools import cache
from typing import NamedTuple

from clew.graph_store.spelling import spelled_words

PERSON = ("person",)
PLACE = ("place",)
WORK = ("work",)
"""Something that a person made. It is never a person itself."""

Noun = tuple[str, ...]


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PEOPLE = _set(
    """actor actress architect artist aunt author boss brother coach colleague composer cousin
    daughter director editor employee father founder friend grandfather grandmother grandparent
    husband inventor mentor mother nephew niece painter person president pupil sibling singer sister
    spouse student teacher uncle wife writer"""
)
_KIN = _set(
    """aunt brother colleague cousin daughter father friend grandfather grandmother grandparent
    husband married mother nephew niece sibling sister son spouse uncle wife"""
)
_MADE_BY_PEOPLE = _set(
    "authored composed directed drawn edited illustrated narrated painted sculpted sung written"
)
_DONE_BY_PEOPLE = _set("educated employed studied studies teaches worked works")
_SOMEWHERE = _set("based born buried died headquartered lived lives located resides situated")
_PLACES = _set("birthplace hometown location place residence")
_PREPOSITIONS = _set(
    """about after against as at before between by during for from in into of on over through to
    under via with within"""
)
_FILLERS = _set("a an are had has have his her is its the their was were") | _PREPOSITIONS
_IRREGULAR_VERBS = _set(
    """ate beat began born bought built did drew drove found gave got held knew know led left like
    lost made met own paid ran read sang saw sent sold spoke taught took use went won wrote"""
)
_SAYS_NOTHING = _set("child example instance kind member parent part subclass subtype type")
_IRREGULAR_PLURALS = {"children": "child", "people": "person", "wives": "wife"}


class Ends(NamedTuple):
    """The noun for each end; empty where the name does not tell."""

    subject: Noun
    object: Noun


@cache
def ends(type: str) -> Ends:
    parts = spelled_words(re.split(r"[/#:]", type.rstrip("/#:"))[-1])
    possessed = bool(parts) and parts[0] in ("has", "have", "had", *_PREPOSITIONS)
    while parts and parts[0] in _FILLERS:
        parts.pop(0)
    if not parts or not parts[0][0].isalpha() or (len(parts) == 2 and parts[1].isdigit()):
        return Ends((), ())
    core = [word for word in parts if word not in _PREPOSITIONS]
    if singular(core[-1]) in _KIN:
        return Ends(PERSON, PERSON)
    if parts[-1] == "by" and core[-1] in _MADE_BY_PEOPLE:
        return Ends(WORK, PERSON)
    if parts[-1] in ("for", "at", "by") and core[-1] in _DONE_BY_PEOPLE:
        return Ends(PERSON, ())
    if parts[-1] in ("in", "at") and core[-1] in _SOMEWHERE:
        return Ends((), PLACE)
    if parts[-1] == "of" and not _is_verb(core[-1]):
        return Ends(_noun(parts[:-1]), ())
    if parts[-1] in _PREPOSITIONS:
        return Ends((), ())
    if not possessed and _is_verb(parts[0]):
        parts = [word for word in parts[1:] if word not in _FILLERS]
    return Ends((), _noun(parts))


def head(noun: Noun) -> str:
    """`date` of both `date of sale` and `sale date`."""
    return noun[noun.index("of") - 1] if "of" in noun[1:] else noun[-1]


def _noun(parts: list[str]) -> Noun:
    if not parts or parts[-1].endswith("ed"):
        return ()
    noun = (*parts[:-1], singular(parts[-1]))
    if head(noun) in _PEOPLE:
        return PERSON
    if head(noun) in _PLACES:
        return PLACE
    return () if len(noun) == 1 and noun[0] in _SAYS_NOTHING else noun


def _is_verb(word: str) -> bool:
    """A bare word in -s may be a plural or a verb; no label is better than a wrong one."""
    if singular(word) in _PEOPLE:
        return False
    return word in _IRREGULAR_VERBS or word.endswith("ed") or singular(word) != word


def singular(word: str) -> str:
    if word in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[word]
    if len(word) < 4 or word.endswith(("ss", "us", "is", "ics", "series", "species", "alias")):
        return word
    if word.endswith("ies") and not word.endswith(("vies", "kies")):
        return word[:-3] + "y"
    if word.endswith(("sses", "shes", "ches", "xes")):
        return word[:-2]
    return word.removesuffix("s")
