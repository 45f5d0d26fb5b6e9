"""What the parser says of each item of its input, apart from any plan."""

from enum import IntEnum


class Tag(IntEnum):
    PLAIN = 0
    NAME = 1
    """Part of a name or a value, whether or not the graph holds it."""
    UNKNOWN = 2
    """Asks for something, or sets a condition, that the schema has no place for."""
    NEEDED = 3
    """Of a mention or a schema element: the plan uses it."""
