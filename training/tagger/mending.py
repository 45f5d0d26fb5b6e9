"""Corrects the teacher where a frame's slots show that it is wrong or inconsistent."""

from itertools import pairwise

TEXT, TAG, HEAD, RELATION = range(4)
Slots = list[tuple[str, int, int]]
_TIMES = ("year", "month", "weekday")
_CLAUSES = ("fact", "everyday", "personal", "plan", "hearsay")


def mended(parse: list[list], slots: Slots, bank: str) -> list[list]:
    words = [list(word) for word in parse]
    for (kind, start, end), (following, at, stop) in pairwise(slots):
        if kind in ("kin", "animal") and following in ("first", "pet") and at == end:
            _appose(words, start, end - 1, stop - 1)
    if bank in ("fact", "everyday"):
        for kind, start, _ in slots:
            if (
                kind in _TIMES
                and start
                and words[start - 1][TEXT] in ("in", "on", "since", "until")
            ):
                _attach_to_verb(words, start - 1)
    if bank in _CLAUSES and _is_misread(words, slots):
        for word in words:
            word[TAG] = word[HEAD] = word[RELATION] = None
    return words


def _appose(words: list[list], start: int, noun: int, name: int) -> None:
    """In "my sister Ana" the noun is the head, whichever the teacher chose."""
    if words[name][HEAD] != noun and words[noun][HEAD] in (name, None):
        words[noun][HEAD : RELATION + 1] = words[name][HEAD : RELATION + 1]
    for at in range(name, noun, -1):
        words[at][HEAD : RELATION + 1] = (noun, "appos") if at == name else (name, "compound")
    for word in (*words[: noun + 1], *words[name + 1 :]):
        if word[HEAD] == name:
            word[HEAD] = noun
    if start and words[start - 1][TEXT].lower() in ("my", "our"):
        words[start - 1][HEAD : RELATION + 1] = noun, "poss"


def _attach_to_verb(words: list[list], preposition: int) -> None:
    """In "I met Ana in May" the time belongs to the verb."""
    head = words[preposition][HEAD]
    if head is None or (head < preposition and (words[head][TAG] or "NN").startswith("NN")):
        verbs = [at for at in range(preposition) if (words[at][TAG] or "").startswith("VB")]
        if verbs:
            words[preposition][HEAD : RELATION + 1] = verbs[-1], "prep"


def _is_misread(words: list[list], slots: Slots) -> bool:
    """Whether a verb was taken for a noun, as in "what does my landlord eat"."""
    if any(kind == "kin" and words[end - 1][RELATION] == "compound" for kind, _, end in slots):
        return True
    roots = [word for word in words if word[RELATION] == "ROOT" and word[TAG]]
    return len(words) > 3 and any(word[TAG].startswith("NN") for word in roots)
