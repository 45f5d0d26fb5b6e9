"""Choosing the pieces of a reply, and setting them out with their citations."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from pathlib import PurePath

from clew.agent.documents.answering.excerpts import Piece
from clew.agent.documents.findings import Hit

ROOM = 860
"""The characters of a reply."""
_WORTH = 0.06
"""A piece with less than this share of the best one's chance is left out. Once a short answer is
found, one from another passage needs four times as much."""


def chosen(pieces: Sequence[Piece], room: int, first: Sequence[Piece] = ()) -> list[Piece]:
    """`first`, then the likeliest for their length. The best brings the whole of its list."""
    ranked = sorted(pieces, key=lambda each: -each.chance / (len(each.text) + 60) ** 0.7)
    best = max(pieces, key=lambda each: each.chance)
    taken = [*first]
    for wanted in [
        [best],
        *([each] for each in _list_of(best, pieces)),
        *(
            [each]
            for each in ranked
            if each.chance
            > _WORTH * best.chance * (1 if not first or each.hit is first[0].hit else 4)
        ),
    ]:
        lead = [p for p in _lead_of(wanted[0], pieces) if len(p.text) < 130]
        for more in (lead + wanted, wanted):
            grown = [*dict.fromkeys([*taken, *more])]
            if not taken or len(set_out(grown)) <= room:
                taken = grown
                break
    return taken


def _lead_of(piece: Piece, pieces: Sequence[Piece]) -> list[Piece]:
    """The sentence that brings in a piece of code or a list."""
    before = (p for p in pieces if p.hit is piece.hit and p.place < piece.place)
    return [p for p in before if p.kind == "sentence"][-1:] if piece.kind != "sentence" else []


def _list_of(piece: Piece, pieces: Sequence[Piece]) -> list[Piece]:
    """The items, or the first of the code, that it brings in or stands among."""
    [lead] = _lead_of(piece, pieces) or [piece]
    own = [p for p in pieces if p.hit is piece.hit and _lead_of(p, pieces) == [lead]]
    return [p for at, p in enumerate(own) if p.kind == "item" or not at]


def items_of(piece: Piece, pieces: Sequence[Piece]) -> list[Piece]:
    """The first sentence of each item in the list that it brings in or stands among."""
    own = reversed(_list_of(piece, pieces))
    return [*{each.block: each for each in own if each.kind == "item"}.values()][::-1]


def set_out(pieces: Sequence[Piece]) -> str:
    """By passage, in the order given; within one, in its own order."""
    keys = list(dict.fromkeys(each.hit.key for each in pieces))
    ordered = sorted(pieces, key=lambda each: (keys.index(each.hit.key), each.place))
    quotes = []
    for _, run in groupby(ordered, key=lambda each: each.hit.key):
        own = [*run]
        blocks = [_block([*parts]) for _, parts in groupby(own, key=lambda each: each.block)]
        quotes.append("\n".join([*blocks, citation(own[0].hit)]))
    return "\n\n".join(quotes)


def _block(pieces: Sequence[Piece]) -> str:
    gap, text = "\n" if pieces[0].kind == "code" else " ", pieces[0].text
    for before, each in pairwise(pieces):
        text += f"{gap}…" * (each.place > before.place + 1) + gap + each.text
    return f"```\n{text}\n```" if pieces[0].kind == "code" else text


def citation(hit: Hit) -> str:
    """Short, since `passages` has the rest."""
    if hit.kind == "chat":
        day = f", {hit.at:%Y-%m-%d}" if hit.at else ""
        return f"({hit.speaker or hit.id}{day})"
    place = f", page {hit.page}" if hit.page else f":{hit.lines[0]}" if hit.lines else ""
    return f"({PurePath(hit.document).name}{place})"
