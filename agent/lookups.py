"""Linking a question to an attached graph, which may have changed since it was indexed."""

from collections.abc import Iterable, Iterator, Sequence

from clew.agent.english.words import Word, split, stem
from clew.agent.parser.linking import LONGEST_NAME, link
from clew.agent.parser.mentions import Question
from clew.graph_store.live.keeper import Keeper
from clew.graph_store.live.looking import Said, gone_names
from clew.graph_store.space import Space

_EXACT = 0.9


def link_live(text: str, space: Space, schema_stems: frozenset[str], keeper: Keeper) -> Question:
    said = said_in([text], schema_stems)
    keeper.check(said)
    question = link(text, space, schema_stems)
    gone = {each.folded: each for each in gone_names(space, said.phrases)}
    for phrase, span in _runs(question.words) if gone else ():
        question = question.without(span, str(gone[phrase])) if phrase in gone else question
    return question


def said_in(texts: Iterable[str], schema_stems: frozenset[str]) -> Said:
    split_up = [split(text) for text in texts]
    marked = (x for words in split_up for x in words if x.is_content or _stands_out(x))
    telling = [*dict.fromkeys(part for each in marked for part in each.folded.split())]
    odd = [each for each in telling if stem(each) not in schema_stems]
    return Said({phrase for words in split_up for phrase, _ in _runs(words)}, telling, odd)


def has_loose_names(question: Question, schema_stems: frozenset[str]) -> bool:
    """Whether it seems to name something that the index has only in part, or not at all."""
    exact = {i for m in question.mentions if m.quality >= _EXACT for i in range(m.start, m.end)}
    loose = {i for m in question.mentions if m.sure for i in range(m.start, m.end)}
    loose |= {
        index
        for index, word in enumerate(question.words)
        if _stands_out(word) and word.is_content and stem(word.folded) not in schema_stems
    }
    return bool(loose - exact)


def _stands_out(word: Word) -> bool:
    return word.start > 0 and word.text[0].isupper()


def _runs(words: Sequence[Word]) -> Iterator[tuple[str, range]]:
    spelt = [at for at, word in enumerate(words) if word.folded]
    for first, start in enumerate(spelt):
        phrase = ""
        for last in spelt[first : first + LONGEST_NAME]:
            phrase = f"{phrase} {words[last].folded}".lstrip()
            yield phrase, range(start, last + 1)
