"""Makes a message as untidy as typed ones are. Its labels stay those of the clean one."""

import string
from random import Random

from clew.agent.english.cutting import cut
from training.tagger.phrases import Word

_CLIPPED = {
    "you": "u", "your": "ur", "are": "r", "please": "pls", "because": "cuz", "about": "abt",
    "what": "wat", "with": "w", "and": "&", "thanks": "thx", "favourite": "fave", "love": "luv",
    "though": "tho", "tomorrow": "tmrw", "years": "yrs", "people": "ppl", "really": "rly",
}  # fmt: skip
_JOINED = {"going": ("gon", "na"), "want": ("wan", "na"), "got": ("got", "ta")}


def untidy(words: list[Word], rng: Random) -> list[Word]:
    if rng.random() < 0.3:
        words = _without_apostrophes(words)
    if rng.random() < 0.2:
        words = [word for word in words if word.text != ","]
    if rng.random() < 0.04:
        words = [w for w in words if w.is_name or w.text not in ("a", "an", "the")] or words
    if rng.random() < 0.08:
        _clip(words, rng)
    if rng.random() < 0.18:
        for word in rng.choices(words, k=rng.choice((1, 1, 2))):
            word.text = _typo(word.text, rng)
    case = rng.random()
    for word in words:
        if case < 0.33 or (case < 0.45 and not word.is_name) or (case > 0.96 and word.is_name):
            word.text = word.text.lower()
        elif 0.45 < case < 0.46:
            word.text = word.text.upper()
    return words


def _without_apostrophes(words: list[Word]) -> list[Word]:
    """Where the cutter would not split the result, as in "sisters", it becomes one token."""
    kept = words[:1]
    for word in words[1:]:
        if word.text.lower() in ("'s", "'m", "'re", "'ve", "'ll", "'d", "n't"):
            word.text = word.text.replace("'", "")
            joined = kept[-1].text + word.text
            if len(cut(f"{joined} a")) < 3 and len(cut(f"{joined} like")) < 3:
                kept[-1].text = joined
                continue
        kept.append(word)
    return kept


def _clip(words: list[Word], rng: Random) -> None:
    for word, following in zip(words, [*words[1:], words[-1]], strict=True):
        if word.text in _JOINED and following.tag == "TO":
            word.text, following.text = _JOINED[word.text]
        elif not word.is_name and rng.random() < 0.6:
            word.text = _CLIPPED.get(word.text.lower(), word.text)


def _typo(word: str, rng: Random) -> str:
    if len(word) < 3 or not word.isalpha():
        return word
    at, letter = rng.randrange(1, len(word)), rng.choice(string.ascii_lowercase)
    swapped = word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :]
    if len(word) == 3:
        return rng.choice((word, word[0] + word[2] + word[1]))
    dropped, doubled = word[:at] + word[at + 1 :], word[:at] + word[at - 1 :]
    return rng.choice(
        (swapped, swapped, dropped, dropped, doubled, word[:at] + letter + word[at + 1 :])
    )
