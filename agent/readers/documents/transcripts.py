"""Chat logs saved as text, where each message begins with its time and its speaker."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from clew.agent.readers.documents.records import pieces
from clew.agent.readers.documents.times import parse_times
from clew.graph_store.sources import Part

_STAMP = re.compile(
    r"\u200e?\[?(?P<time>\d{1,4}[/.-]\d\d?[/.-]\d{2,4}(?:,? |T)\d\d?:\d\d(?::\d\d)?"
    r"(?:\s?[AaPp][Mm])?)Z?\]?\s+(?:- )?"
)
_SAID = re.compile(r"<(?P<nick>[^<>\s]{1,40})> |(?P<name>[^:\[\]]{1,40}): ")
_LOG_LEVEL = re.compile(r"\b(DEBUG|INFO|WARN|WARNING|ERROR)\b")


def is_transcript(lines: Sequence[str]) -> bool:
    sample = list(islice(filter(str.strip, lines), 50))
    stamps = filter(None, map(_STAMP.match, sample))
    said = [found[0] for stamp in stamps if (found := _SAID.match(stamp.string, stamp.end()))]
    return len(said) >= max(2, len(sample) / 3) and not any(map(_LOG_LEVEL.search, said))


def transcript_parts(path: Path, lines: Sequence[str], warnings: list[str]) -> list[Part]:
    """A line with no time continues the message above it."""
    stamps = {n: stamp for n, line in enumerate(lines) if (stamp := _STAMP.match(line))}
    times = parse_times({stamp["time"] for stamp in stamps.values()}, path, warnings)
    starts = sorted({0, *stamps})
    parts: list[Part] = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        text = "\n".join(lines[start:end]).rstrip()
        part = Part(text, lines=(start + 1, start + 1 + text.count("\n")))
        if stamp := stamps.get(start):
            said = _SAID.match(text, stamp.end())
            speaker = (said["nick"] or said["name"]) if said else None
            text = text[(said or stamp).end() :]
            part = replace(part, text=text, speaker=speaker, at=times.get(stamp["time"]))
        if text.strip():
            parts += pieces(part)
    return parts
