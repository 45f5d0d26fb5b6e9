"""Inflects the verb phrases and nouns of the corpus's wordings."""

from functools import cache
from random import Random

from lemminflect import getInflection


@cache
def _form(word: str, tag: str) -> str:
    forms = getInflection(word, tag)
    return forms[0] if forms else word


def plural(noun: str) -> str:
    head, of, rest = noun.partition(" of ")
    *first, last = head.split()
    irregular = {"person": "people", "staff": "staff"}
    last = irregular.get(last) or (last if last.endswith("s") else _form(last, "NNS"))
    return " ".join([*first, last]) + of + rest


def inflected(phrase: str, tag: str) -> str:
    verb, _, rest = phrase.partition(" ")
    return f"{_form(verb, tag)} {rest}".strip()


def reduced(phrase: str) -> str:
    """As it follows a noun: "made by X", "working in X"."""
    return phrase[3:] if phrase.startswith("be ") else inflected(phrase, "VBG")


def with_auxiliary(phrase: str, many: bool, rng: Random) -> tuple[str, str]:
    """An auxiliary and what follows the subject: ("does", "make"), ("was", "made by")."""
    tense = rng.choices(("present", "past", "perfect"), (10, 6, 1))[0]
    if tense == "perfect":
        return "have" if many else "has", inflected(phrase, "VBN")
    if phrase.startswith("be "):
        return {"present": ("is", "are"), "past": ("was", "were")}[tense][many], phrase[3:]
    return "did" if tense == "past" else "do" if many else "does", phrase


def finite(phrase: str, many: bool, rng: Random) -> str:
    auxiliary, rest = with_auxiliary(phrase, many, rng)
    simple = {"do": "VBP", "does": "VBZ", "did": "VBD"}.get(auxiliary)
    return inflected(phrase, simple) if simple else f"{auxiliary} {rest}"


def negated(phrase: str, many: bool, rng: Random) -> str:
    auxiliary, rest = with_auxiliary(phrase, many, rng)
    if rng.random() < 0.3:
        return f"{'have' if many else 'has'} never {inflected(phrase, 'VBN')}"
    return auxiliary + rng.choice((" not ", "n't ")) + rest
