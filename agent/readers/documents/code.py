"""Source files, cut where a definition begins."""

import re
from collections.abc import Iterator, Sequence

from clew.agent.readers.documents.definitions import Definition, definitions
from clew.agent.readers.documents.passages import MAX_WORDS, Block, cut, word_count
from clew.graph_store.sources import Part

_PREAMBLE = re.compile(r"\s*(#(?!include|define)|//|/\*|\*|--|@|\[[A-Z]|template\b)")


def code_parts(lines: Sequence[str], suffix: str) -> list[Part]:
    found = definitions(lines, suffix)
    defined: dict[int, list[str]] = {}
    for definition in found:
        defined.setdefault(definition.line, []).append(definition.name)
    parts = []
    for first, last, title in _sections(lines, found, 1, len(lines), "", 0):
        while first <= last and not lines[first - 1].strip():
            first += 1
        while first <= last and not lines[last - 1].strip():
            last -= 1
        if first > last:
            continue
        for piece in cut(Block("\n".join(lines[first - 1 : last]), "lines", lines=(first, last))):
            start, end = piece.lines or (first, last)
            names = (name for line in range(start, end + 1) for name in defined.get(line, ()))
            defines = tuple(name for name in dict.fromkeys(names) if name in piece.text)
            text = piece.text.strip("\n").rstrip()
            parts.append(Part(text, title=title, lines=(start, end), defines=defines))
    return parts


def _sections(
    lines: Sequence[str], found: Sequence[Definition], first: int, last: int, title: str, depth: int
) -> Iterator[tuple[int, int, str]]:
    """Each outermost definition with its comments, and what lies between. A long class divides."""
    blocks = [each for each in found if each.last > each.line or not each.is_value]
    index = 0
    while index < len(blocks):
        outer = blocks[index]
        after = index + 1
        while after < len(blocks) and blocks[after].line <= outer.last:
            after += 1
        inner, index = blocks[index + 1 : after], after
        if outer.is_value:
            continue
        start, end = outer.first, min(outer.last, last)
        while start > first and _PREAMBLE.match(lines[start - 2]):
            start -= 1
        yield from _between(lines, first, start - 1, title)
        name = f"{title}.{outer.name}" if title else outer.name
        if inner and depth < 3 and word_count("\n".join(lines[start - 1 : end])) > MAX_WORDS / 2:
            yield from _sections(lines, inner, start, end, name, depth + 1)
        else:
            yield start, end, name
        first = end + 1
    yield from _between(lines, first, last, title)


def _between(
    lines: Sequence[str], first: int, last: int, title: str
) -> Iterator[tuple[int, int, str]]:
    """Closing brackets alone are no passage."""
    if any(re.search(r"\w", line) and line.strip() != "end" for line in lines[first - 1 : last]):
        yield first, last, title
