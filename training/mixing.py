"""The stream of examples that the parser is trained on, and those that are held out of it."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import TypeVar

from clew.agent.parser.actions import Token
from clew.agent.parser.focus import MAX_ELEMENTS, Focus, keeping
from clew.agent.parser.schema import Sort
from clew.agent.parser.setting import completed, earlier_tokens, titles_in
from clew.cypher.catalog import Catalog
from training.books import Book
from training.cases import Case, Unusable
from training.drawing import Drawer
from training.examples import Example, example, spelt
from training.gaps import without_a_name, without_a_part
from training.noise import twins
from training.reading import read_corpus

T = TypeVar("T")
SHARES = {"spider": 22, "conversations": 7, "written": 43, "text2cypher": 4, "corpus": 24}
_SIZES = (32, 32, 40, 40, 48, 48, 56, 72)
"""How much of a schema is shown. Time goes with its size, and the rest is far from the question."""
_LONG = 20


def is_held_out(source: str, name: str) -> bool:
    """Ten of Spider's training databases, and six written graphs."""
    if source == "written":
        return name.endswith("10") and name < "g"
    return source != "text2cypher" and zlib.crc32(name.encode()) % 14 == 0


class Mixer:
    def __init__(self, books: list[Book], seed: int, chains: bool = False) -> None:
        """With `chains`, most examples are the corpus's, and most of those are long chains."""
        written, remixed = (0.25, 0.65) if chains else (0.45, 0.3)
        self._rng, self._drawer = Random(seed), Drawer(read_corpus(), written, seed, remixed)
        self._books = [
            book for book in books if not is_held_out(book.source, book.name) and book.cases
        ]
        self._foci: dict[str, Focus] = {}
        sources = {"corpus", *(book.source for book in self._books)}
        self._shares = {source: share for source, share in SHARES.items() if source in sources}
        self._shares["corpus"] *= 4 if chains else 1
        self._streams = {source: self._shuffled(source) for source in self._shares}

    def draw(self) -> Example:
        return self.draw_as(lambda catalog, case: example(catalog, case, self._rng))

    def draw_as(self, make: Callable[[Catalog, Case], T]) -> T:
        [source] = self._rng.choices([*self._shares], [*self._shares.values()])
        while True:
            with suppress(Unusable):
                if source == "corpus":
                    return make(*self._drawer.draw())
                return make(*self._varied(*next(self._streams[source])))

    def _shuffled(self, source: str) -> Iterator[tuple[Book, Case]]:
        """Each case once before any comes again. A large book gives a part of its own each time."""
        while True:
            pairs = [
                (book, case)
                for book in self._books
                if book.source == source
                for case in self._rng.sample(book.cases, min(len(book.cases), 500))
                if source != "text2cypher"
                or len(case.question.words) <= _LONG
                or self._rng.random() < 0.2
            ]
            yield from self._rng.sample(pairs, len(pairs))

    def _varied(self, book: Book, case: Case) -> tuple[Catalog, Case]:
        rng = self._rng
        if book.name not in self._foci:
            self._foci[book.name] = Focus(book.catalog)
        focus = self._foci[book.name]
        mentions = (*case.question.mentions, *twins(case.question.mentions, book.catalog, rng))
        case = replace(case, question=replace(case.question, mentions=mentions))
        is_alone, schema = not case.earlier, focus.whole.schema
        if is_alone and rng.random() < 0.2:
            case = replace(case, earlier=rng.choice(book.cases).plan)
        earlier = earlier_tokens(case.earlier, schema)
        tokens = spelt(case, completed(case.question, schema, earlier), schema)
        needed = titles_in([*tokens, *earlier])
        strays = {each.title for each in rng.choices(schema.elements, k=3)}
        catalog = focus.shown(case.question, needed | strays, rng.choice(_SIZES))
        if rng.random() < 0.3:
            catalog = self._without_keys(focus, catalog, needed)
        if case.plan and is_alone and rng.random() < 0.2:
            with suppress(Unusable):
                return self._with_a_gap(catalog, case, tokens)
        return catalog, case

    def _with_a_gap(
        self, catalog: Catalog, case: Case, tokens: list[Token]
    ) -> tuple[Catalog, Case]:
        if self._rng.random() < 0.3:
            return catalog, without_a_name(case, tokens, self._rng)
        return without_a_part(catalog, replace(case, earlier=None), tokens, self._rng)

    def _without_keys(self, focus: Focus, catalog: Catalog, needed: set[str]) -> Catalog:
        """A graph seldom keeps the foreign keys that its relationships were made from."""
        elements = focus.whole.schema.elements
        return keeping(catalog, {x.title for x in elements if x.sort != Sort.CODE} | needed)


def held_out(books: list[Book], most: int) -> dict[str, list[Example]]:
    """For each source, examples as Clew would see them."""
    found: dict[str, list[Example]] = {}
    for book in (each for each in books if is_held_out(each.source, each.name)):
        focus = Focus(book.catalog)
        for case in book.cases:
            with suppress(Unusable):
                needed = titles_in(earlier_tokens(case.earlier, focus.whole.schema))
                shown = focus.shown(case.question, needed, MAX_ELEMENTS)
                found.setdefault(book.source, []).append(example(shown, case))
    return {source: Random(0).sample(own, min(most, len(own))) for source, own in found.items()}
