"""How a node that has no name is shown: "reading (meter 12, day 2024-03-01)"."""

from collections.abc import Sequence

from clew.cypher.describe.english import words


def caption_frame(label: str, properties: Sequence[str]) -> list[str]:
    """The text before each property's value. A closing bracket follows the last."""
    leads = [f"{words(label) or 'node'} (", *[", "] * len(properties)]
    return [f"{lead}{words(name)} " for lead, name in zip(leads, properties, strict=False)]
