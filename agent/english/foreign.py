"""Telling other languages from English."""

from clew.agent.english.encoding import vocabulary
from clew.agent.english.words import FUNCTION_WORDS, split


def is_foreign(text: str) -> bool:
    """Whether it is in another script, or its plain words are mostly not English ones."""
    letters = [each for each in text if each.isalpha()]
    if sum(ord(each) > 0x24F for each in letters) > len(letters) / 2:
        return True
    words = [
        word.text.lower()
        for at, word in enumerate(split(text))
        if word.text.isalpha() and (word.text.islower() or not at)
    ]
    own = [word for word in words if word not in FUNCTION_WORDS]
    known = sum(len(word) > 3 and vocabulary().token_to_id(word) is not None for word in own)
    return len(own) > 2 and len(own) > 0.75 * len(words) and known < len(own) / 3
