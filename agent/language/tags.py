"""What the parser says of each word, apart from any plan."""

from enum import IntEnum


class Tag(IntEnum):
    PLAIN = 0
    NAME = 1
    """Part of a name or a value, whether or not the graph holds it."""
    UNKNOWN = 2
    """Asks for something, or sets a condition, that the schema has no place for."""
    FURTHER = 3
    """Asks for a second thing, when one plan gives one."""
