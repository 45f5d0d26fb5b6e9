"""Writes the table of lemmas: `python -m training.tagger.lemmas WORDNET`."""

import gzip
import sys
from collections import defaultdict
from pathlib import Path

from lemminflect import getInflection

from clew.agent.english.lemmas import TABLE, regular

FORMS = {"verb": ("VBZ", "VBD", "VBN", "VBG"), "noun": ("NNS",), "adj": ("JJR", "JJS")}
KEPT = ("people", "data", "media", "news", "series", "species", "clothes", "more", "most")
"""Lemmas in their own right, whatever their tag."""


def _words(wordnet: Path, part: str) -> list[str]:
    """Those with the most attested senses first."""
    rows = [line.split() for line in (wordnet / f"index.{part}").open() if line[0] != " "]
    rows.sort(key=lambda row: (-int(row[5 + int(row[3])]), -int(row[2])))
    rare = 0 if part == "verb" else 1
    return [r[0] for r in rows if r[0].isalpha() and int(r[2]) + int(r[5 + int(r[3])]) > rare]


def main(wordnet: Path) -> None:
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for part, tags in FORMS.items():
        for word in _words(wordnet, part):
            for tag in tags:
                for form in getInflection(word, tag):
                    found[tag].setdefault(form, word)
    # A past tense is often tagged as a participle, and the other way round.
    found["VBD"], found["VBN"] = found["VBN"] | found["VBD"], found["VBD"] | found["VBN"]
    found["VBP"] = {"got": "get"}
    for tag in ("NNS", "JJR", "JJS"):
        found[tag] |= {word: word for word in KEPT}
    lines = sorted(
        f"{form}\t{tag}\t{word}\n"
        for tag, forms in found.items()
        for form, word in forms.items()
        if regular(form, tag) != word
    )
    TABLE.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
