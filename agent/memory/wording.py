"""The tagger's tokens made ready for reading: tags are mended, and idioms become single words."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from clew.agent.english import taxonomy
from clew.agent.english.analysis import Analysis, Token
from clew.agent.memory import meanings, topics
from clew.agent.memory.times import with_times
from clew.agent.memory.words import Word, merged, word_at
from clew.cypher.describe.english import base_form

ADVERBS = {
    **dict.fromkeys(("also", "too", "as well", "additionally", "on the side", "else"), "add"),
    **dict.fromkeys(("now", "currently", "right now", "at the moment", "for now"), "replace"),
    **dict.fromkeys(("these days", "nowadays", "from now on", "at present"), "replace"),
    **dict.fromkeys(("actually", "correction", "sorry", "oops"), "correct"),
    **dict.fromkeys(("before", "previously", "formerly", "earlier", "before that"), "past"),
    **dict.fromkeys(("in the past", "back then", "before this", "before now"), "past"),
    **dict.fromkeys(("anymore", "any more", "any longer", "no longer"), "ended"),
    **dict.fromkeys(("best", "most", "the most", "the best"), "best"),
    **dict.fromkeys(("for fun", "in my free time", "in my spare time"), "fun"),
    **dict.fromkeys(("ever", "so far"), "ever"),
    **dict.fromkeys(("for a living", "for work", "by trade", "by profession", "of course"), ""),
    **dict.fromkeys(("by the way", "at all", "a lot", "btw", "fyi", "lol", "please", "again"), ""),
    **dict.fromkeys(("just", "really", "still", "originally", "very much", "for good"), ""),
    **dict.fromkeys(("all the time", "full time", "part time", "for a while"), ""),
    "instead": "instead",
}
"""What each says of a fact and of those before it."""
_PREPOSITIONS = ("out of", "next to", "close to", "in front of", "on top of", "next door to")
_AMOUNTS = ("a bit of", "a lot of", "lots of", "a couple of", "a little")
_BE = ("am", "is", "are", "was", "were", "'m", "'re")
_INSIDE_TITLES = ("of", "the", "&", "de", "van", "von", "la", "del", "da")
_DETERMINERS = ("a", "an", "the", "my", "our", "their")
_PERSONS = ("i", "we", "he", "she", "they", "it", "you")
_LONGEST = 400
"""In tokens. A longer sentence is pasted text, which belongs in a document."""


def words_of(analysis: Analysis, start: int, end: int, now: datetime) -> list[Word]:
    text, tokens = analysis.text, analysis.tokens[start : min(end, start + _LONGEST)]
    shouted = len(tokens) > 3 and not any(token.text[0].islower() for token in tokens)
    words = [_word(token, analysis, start, shouted) for token in tokens]
    words = _joined(with_times(words, text, now), text)
    for at in range(len(words)):
        words[at] = _mended(words[at], word_at(words, at - 1), word_at(words, at + 1))
    return words


def _word(token: Token, analysis: Analysis, start: int, shouted: bool) -> Word:
    word = Word(token.text, token.start, token.end, token.lemma, token.tag, token.entity)
    opens = token.index == start or analysis.tokens[token.index - 1].text in ".!?:;,-"
    is_capital = token.text[0].isupper() and not opens and not shouted
    if word.low == "i":
        return word if word.is_name and is_capital else replace(word, tag="PRP")
    if is_capital and word.low not in ("not", "never"):
        return replace(word, tag="NNP")
    if word.low in _BE or (word.low in ("'s", "s", "m") and word.is_verb and word.lemma != "have"):
        return replace(word, lemma="be", tag=word.tag if word.is_verb else "VBZ")
    if word.low == "been":
        return replace(word, lemma="be", tag="VBN")
    if word.is_name and word.text in ("from", "in", "at", "for", "with"):
        return replace(word, tag="IN")
    if word.low in ("n't", "nt", "not", "never"):
        return replace(word, lemma="not", tag="RB")
    return word


def _joined(words: list[Word], text: str) -> list[Word]:
    done, at = [], 0
    while at < len(words):
        ahead = words[at : at + 12]
        length, tag = _quoted(ahead) or _idiom(ahead) or _hyphenated(ahead) or _title(ahead)
        own = ahead[1 : length - 1] if ahead[0].text in '"\u201c' and length > 2 else ahead[:length]
        done.append(merged(own, text, tag) if length > 1 else replace(ahead[0], tag=tag))
        at += length
    return done


def _quoted(words: Sequence[Word]) -> tuple[int, str] | None:
    """How many words from the first are one, and its tag."""
    ends = [at for at, word in enumerate(words) if at > 1 and word.text in '"\u201d']
    return (ends[0] + 1, "NNP") if ends and words[0].text in '"\u201c' else None


def _idiom(words: Sequence[Word]) -> tuple[int, str] | None:
    for length in range(min(4, len(words)) * (not words[0].is_name), 0, -1):
        said, after = " ".join(word.low for word in words[:length]), word_at(words, length)
        if said in _PREPOSITIONS or (said in _AMOUNTS and after.is_name):
            return length, "IN" if said in _PREPOSITIONS else "DT"
        governs = after.is_nominal or after.tag in ("PRP$", "DT", "VBG")
        if said in ADVERBS and not (governs and (ADVERBS[said] == "best" or "before" in said)):
            return length, "RB"
    return None


def _hyphenated(words: Sequence[Word]) -> tuple[int, str] | None:
    length = 1
    while word_at(words, length).text == "-":
        if words[length - 1].end + 1 != word_at(words, length + 1).start:
            break
        length += 2
    tag = "NNP" if words[0].is_name else "JJ" if words[length - 1].low.endswith("ed") else "NN"
    return (length, tag) if length > 1 else None


def _title(words: Sequence[Word]) -> tuple[int, str]:
    """ "Bank of Ireland" is one name; "CEO of Orbis" is not."""
    first, length = words[0], 1
    if first.is_name and not (meanings.is_person(first.low) or topics.of_noun([first.low])[0]):
        for at, word in enumerate(words[1:], 1):
            if word.is_name:
                length = at + 1
            elif word.low not in _INSIDE_TITLES or (word.low == "the" and length == at):
                break
    return length, "NNP" if length > 1 else first.tag


def _mended(word: Word, before: Word, after: Word) -> Word:
    """Tags that a neighbour rules out."""
    is_word = word.text[0].isalnum() and word.tag not in ("TIME", "DT", "CC", "PRP", "PRP$")
    if word.tag in ("FW", "XX", "ADD", "SYM", "LS", "$", "AFX") or word.text == "%":
        return replace(word, tag="NN")
    if word.tag == "POS" and after.low in ("called", "named", "got", "been", "a", "an", "not"):
        return replace(word, tag="VBZ", lemma="have" if after.low in ("got", "been") else "be")
    if not is_word or word.lemma in ("be", "not") or word.low in ADVERBS:
        return word
    if word.low == "home" and word.tag == "RB" and before.lemma == "be":
        return replace(word, tag="NN")
    if (
        word.text.islower()
        and word.low.endswith("ed")
        and word.is_name
        and topics.is_verb(word.low)
    ):
        return replace(word, tag="VBN")
    if word.text.islower() and word.tag in ("NNP", "NNS") and word.low.endswith("s"):
        lemma = base_form(word.low)
        if topics.is_verb(lemma) and meanings.is_person(before.low) and not after.is_verb:
            return replace(word, tag="VBZ", lemma=lemma) if word.is_name else word
    is_governed = before.low in _DETERMINERS and not before.is_name
    if (is_governed or before.tag == "POS") and not word.is_nominal and not word.is_preposition:
        return replace(word, tag="NN" if word.is_verb and not after.is_nominal else "JJ")
    if before.low in ("i", "we") and word.tag in ("NN", "IN", "JJ") and not before.is_name:
        is_verb = topics.is_verb(word.low) or (word.tag == "NN" and taxonomy.is_verb(word.low))
        return replace(word, tag="VBP", lemma=word.low) if is_verb else word
    is_opener = not before.text and word.text[0].isupper() and word.tag in ("RB", "UH", "JJ", "VB")
    if (
        is_opener
        and after.tag == "VBZ"
        and not word.low.endswith("ly")
        and word.low not in _PERSONS
    ):
        return word if word.low in ("here", "there", "so", "now") else replace(word, tag="NNP")
    return word


def with_a_verb(words: list[Word]) -> list[Word]:
    """A statement has one: in "Ama studies law" it is the plural that can be a verb."""
    if not any(word.is_verb for word in words):
        for at, word in enumerate(words[1:-1], 1):
            if word.tag == "NNS" and taxonomy.is_verb(lemma := base_form(word.low)):
                first = (
                    replace(words[0], tag="NNP") if words[0].tag == "JJ" and at == 1 else words[0]
                )
                return [
                    first,
                    *words[1:at],
                    replace(word, tag="VBZ", lemma=lemma),
                    *words[at + 1 :],
                ]
    return words
