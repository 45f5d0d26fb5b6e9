"""Writes the thesaurus from WordNet 3.0: `python -m training.thesaurus /usr/share/wordnet`.

Each line is a noun, then the words that can stand for it, each with how many steps broader it is.
"""

import gzip
import sys
from collections import Counter
from pathlib import Path

from clew.agent.parser.lexicon import MODEL_FOLDER, lexicon
from clew.agent.parser.thesaurus import FILE

SENSES, STEPS = 3, 2
VAGUE = 1_500
"""A sense with more narrower senses than this says too little to stand for any of them."""


def entries(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="ascii").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]


def _are_near(one: str, other: str) -> bool:
    """A sense other than the commonest counts only where the word vectors agree."""
    return lexicon().vector(one) @ lexicon().vector(other) > 0.3


def main(folder: Path) -> None:
    words, broader = {}, {}
    for fields in entries(folder / "data.noun"):
        words[fields[0]] = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
        broader[fields[0]] = [fields[at + 1] for at, field in enumerate(fields) if field == "@"]
    below = dict.fromkeys(words, 0)
    for sense in words:
        level = {sense}
        while level := {wider for each in level for wider in broader[each]}:
            below.update({wider: below[wider] + 1 for wider in level})
    index = {fields[0]: fields[-int(fields[2]) :] for fields in entries(folder / "index.noun")}
    plurals = {fields[1]: fields[0] for fields in entries(folder / "noun.exc")}
    as_noun = Counter()
    for key, _, count in entries(folder / "cntlist.rev"):
        word, _, kind = key.partition("%")
        as_noun[word] += int(count) * (1 if kind[0] == "1" else -1)
    lines = []
    for noun, senses in index.items():
        found, level, chief = {}, senses[:SENSES], senses[:1]
        for steps in range(STEPS + 1):
            for sense in level:
                first = sense in chief
                for word in words[sense] if below[sense] < VAGUE else ():
                    usual = sense in index[word.lower()][:SENSES]
                    plain = word != noun and word.isalpha() and word in lexicon().ids
                    if usual and plain and (first or _are_near(noun, word)):
                        found.setdefault(word, steps)
                        found.setdefault(plurals.get(word, word), steps)
            level, chief = ([w for s in each for w in broader[s]] for each in (level, chief))
        if found and noun.isalpha() and as_noun[noun] >= 0:
            lines.append(" ".join([noun, *(f"{word}{steps}" for word, steps in found.items())]))
    (MODEL_FOLDER / FILE).write_bytes(gzip.compress("\n".join(["", *lines, ""]).encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
