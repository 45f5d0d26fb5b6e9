"""Tokens as the tagger's model takes them: word pieces, and the letter case that those lack."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

from tokenizers.models import WordPiece

from clew.graph_store.folding import fold

LONGEST = 80
"""The most pieces that the model reads at once."""
SHAPES = 8
_CONTINUED, _EDGE = 6, 7
_OPEN, _CLOSE, _UNKNOWN = 101, 102, 100
_PIECES_A_WORD = 4
_ENOUGH = 20
"""After this many words a window ends with its sentence: the model learned from short messages."""


@cache
def vocabulary() -> WordPiece:
    pieces = (Path(__file__).parent / "model" / "vocabulary.txt").read_text("utf-8").split("\n")
    ids = {piece: index for index, piece in enumerate(pieces)}
    return WordPiece(ids, unk_token="[UNK]", max_input_chars_per_word=30)


@lru_cache(maxsize=50_000)
def _pieces(word: str) -> tuple[int, ...]:
    parts = fold(word).split() or [word[0] if word.isascii() else "*"]
    found = [each.id for part in parts[:_PIECES_A_WORD] for each in vocabulary().tokenize(part)]
    return tuple(found[:_PIECES_A_WORD]) or (_UNKNOWN,)


def _shape(word: str) -> int:
    if any(map(str.isdigit, word)):
        return 1 if word.isdigit() else 2
    if word[0].isupper():
        return 3 if word.isupper() and len(word) > 1 else 4
    return 5 if "'" in word else 0


def encode(words: Sequence[str]) -> tuple[list[int], list[int], list[int]]:
    """The pieces, the shape of each, and where each word's first piece is."""
    pieces, shapes, firsts = [_OPEN], [_EDGE], []
    for word in words:
        own = _pieces(word)
        firsts.append(len(pieces))
        pieces += own
        shapes += [_shape(word), *[_CONTINUED] * (len(own) - 1)]
    return [*pieces, _CLOSE], [*shapes, _EDGE], firsts


def windows(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Stretches that the model can read: a few sentences, or the clauses of a very long one."""
    start = 0
    while start < len(words):
        end, room = start, LONGEST - 2
        while end < len(words) and (room := room - len(_pieces(words[end]))) >= 0:
            end += 1
        late = (at for at in range(start + _ENOUGH, end) if _ends_sentence(words, at))
        last = (at for at in range(end, start + 1, -1) if words[at - 1] in ".?!;:,")
        end = next(late, end if end == len(words) else next(last, end))
        yield start, end
        start = end


def _ends_sentence(words: Sequence[str], at: int) -> bool:
    return words[at - 1] in ".?!" and words[at][0].isalnum()
