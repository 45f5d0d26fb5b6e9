"""Words cut so short that "Canada" meets "Canadian", and "direct" meets "director"."""

import re
from functools import lru_cache

from clew.agent.english.words import FUNCTION_WORDS, stem
from clew.graph_store.folding import fold

_ALIKE = {
    "american": "united states(?: of america)?|u s(?: a)?|usa",
    "british": "united kingdom|uk|england|english|britain|scotland|scottish|wales|welsh",
    "french": "france", "dutch": "netherlands|holland", "spanish": "spain", "polish": "poland",
    "danish": "denmark", "irish": "ireland", "swiss": "switzerland", "greek": "greece",
    "finnish": "finland", "norwegian": "norway", "filipino": "philippines", "swedish": "sweden",
    "portuguese": "portugal", "born": "birth(?:place|day)?", "die": "death|dead|dying",
    "require": "must|mandatory|compulsory|obligatory|necessary|needs?|needed",
    "allow": "permitted|permits?", "film": "movies?", "buy": "bought", "sell": "sold",
    "write": "wrote|written", "begin": "began|begun", "go": "went|gone|goes", "make": "made",
    "take": "took|taken", "get": "got|gotten", "give": "gave|given", "send": "sent",
    "meet": "met", "win": "won", "lose": "lost", "lead": "led", "run": "ran", "fly": "flew|flown",
    "fall": "fell|fallen", "grow": "grew|grown", "keep": "kept", "pay": "paid", "build": "built",
    "teach": "taught", "speak": "spoke|spoken", "see": "saw|seen", "eat": "ate|eaten",
    "come": "came", "hold": "held", "choose": "chose|chosen", "child": "children|kids?",
}  # fmt: skip
"""What no rule about endings brings together."""
_ANY_ALIKE = re.compile(rf"\b(?:{'|'.join(f'(?P<{k}>{v})' for k, v in _ALIKE.items())})\b")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:an|ese|ish|or|er|[aeioy])+$")
_LONGEST_WORD = 40


@lru_cache(maxsize=4_000)
def roots(text: str) -> frozenset[str]:
    """Of its content words."""
    plain = _ANY_ALIKE.sub(lambda match: match.lastgroup or "", fold(text))
    content = (word[:_LONGEST_WORD] for word in plain.split() if word not in FUNCTION_WORDS)
    return frozenset(_ENDING.sub("", stem(_ENDING.sub("", word))) for word in content)


def share(wanted: frozenset[str], text: str) -> float:
    """How much of what is wanted the text holds: all, if nothing is."""
    return len(wanted & roots(text)) / len(wanted) if wanted else 1.0
