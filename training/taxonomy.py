"""Writes the memory's taxonomy from WordNet 3.0: `python -m training.taxonomy /usr/share/wordnet`.

First come the senses, one a line and numbered from 0: `words|broader senses|its verbs`. After an
empty line, each noun and each verb (marked `to `) has a line with its commonest senses.
"""

import gzip
import sys
from pathlib import Path

from clew.agent.english.taxonomy import FILE

SENSES = 4


def entries(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="ascii").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]


def _is_plain(word: str) -> bool:
    return word.count("_") < 2 and word.replace("_", "").isalpha()


def main(folder: Path) -> None:
    data = {
        (kind[0], fields[0]): fields
        for kind in ("noun", "verb")
        for fields in entries(folder / f"data.{kind}")
    }
    words = {
        sense: [word.lower() for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
        for sense, fields in data.items()
    }

    def pointed(sense: tuple[str, str], *symbols: str) -> list[tuple[str, str, str]]:
        fields = data[sense]
        found = (at for at, field in enumerate(fields) if field in symbols)
        return [(fields[at + 2], fields[at + 1], fields[at + 3]) for at in found]

    def is_latin_or_a_name(sense: tuple[str, str]) -> bool:
        """Genera and famous people are most of WordNet's bulk, and mislead: a Newton is a cat."""
        fields = data[sense]
        famous = sense[0] == "n" and fields[1] == "18" and "@i" in fields
        return famous or any(word.startswith(("genus_", "family_")) for word in words[sense][:2])

    index = {}
    for kind, mark in (("noun", ""), ("verb", "to ")):
        for fields in entries(folder / f"index.{kind}"):
            senses = [(kind[0], offset) for offset in fields[-int(fields[2]) :]]
            senses = [sense for sense in senses if not is_latin_or_a_name(sense)][:SENSES]
            if senses and _is_plain(fields[0]):
                index[mark + fields[0]] = senses
    kept = level = {sense for senses in index.values() for sense in senses}
    while level := {found[:2] for sense in level for found in pointed(sense, "@", "@i")} - kept:
        kept = kept | level
    numbers = {sense: f"{number:x}" for number, sense in enumerate(sorted(kept))}
    lines = []
    for sense in numbers:
        broader = [numbers[found[:2]] for found in pointed(sense, "@", "@i")]
        related = pointed(sense, "+") if sense[0] == "n" else []
        derived = [found for found in related if found[0] == "v"]
        verbs = {words[found[:2]][int(found[2][2:], 16) - 1] for found in derived}
        proper = "!" if sense[0] == "n" and data[sense][4][0].isupper() else ""
        names = proper + " ".join(filter(_is_plain, words[sense]))
        lines.append(f"{names}|{' '.join(broader)}|{' '.join(sorted(verbs))}")
    lines.append("")
    lines += [f"{word}={' '.join(numbers[s] for s in senses)}" for word, senses in index.items()]
    FILE.write_bytes(gzip.compress("\n".join([*lines, ""]).encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
