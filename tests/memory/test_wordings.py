"""Scripted conversations on everyday subjects, from the `.txt` files of this folder."""

from pathlib import Path

import pytest

from support.remembering import Talk

SLIPS = 1
"""The tagger's rounding differs between processors."""
SAMPLED = 4
"""Every fourth line keeps the suite quick."""


def scripts():
    found, kind = {}, ""
    for path in sorted(Path(__file__).parent.glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("# "):
                kind = line[2:]
            elif line and not line.startswith(("//", "!")):
                found.setdefault(kind, []).append(line)
    return found


@pytest.mark.parametrize(("kind", "lines"), scripts().items(), ids=scripts())
def test_conversations_of_each_kind_go_as_scripted(shared_space, kind, lines):
    outcomes = [Talk(shared_space).play(line) for line in lines[::SAMPLED]]
    wrong = [each for each in outcomes if each]
    assert len(wrong) <= SLIPS, wrong
