"""What a question gives an attached graph to be searched for, and what it names that is gone."""

from collections.abc import Iterator, Sequence

from clew.agent.english.words import Word, split, stem
from clew.graph_store.live.looking import Gone, Said

_MOST_WORDS = 16


def said_in(text: str, schema_stems: frozenset[str]) -> Said:
    words = split(text)
    marked = (x for at, x in enumerate(words) if x.is_content or (at and x.text[0].isupper()))
    telling = [*dict.fromkeys(part for each in marked for part in each.folded.split())]
    odd = [each for each in telling if stem(each) not in schema_stems]
    return Said({phrase for phrase, *_ in _runs(words)}, telling, odd)


def spans_of(gone: Sequence[Gone], words: Sequence[Word]) -> list[range]:
    folded = {each.folded for each in gone}
    return [range(start, end) for phrase, start, end in _runs(words) if phrase in folded]


def _runs(words: Sequence[Word]) -> Iterator[tuple[str, int, int]]:
    spelt = [at for at, word in enumerate(words) if word.folded]
    for first, start in enumerate(spelt):
        phrase = ""
        for last in spelt[first : first + _MOST_WORDS]:
            phrase = f"{phrase} {words[last].folded}".lstrip()
            yield phrase, start, last + 1
