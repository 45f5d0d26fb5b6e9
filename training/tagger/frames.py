"""Draws sentences from the files in `frames/`.

`= name` starts or adds to a list of wordings, one a line or separated by ` | `. In a wording,
`(a|b|)` is a choice, `$name` is a wording from that list, and `{name}` is one that training may
swap for another of its kind, which comes out as `[name:text]`.
"""

import re
from pathlib import Path
from random import Random

FOLDER = Path(__file__).parent / "frames"
_CHOICE = re.compile(r"\(([^()]*)\)")
_PART = re.compile(r"\$([a-z_]+)|\{([a-z]+)\}")
_SLOT = re.compile(r"\[(\w+):([^\]]*)\]")


def read() -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for path in sorted(FOLDER.glob("*.txt")):
        for section in path.read_text("utf-8").split("= ")[1:]:
            name, *lines = section.splitlines()
            lists.setdefault(name, []).extend(each for line in lines for each in line.split(" | "))
    return lists


def draw(wording: str, lists: dict[str, list[str]], rng: Random) -> str:
    def part(match: re.Match[str]) -> str:
        text = draw(rng.choice(lists[match[1] or match[2]]), lists, rng)
        if match[2]:
            return f"[{match[2]}:{text}]"
        is_sentence = match[1] == "fact" and not re.match(r"I\b", text)
        return text[0].lower() + text[1:] if is_sentence else text

    while _CHOICE.search(wording):
        wording = _CHOICE.sub(lambda match: rng.choice(match[1].split("|")), wording)
    text = " ".join(_PART.sub(part, wording).split())
    text = re.sub(r"\b([Aa]) (?=(\[\w+:)?[aeiouAEIO])", r"\1n ", text)
    return re.sub(r",?,(?=,|$|'s)| (?=[,']\w?)", "", text) + "," * wording.endswith(",")


def unmark(marked: str) -> tuple[str, list[tuple[str, int, int]]]:
    """The plain text, and the kind and the characters of each slot."""
    text, slots, at = "", [], 0
    for slot in _SLOT.finditer(marked):
        text += marked[at : slot.start()]
        slots.append((slot[1], len(text), len(text) + len(slot[2])))
        text, at = text + slot[2], slot.end()
    return text + marked[at:], slots
