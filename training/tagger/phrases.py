"""One parsed sentence or phrase, with other names in it than the teacher saw."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random

from clew.agent.english.cutting import cut
from training.tagger.names import ENTITY, NOUNS, Names

_TAGS = {"nouns": "NNS", "things": "NNS", "thing": "NN", "animal": "NN", "kin": "NN", "job": "NN"}
_ENTITIES = dict.fromkeys(("year", "month", "weekday"), "DATE") | dict.fromkeys(
    (*NOUNS, *_TAGS), ""
)


@dataclass(eq=False, slots=True)
class Word:
    """A label that is None is not known, and teaches nothing."""

    text: str
    tag: str | None
    head: "Word | None"
    relation: str | None
    entity: str | None = ""
    acts: tuple[str, ...] = ()
    """Any of them counts as right."""
    is_name: bool = False


def root_of(words: list[Word]) -> Word | None:
    return next((word for word in reversed(words) if word.head is word), None)


def mark(text: str, head: Word | None, acts: tuple[str, ...] = ()) -> Word:
    tags = {",": ",", "(": "-LRB-", "[": "-LRB-", ")": "-RRB-", "]": "-RRB-", '"': None, "'": None}
    tag = "." if text in ".?!" else ":" if text in ":;--..." else tags.get(text, "NFP")
    return Word(text, tag, head, "punct", acts=acts)


@lru_cache(maxsize=100_000)
def _tokens(text: str) -> list[str]:
    return [text[start:end] for start, end in cut(text)]


def phrase(parse: list, slots: list, names: Names, clauses: float, rng: Random) -> list[Word]:
    words = [Word(text, tag, None, relation, entity) for text, tag, _, relation, entity in parse]
    for word, (_, _, head, *_) in zip(words, parse, strict=True):
        word.head = None if head is None else words[head]
    for kind, start, end in reversed(slots):
        old = words[start:end]
        text = " ".join(word.text for word in old)
        is_swapped = rng.random() < 0.7
        if kind == "name" and (old[-1].entity in ("DATE", "NORP") or not text.istitle()):
            continue
        if kind in ENTITY:
            entity = ENTITY[kind] or old[-1].entity or None
            if is_swapped:
                text, kind = names.name(kind, clauses)
                entity = ENTITY[kind]
            new = _put(words, start, end, text, "NNP", entity)
            for word in new:
                word.is_name = True
            if rng.random() < 0.04:
                left, right = rng.choice(('""', '""', '""', "''", "[]"))
                words[start : start + len(new)] = [mark(left, new[-1]), *new, mark(right, new[-1])]
        elif kind == "code":
            _put(words, start, end, names.code() if is_swapped else text, "CD", "CARDINAL")
        elif kind in NOUNS and is_swapped and old[-1].tag == "NN":
            if (noun := names.noun(kind)).count(" ") < 2 and not noun.endswith("s"):
                _put(words, start, end, noun, "NN", "")
        elif kind in _ENTITIES:
            old[-1].tag = _TAGS.get(kind, old[-1].tag)
            for word in old:
                word.entity = _ENTITIES[kind]
    return words


def _put(
    words: list[Word], start: int, end: int, text: str, tag: str, entity: str | None
) -> list[Word]:
    """Puts a compound, headed by its last word, in the place of these words."""
    old = words[start:end]
    *rest, last = (Word(each, tag, None, "compound", entity) for each in _tokens(text))
    leaving = [word for word in old if word.head and (word.head is word or word.head not in old)]
    last.relation = None
    if any(word.tag and word.tag.startswith("VB") for word in leaving):
        for word in words:  # the teacher took it for a verb, so its whole parse is suspect
            word.head = word.relation = word.tag = None
    elif len(leaving) == 1:
        last.head, last.relation = leaving[0].head, leaving[0].relation
    words[start:end] = [*rest, last]
    for word in words:
        if word in rest or word.head in old:
            word.head = last
    return [*rest, last]
