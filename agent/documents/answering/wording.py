"""A question as a row of tagged parts, in which a whole name is one part."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from clew.agent.documents.answering.naming import bare, names_in, recased
from clew.agent.documents.findings import Hit
from clew.agent.english import analyse

NAME = "NAME"
AUXILIARIES = frozenset(
    """am is are was were be been being do does did has have had can could will would should may
    must""".split()  # noqa: SIM905
)
DO = ("do", "does", "did")
BE = ("am", "is", "are", "was", "were")
_REQUEST = re.compile(
    r"^(?:(?:please|(?:can|could|would) you|do you (?:know|remember)|(?:tell|remind) me),? )+"
    r"(?=wh|how)",
    re.IGNORECASE,
)
_STAND_IN = "Smith"
"""What the tagger sees for a name: titles such as "Gone with the Wind" would mislead it."""


@dataclass(frozen=True)
class Part:
    text: str
    tag: str
    """From the Penn Treebank's set, or `NAME`."""
    lemma: str = ""
    gap: str = " "

    @property
    def word(self) -> str:
        """In lower case. Empty for a name, so that no name is taken for grammar."""
        return "" if self.tag == NAME else self.text.lower()

    @property
    def is_noun(self) -> bool:
        return self.tag in ("NN", "NNS")

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith(("VB", "MD"))

    @property
    def is_preposition(self) -> bool:
        return self.tag in ("IN", "TO", "RP") and self.word != "that"


Wording = tuple[Part, ...]


def worded(question: str, hits: Sequence[Hit]) -> Wording:
    """The passages show what in it is a name, and how that is written."""
    text = recased(_REQUEST.sub("", " ".join(question.split())).rstrip("?. "), hits)
    titles = {form.lower(): form for hit in hits for form in (hit.title, bare(hit.title))}
    masked, names, done = "", {}, 0
    for start, end in names_in(text, titles.values()):
        masked += text[done:start]
        name = re.sub('["“”`]', "", text[start:end]).strip() or text[start:end]
        names[len(masked)] = titles.get(name.lower(), name)
        masked, done = masked + _STAND_IN, end
    masked += text[done:]
    parts, done = [], 0
    for token in analyse(f"{masked}?").tokens[:-1]:
        gap, done = masked[done : token.start], token.end
        inside = [at for at in names if token.start <= at < token.end]
        spelled = token.text
        for at in inside:
            spelled = spelled.replace(_STAND_IN, names[at], 1)
        tag = NAME if inside else token.tag.replace("NNP", "NN")
        parts.append(Part(spelled, tag, token.lemma, gap))
    return _with_main_verb(parts)


def phrase(*pieces: str | Sequence[Part]) -> Wording:
    """Parts joined with plain words, each of which is written as `word` or `word/TAG`."""
    parts: list[Part] = []
    for piece in pieces:
        if isinstance(piece, str):
            tagged = (each.partition("/") for each in piece.split())
            parts += [Part(word, tag, word) for word, _, tag in tagged]
        elif piece:
            parts += [replace(piece[0], gap=piece[0].gap or " " * piece[0].text[0].isalnum())]
            parts += piece[1:]
    return tuple(parts)


def spelled(parts: Sequence[Part]) -> str:
    return "".join(part.gap + part.text for part in parts).strip()


def asked(parts: Sequence[Part]) -> str:
    """As the models are to read it."""
    plain = [replace(part, text=bare(part.text)) if part.tag == NAME else part for part in parts]
    text = spelled(plain)
    return f"{text[:1].upper()}{text[1:]}?"


def names(parts: Sequence[Part]) -> list[str]:
    return [part.text for part in parts if part.tag == NAME]


def words(parts: Sequence[Part]) -> list[str]:
    return [part.word for part in parts]


def _with_main_verb(parts: list[Part]) -> Wording:
    """ "Did" needs a bare verb, which a tagger may take for a noun: "did the Smiths play?"."""
    start = next((at for at, part in enumerate(parts) if part.word in DO), len(parts))
    if (
        2 < start < len(parts)
        and parts[start - 1].tag in ("VB", "VBP")
        and parts[start - 2].is_noun
    ):
        parts[start - 1] = replace(parts[start - 1], tag="NN")  # "how much jury leave do I get?"
    if not any(part.tag in ("VB", "VBP") for part in parts[start + 1 :]):
        doubtful = [at for at in range(start + 2, len(parts)) if parts[at].tag in ("NN", "JJ")]
        named = [at for at in doubtful if parts[at - 1].tag == NAME]
        last = [at for at in doubtful if at == len(parts) - 1 and parts[at - 1].is_noun]
        for at in (last or named)[-1:]:
            parts[at] = replace(parts[at], tag="VB")
    return tuple(parts)
