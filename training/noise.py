"""Makes a question as untidy as real ones are, and its mentions as unsure as the linker's."""

import re
from random import Random

from clew.agent.english.words import Word
from clew.agent.language.lexicon import lexicon
from clew.agent.language.mentions import Holder, Mention
from clew.agent.language.schema import Schema, Sort
from clew.cypher.plan import Node
from training.notation import Slot

SOME_NODE = (Node("", ""),)
MARKED = re.compile(r"\[(?:(\d+)\|)?([^\[\]]*)\]|[{}«»]")
BEFORE = (
    "Hi, ",
    "Quick question: ",
    "Please tell me ",
    "I was wondering, ",
    "Could you check ",
    "ok so ",
    "Do you know ",
    "I'd like to know ",
    "Hey, can you tell me ",
    "For a report I'm writing, ",
    "Sorry to bother you. ",
    "Remind me, ",
    "Would you mind looking up ",
    "Can you work out ",
    "I have a meeting tomorrow. ",
    "Just curious: ",
    "According to our records, ",
    "One more thing, ",
)
AFTER = (
    " please",
    ", please?",
    " Thanks!",
    " Just the names.",
    " again?",
    " in the database",
    " on record",
    ", if any?",
    " I need it for a presentation.",
    " exactly?",
    " overall",
    " so far",
    " A short answer is fine.",
    " at the moment",
)


def unmark(text: str) -> tuple[str, dict[Slot, tuple[int, int]], list[tuple[str, int, int]]]:
    """The plain text, the characters of each slot, and each marked stretch with its first mark."""
    plain, slots, marks, at = "", {}, [], 0
    for mark in MARKED.finditer(text):
        plain += text[at : mark.start()]
        at = mark.end()
        if mark[2] is None:
            marks.append((mark[0], len(plain)))
        else:
            slots[Slot(int(mark[1] or len(slots)))] = len(plain), len(plain) + len(mark[2])
            plain += mark[2]
    pairs = zip(marks[::2], marks[1::2], strict=False)
    return plain + text[at:], slots, [(*opening, closing[1]) for opening, closing in pairs]


def roughen(text: str, rng: Random) -> str:
    if rng.random() < 0.1:
        text = rng.choice(BEFORE) + text[0].lower() + text[1:]
    if rng.random() < 0.07:
        ending = rng.choice(AFTER)
        text = text.rstrip("?.") + "?" * ending[1].isupper() + ending
    if rng.random() < 0.3:
        text = text.rstrip("?.")
    if rng.random() < 0.08:
        text = re.sub(r"\b(?:the|an?) ", lambda m: rng.choice(("", m[0])), text)
    if rng.random() < 0.04:
        text = re.sub(r"(?<= )[a-z]{6,}", lambda m: _typo(m[0], rng), text, count=1)
    return text.lower() if rng.random() < 0.3 else text


def _typo(word: str, rng: Random) -> str:
    at = rng.randrange(2, len(word) - 1)
    return rng.choice(
        (word[:at] + word[at + 1 :], word[:at] + word[at + 1] + word[at] + word[at + 2 :])
    )


def true_mention(
    role: tuple, words: tuple[Word, ...], start: int, end: int, rng: Random
) -> Mention:
    quality = 1.0 if rng.random() < 0.8 else rng.uniform(0.65, 0.98)
    if role[0] == "value":
        return Mention("value", start, end, "", quality, holders=(Holder(*role[1:], ""),))
    plain = all(w.text.islower() and lexicon().is_common(w.folded) for w in words[start:end])
    sure = rng.random() < (0.15 if plain or words[start].text.isdigit() else 0.7)
    return Mention("node", start, end, "", quality, sure, role[1], SOME_NODE)


def decoys(
    mentions: list[Mention], words: tuple[Word, ...], schema: Schema, rng: Random
) -> list[Mention]:
    """Namesakes with other labels, and everyday words that happen to be names."""
    texts = [e for e in schema.elements if e.sort == Sort.TEXT]
    found = []

    def decoy(start, end, quality, sure):
        if texts and rng.random() < 0.35:
            held = rng.choice(texts)
            holder = Holder(schema.elements[held.first].name, held.name, "")
            return Mention("value", start, end, "", quality, holders=(holder,))
        return Mention(
            "node", start, end, "", quality, sure, rng.choice([*schema.labels]), SOME_NODE
        )

    for mention in mentions:
        if rng.random() < 0.15:
            quality = mention.quality - rng.choice((0, 0.05, 0.05, 0.2))
            found.append(decoy(mention.start, mention.end, quality, mention.sure))
    sure = [m for m in mentions if m.sure]
    content = [index for index, word in enumerate(words) if word.is_content]
    for _ in range(rng.choice((0, 0, 0, 1, 1, 2, 3)) if content else 0):
        at = rng.choice(content)
        start, end = (
            max(0, at - (rng.random() < 0.25)),
            min(len(words), at + 1 + (rng.random() < 0.1)),
        )
        candidate = decoy(start, end, rng.choice((1.0, 0.95, rng.uniform(0.6, 0.9))), False)
        if not any(candidate.overlaps(m) for m in sure):
            found.append(candidate)
    return found
