"""A word's dictionary form, given its part of speech."""

import gzip
import re
from functools import cache
from pathlib import Path

TABLE = Path(__file__).parent / "model" / "lemmas.tsv.gz"
_PLURAL = (r"(?<=\w[^aeiou])ies$", "y"), (r"(?:(?<=ss|sh|ch)|(?<=x))es$|(?<=\w[^s])s$", "")
_PAST = (r"(?<=\w[^aeiou])ied$", "y"), (r"(?<=\w\w)ed$", "")
_ENDINGS = {
    "NNS": _PLURAL,
    "VBZ": _PLURAL,
    "VBD": _PAST,
    "VBN": _PAST,
    "VBG": ((r"(?<=\w\w)ing$", ""),),
    "JJR": ((r"ier$", "y"), (r"(?<=\w\w)er$", "")),
    "JJS": ((r"iest$", "y"), (r"(?<=\w\w)est$", "")),
}
_SHORT = {
    "VB": {
        **dict.fromkeys(("m", "s", "re", "r", "am", "is", "are", "ai", "was", "were"), "be"),
        **{"ve": "have", "d": "have", "gon": "go", "wan": "want", "luv": "love"},
    },
    "MD": {"ll": "will", "wo": "will", "d": "would", "ca": "can"},
    "RB": {"nt": "not"},
    "TO": {"na": "to", "ta": "to"},
    "PR": {"u": "you", "ur": "your", "s": "us", "em": "them"},
    "WP": {"wat": "what", "wht": "what"},
}
"""Contracted and clipped words, by the start of their tag."""


def regular(word: str, tag: str) -> str:
    """What the commonest rule gives. The table holds the words for which that is wrong."""
    for ending, replacement in _ENDINGS.get(tag, ()):
        if (found := re.sub(ending, replacement, word)) != word:
            return found
    return word


@cache
def _table() -> dict[str, str]:
    lines = gzip.decompress(TABLE.read_bytes()).decode().splitlines()
    return {key: found for key, _, found in (line.rpartition("\t") for line in lines)}


def lemma(word: str, tag: str) -> str:
    word = word.lower()
    short = _SHORT.get(tag[:2], {}).get(word.replace("'", ""))
    return short or _table().get(f"{word}\t{tag}") or regular(word, tag)
