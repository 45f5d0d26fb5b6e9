"""Cutting text into sentences."""

import re

_END = re.compile(
    r"(?<=[\w)\"][\w)\"%][.!?])(?<!\b(?:Mr|Dr|St|Jr|Sr|No|Ms)\.)(?<!Mrs\.)(?=\s+[^a-z\s])|(?=\n)"
)


def sentences(text: str) -> list[str]:
    """Each keeps the space before it, so that they join up again."""
    return [each for each in _END.split(text) if each]
