"""Words for relatives that stand for two steps, such as "maternal uncle"."""

from clew.agent.documents.answering.wording import NAME, Wording, phrase, words
from clew.agent.parser.kinship import STEPS

_SIDES = {"paternal": "father", "maternal": "mother"}
_THROUGH = {word: ways[0] for word, ways in STEPS.items() if len(ways) == 1}


def spelled_out(parts: Wording, text: str) -> Wording:
    """The question with such a word as its two steps, unless the text uses that word too."""
    for at in range(len(parts)):
        for end in (at + 5, at + 1):
            word = "".join(words(parts[at:end]))
            if (steps := _THROUGH.get(word)) and word not in text:
                side = _SIDES.get(parts[at - 1].word)
                start = at - bool(side)
                both = f"{steps[1]}/NN of/IN the/DT {side or steps[0]}/NN"
                if words(parts[end : end + 1]) == ["of"]:
                    return phrase(parts[:start], both, parts[end:])
                if start > 1 and (parts[start - 2].tag, parts[start - 1].tag) == (NAME, "POS"):
                    owner = parts[start - 2 : start - 1]
                    return phrase(parts[: start - 2], f"the/DT {both} of/IN", owner, parts[end:])
    return parts
