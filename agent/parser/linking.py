"""Finds what a question names: the graph's nodes and values, numbers, dates and quotations."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from itertools import groupby

from clew.agent.english.words import FUNCTION_WORDS, name_words, split, stem
from clew.agent.parser.lexicon import lexicon
from clew.agent.parser.literals import find_literals
from clew.agent.parser.mentions import Question, Spelling
from clew.agent.parser.sightings import Sighting, Stretch, mentions_of
from clew.agent.parser.spelling import alignments
from clew.graph_store.names import NameHit
from clew.graph_store.space import Space

LONGEST_NAME = 16
"""In words. A longer name is still found by its parts."""
_SHORT_NAME = 3
MAX_STRETCHES = 10
_LEAST_QUALITY = 0.66
_SLACK = 0.13
"""A stretch keeps the candidates whose quality is within this of its best."""
_TITLES = frozenset(
    map(stem, ("dr", "mr", "mrs", "ms", "miss", "prof", "professor", "doctor", "sir", "captain"))
)
_NATIONALITY = ("an", "ish", "ese", "ch", "ss", "ek", "ic", "i")


def link(
    text: str, space: Space, schema_stems: frozenset[str], today: date | None = None
) -> Question:
    """`schema_stems` are the schema's own words, which are seldom meant as names."""
    return _Linker(text, space, schema_stems).question(today or date.today())


class _Linker:
    def __init__(self, text: str, space: Space, schema_stems: frozenset[str]) -> None:
        self._space, self._schema_stems = space, schema_stems
        self._bare = Question(text, split(text), ())
        self._words = words = self._bare.words
        self._spelt = [index for index, word in enumerate(words) if word.folded]
        self._capitals = {
            index
            for index, word in enumerate(words)
            if index and word.text[0].isupper() and word.text != "I"
            if words[index - 1].text not in ".?!" or word.is_content
        }
        if all(words[index].text[0].isupper() for index in self._spelt) and len(self._spelt) > 3:
            self._capitals = set()

    def question(self, today: date) -> Question:
        candidates = list(self._exact())
        covered = {i for c in candidates if self._is_sure(c) for i in range(c.start, c.end)}
        named = {i for c in candidates if c.quality > 0.9 for i in range(c.start, c.end)}
        odd = [i for i in self._spelt if self._is_name_like(i)]
        if not covered or set(odd) - named or set(odd) & (self._capitals - covered):
            candidates += self._similar()
        mentions = mentions_of(self._bare, self._stretches(candidates), self._space)
        sure = [mention for mention in mentions if mention.sure]
        for literal in find_literals(self._bare.text, self._words, today):
            length = literal.end - literal.start
            if not any(literal.overlaps(m) and length < m.end - m.start for m in sure):
                mentions.append(literal)
        return replace(self._bare, mentions=tuple(sorted(mentions, key=lambda m: (m.start, m.end))))

    def _is_schema_word(self, index: int) -> bool:
        return stem(self._words[index].folded) in self._schema_stems

    def _is_name_like(self, index: int) -> bool:
        word = self._words[index]
        if not word.is_content or self._is_schema_word(index) or word.folded.isdigit():
            return False
        if self._capitals and index:
            return index in self._capitals or not lexicon().is_word(word.folded)
        return not lexicon().is_common(word.folded) and not lexicon().is_common(stem(word.folded))

    def _exact(self) -> Iterator[Sighting]:
        phrases: dict[str, list[tuple[int, int, float]]] = {}
        for at, start in enumerate(self._spelt):
            said: list[str] = []
            # Someone who types capitals types them in a long name too; else its parts find it.
            plain = self._capitals and self._words[start].text.islower()
            for last in self._spelt[at : at + LONGEST_NAME // (2 if plain else 1)]:
                said.append(self._words[last].folded)
                for phrase, quality in self._forms(said, last):
                    phrases.setdefault(phrase, []).append((start, last + 1, quality))
        for hit in self._space.names.exact(phrases):
            for start, end, quality in phrases[hit.folded]:
                start, end = self._with_punctuation(start, end, hit.text)
                yield Sighting(start, end, hit, quality * self._fidelity(start, end, hit))

    def _forms(self, said: list[str], last: int) -> Iterator[tuple[str, float]]:
        phrase, word = " ".join(said), said[-1]
        yield phrase, 1.0
        if len(said) > _SHORT_NAME or said[0] in FUNCTION_WORDS or word in FUNCTION_WORDS:
            return
        if len(said) > 1:
            yield "".join(said), 0.93
        if word.isalpha() and len(word) > 3:
            plural = phrase.endswith("s")
            others = (phrase[:-1], phrase[:-2], phrase[:-3] + "y") if plural else (phrase + "s",)
            yield from (
                (other, 0.9) for other in others[: 1 + word.endswith("es") + word.endswith("ies")]
            )
        if len(said) == 1 and word.endswith(_NATIONALITY) and not self._is_schema_word(last):
            yield from ((other, 0.86) for other in lexicon().relatives(word) if other != word)

    def _with_punctuation(self, start: int, end: int, name: str) -> tuple[int, int]:
        """Takes in the marks that the name begins or ends with."""
        words = self._words
        while (
            end < len(words) and not words[end].folded and self._bare.span(start, end + 1) in name
        ):
            end += 1
        while start and not words[start - 1].folded and self._bare.span(start - 1, end) in name:
            start -= 1
        return start, end

    def _fidelity(self, start: int, end: int, hit: NameHit) -> float:
        said, stored = self._bare.span(start, end), hit.text.replace("_", " ")
        if unicodedata.normalize("NFC", said) == stored:
            return 1.0
        if self._capitals and said.islower() and not stored.islower():
            return 0.92
        return 0.97 if said.casefold() == stored.casefold() else 0.95

    def _similar(self) -> Iterator[Sighting]:
        words, spelt = self._words, self._spelt
        wanted = [
            words[i].folded for i in spelt if words[i].is_content and not self._is_schema_word(i)
        ]
        said = [words[index].folded for index in spelt]
        hits = self._space.names.similar(wanted)
        in_names = {word for hit in hits if hit.key for word in hit.folded.split()}
        for hit in hits:
            for found in alignments(said, hit.folded.split()):
                run = spelt[found.start : found.end]
                content = [i for i in run if words[i].is_content and not self._is_schema_word(i)]
                telling = any(map(self._is_name_like, run)) or len(content) > 1
                # "Ada Smith" does not name Ada Jones.
                rivals = [run[0] - 1] * found.short_before + [run[-1] + 1] * found.short_after
                if any(self._is_rival(index, hit) for index in rivals) or not content:
                    continue
                part = f" {' '.join(said[found.start : found.end])} " in f" {hit.folded} "
                if telling or (hit.key and part and found.short_before != found.short_after):
                    quality = found.quality * (1 if telling else 0.88)
                    spelling = self._spelling(run, hit, in_names)
                    yield Sighting(run[0], run[-1] + 1, hit, quality, spelling)

    def _spelling(self, run: list[int], hit: NameHit, in_names: set[str]) -> Spelling:
        """Another form of a plain word is no slip, but "Daniels" is not Daniel."""
        stored = hit.folded.split()
        odd = [
            word
            for index in run
            for word in self._words[index].folded.split()
            if word not in stored
            and (index in self._capitals or stem(word) not in map(stem, stored))
        ]
        if hit.key and any(word in in_names or lexicon().is_listed(word) for word in odd):
            return "another"
        return "slip" if odd else "right"

    def _is_rival(self, index: int, hit: NameHit) -> bool:
        if not 0 <= index < len(self._words):
            return False
        word = self._words[index]
        if index in self._capitals or word.folded.isdigit():
            kinds = {stem(part) for label in hit.labels for part in name_words(label)}
            return word.is_content and stem(word.folded) not in kinds | _TITLES
        return self._is_name_like(index) and not lexicon().is_word(word.folded)

    def _is_sure(self, candidate: Sighting) -> bool:
        """Whether the words cannot also be read as plain English."""
        inside = [i for i in range(candidate.start, candidate.end) if self._words[i].folded]
        if not candidate.hit.key or candidate.quality < 0.8:
            return False
        if candidate.quality == 1 and self._capitals.intersection(inside):
            return len(inside) > 1 or not self._is_schema_word(inside[0])
        content = [i for i in inside if self._words[i].is_content and not self._is_schema_word(i)]
        if len(inside) == 1:
            word = self._words[inside[0]].folded
            return (
                bool(content)
                and word.isalpha()
                and (inside[0] in self._capitals or not lexicon().is_word(word))
            )
        telling = content and sum(self._words[i].is_content for i in inside) > 1
        return any(map(self._is_name_like, inside)) or bool(telling and candidate.quality > 0.94)

    def _stretches(self, candidates: Iterable[Sighting]) -> list[Stretch]:
        """The candidates by stretch, best first, and whether each stretch is surely a name."""
        groups = []
        ordered = sorted(candidates, key=lambda c: (c.start, c.end, -c.quality, -c.hit.degree))
        for _, same in groupby(ordered, key=lambda c: (c.start, c.end)):
            found = [c for c in same if c.quality >= _LEAST_QUALITY]
            if group := _best(c for c in found if c.hit.key) + _best(
                c for c in found if not c.hit.key
            ):
                groups.append(sorted(group, key=lambda c: -c.quality))
        kept: list[Stretch] = []
        for group in sorted(groups, key=lambda group: -self._weight(group[0])):
            first = group[0]
            crossed = [
                (g[0], sure)
                for g, sure in kept
                if g[0].start < first.end and first.start < g[0].end
            ]
            plain = not any(w.is_content for w in self._words[first.start : first.end])
            rivals = [c for c in group if c.quality >= first.quality - 0.05]
            sure = not crossed and any(map(self._is_sure, rivals))
            if any(was_sure or other.quality > first.quality + 0.05 for other, was_sure in crossed):
                continue
            is_marked = self._capitals.intersection(range(first.start, first.end))
            if sure or not plain or is_marked or (not kept and first.end > self._spelt[-1]):
                kept.append((group, sure))
        return kept[:MAX_STRETCHES]

    def _weight(self, candidate: Sighting) -> float:
        inside = range(candidate.start, candidate.end)
        size = sum(
            1.0
            if index in self._capitals or self._is_name_like(index)
            else 0.6
            if self._words[index].is_content
            else 0.3
            for index in inside
            if self._words[index].folded
        )
        return (size + 0.01 * len(inside)) * candidate.quality**2


def _best(candidates: Iterable[Sighting]) -> list[Sighting]:
    """Of candidates in order of quality, those near the first."""
    found = list(candidates)
    least = found[0].quality - (0.05 if found[0].quality > 0.9 else _SLACK) if found else 0
    return [candidate for candidate in found if candidate.quality >= least - 1e-6]
