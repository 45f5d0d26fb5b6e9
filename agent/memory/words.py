"""A word of a message, as the clause reader sees it."""

from collections.abc import Sequence
from dataclasses import dataclass

from clew.agent.memory.frames import Time


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    lemma: str
    tag: str
    """As the tagger's, or `TIME`."""
    entity: str = ""
    time: Time | None = None

    @property
    def low(self) -> str:
        return self.text.lower().replace("\u2019", "'")

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB") or self.tag == "MD"

    @property
    def is_finite(self) -> bool:
        return self.tag in ("VBZ", "VBP", "VBD", "MD")

    @property
    def is_name(self) -> bool:
        return self.tag.startswith("NNP")

    @property
    def is_nominal(self) -> bool:
        return self.tag.startswith(("NN", "JJ", "CD"))

    @property
    def is_preposition(self) -> bool:
        return self.tag in ("IN", "TO")

    @property
    def is_wh(self) -> bool:
        return self.tag in ("WP", "WDT", "WRB", "WP$") and self.low != "that"


END = Word("", 0, 0, "", "END")


def word_at(words: Sequence[Word], index: int) -> Word:
    return words[index] if 0 <= index < len(words) else END


def merged(words: Sequence[Word], text: str, tag: str) -> Word:
    said = text[words[0].start : words[-1].end]
    return Word(said, words[0].start, words[-1].end, said.lower(), tag, words[-1].entity)
