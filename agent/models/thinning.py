"""Shortening a long text for the embedder, whose time grows with every word piece."""

import string
from collections.abc import Sequence

from clew.agent.english.words import FUNCTION_WORDS

SHORT, LONGEST = 64, 128
"""In word pieces. A text is thinned until it is short, and what is still too long is cut."""
_FILLERS: set[tuple[str, ...]] = {(each,) for each in (*FUNCTION_WORDS, *string.punctuation)}


def thinned(pieces: Sequence[str]) -> list[int]:
    """The places of the pieces to keep. Function words, punctuation and repeated words go, the
    last first, since a text's opening says most about it."""
    words: list[list[int]] = []
    for place, piece in enumerate(pieces):
        if words and piece.startswith("##"):
            words[-1].append(place)
        else:
            words.append([place])
    seen, spare = set(_FILLERS), []
    for word in words:
        if (spelt := tuple(pieces[place] for place in word)) in seen:
            spare.append(word)
        seen.add(spelt)
    kept = set(range(len(pieces)))
    while spare and len(kept) > SHORT:
        kept.difference_update(spare.pop())
    return sorted(kept)[:LONGEST]
