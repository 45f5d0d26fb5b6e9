"""Makes a question as untidy as real ones are, and its mentions as unsure as the linker's."""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from clew.agent.english.words import Word
from clew.agent.parser.lexicon import lexicon
from clew.agent.parser.mentions import Holder, Mention
from clew.agent.parser.schema import Schema, Sort
from clew.cypher.catalog import Catalog
from clew.cypher.plan import Node
from training.notation import Slot

SOME_NODE = (Node("decoy", "", element_id="decoy"),)
MARKED = re.compile(r"\[(?:(\d+)\|)?([^\[\]]*)\]|[{}]")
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


def unsure(mention: Mention, words: tuple[Word, ...], rng: Random) -> Mention:
    quality = 1.0 if rng.random() < 0.8 else rng.uniform(0.65, 0.98)
    own = words[mention.start : mention.end]
    plain = all(w.text.islower() and lexicon().is_common(w.folded) for w in own)
    sure = rng.random() < (0.15 if plain or own[0].text.isdigit() else 0.8)
    return replace(mention, quality=quality, sure=sure and mention.kind == "node")


def twins(mentions: Sequence[Mention], catalog: Catalog, rng: Random) -> list[Mention]:
    """A name that several nodes have is both one of them and a value that they all have."""
    found, names = [], {x.name: x.name_properties for x in catalog.labels}
    for mention in mentions:
        own, held = names.get(mention.label or "", ()), mention.holder
        if len(own) == 1 and rng.random() < 0.07:
            value = replace(mention, kind="value", sure=False, label=None, nodes=())
            found.append(replace(value, holder=Holder(mention.label or "", own[0])))
        elif held and names.get(held.owner) == (held.property,):
            node = replace(mention, kind="node", label=held.owner, nodes=SOME_NODE, holder=None)
            found.append(replace(node, sure=rng.random() < 0.8))
    taken = {(m.start, m.end, m.label, m.holder) for m in mentions}
    return [m for m in found if (m.start, m.end, m.label, m.holder) not in taken]


def decoys(
    mentions: list[Mention], words: tuple[Word, ...], schema: Schema, rng: Random
) -> list[Mention]:
    """Namesakes with other labels, and everyday words that happen to be names."""
    texts = [e for e in schema.elements if e.sort in (Sort.TEXT, Sort.CATEGORY)]
    found = []

    def decoy(start, end, quality, sure):
        if texts and rng.random() < 0.35:
            held = rng.choice(texts)
            holder = Holder(schema.elements[held.first].name, held.name)
            return Mention(
                "value", start, end, "", quality, holder=holder, stored=words[start].text
            )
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
