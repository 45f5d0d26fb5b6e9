"""Stories: what one person types, with the facts of each message and the answer to each question.

`stories/README.md` has the format.
"""

import re
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from clew.agent.memory.listening import ACTS

FOLDER = Path(__file__).parent / "stories"
MARKS = dict(zip(">!?~h/", ACTS, strict=True))


@dataclass
class Fact:
    subject: str
    relation: str
    words: str
    value: str
    meant: str
    state: str
    when: str


@dataclass
class Line:
    act: str
    text: str
    before: list[str]
    """The two messages before it in its conversation."""
    facts: list[Fact] = field(default_factory=list)
    kind: str = ""
    spans: list[str] = field(default_factory=list)


def written() -> list[str]:
    texts = (path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.txt")))
    return [story.strip() for text in texts for story in text.split("\n\n") if story.strip()]


def is_held_out(story: str) -> bool:
    return zlib.crc32(story.encode()) % 8 == 0


def read(story: str) -> list[Line]:
    lines: list[Line] = []
    talk: list[str] = []
    for row in story.splitlines():
        if row == "--":
            talk = []
        elif row.startswith("  "):
            fact, _, when = row.strip().partition(" @ ")
            subject, relation, value, state = [*fact.split(" | "), "holds"][:4]
            (relation, _, words), (value, _, meant) = relation.partition(":"), value.partition("=")
            lines[-1].facts.append(Fact(subject, relation, words, value, meant, state, when))
        else:
            text, _, answer = row[2:].partition(" => ") if row[0] in "?/" else (row[2:], "", "")
            kind, spans = re.match(r"(?:(YES|NO|COUNT|ABOUT|NONE)\b:? ?)?(.*)", answer).groups()
            spans = [each for each in spans.strip().split("; ") if each and kind != "NONE"]
            lines.append(Line(MARKS[row[0]], text, talk[-2:], [], (kind or "list").lower(), spans))
            talk.append(text)
    return lines
