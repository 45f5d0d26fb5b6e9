"""The glossary: the user's own phrases, replaced by what they mean before a question is read."""

from collections.abc import Sequence
from dataclasses import dataclass

from clew.agent.english.words import name_words, split, stem
from clew.agent.parser.mentions import Question
from clew.cypher.catalog import Catalog
from clew.cypher.describe.english import plural
from clew.graph_store.folding import fold


@dataclass(frozen=True)
class Reworded:
    text: str
    applied: tuple[tuple[str, str], ...]


def reword(question: Question, terms: Sequence[tuple[str, str]], catalog: Catalog) -> Reworded:
    """Longer phrases go first, and any inflection counts. A name in the graph is left alone unless
    the phrase takes in all of it, spelt the same."""
    words = question.words
    stems = [stem(word.folded or word.text) for word in words]
    names = [(m.start, m.end) for m in question.mentions if m.sure]
    edits: dict[int, tuple[int, str, str]] = {}
    taken: set[int] = set()
    for phrase, meaning in sorted(terms, key=lambda term: -len(term[0])):
        wanted = [stem(word.folded or word.text) for word in split(phrase)]
        for start in range(len(words)):
            end = start + len(wanted)
            if stems[start:end] != wanted or taken.intersection(range(start, end)):
                continue
            said = question.span(start, end)
            crossed = [(a, b) for a, b in names if a < end and start < b]
            if any(a < start or end < b for a, b in crossed):
                continue
            if (start, end) in crossed and fold(said) != fold(phrase):
                continue
            many = said.casefold().endswith("s") and not phrase.casefold().endswith("s")
            edits[start] = end, said, _in_words(meaning, many, catalog)
            taken.update(range(start, end))
    text = question.text
    for start, (end, _, meant) in sorted(edits.items(), reverse=True):
        text = text[: words[start].start] + meant + text[words[end - 1].end :]
    return Reworded(text, tuple((said, meant) for _, said, meant in edits.values()))


def _in_words(meaning: str, many: bool, catalog: Catalog) -> str:
    """A name from the schema is spelt as English; anything else stays as it was written."""
    owners = [*catalog.labels, *catalog.patterns]
    properties = {info.name for owner in owners for info in owner.properties}  # type: ignore[attr-defined]
    labels = {label.name for label in catalog.labels}
    owner, _, last = meaning.rpartition(".")
    name = last if owner in labels and last in properties else meaning
    if name not in labels | properties | {pattern.type for pattern in catalog.patterns}:
        return meaning
    spelt = " ".join(name_words(name))
    return plural(spelt) if many and name in labels else spelt
