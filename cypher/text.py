"""Users' text as Cypher text: names and values that can never be read as syntax."""

import math
import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def identifier(name: str) -> str:
    """A label, relationship type or property name."""
    if _PLAIN.fullmatch(name):
        return name
    # Cypher expands \uXXXX before it parses, even between backticks.
    return "`" + name.replace("\\", "\\u005C").replace("`", "``") + "`"


def literal(value: object) -> str:
    """A value, written so that Neo4j reads it back as it was."""
    match value:
        case None:
            return "null"
        case bool():
            return "true" if value else "false"
        case float() if not math.isfinite(value):
            return f"toFloat('{str(value).replace('inf', 'Infinity').replace('nan', 'NaN')}')"
        case int() | float():
            return repr(value).replace("e+", "e")
        case str():
            return "'" + "".join(map(_character, value)) + "'"
        case datetime():
            return f"{'datetime' if value.tzinfo else 'localdatetime'}('{value.isoformat()}')"
        case date():
            return f"date('{value.isoformat()}')"
        case Mapping():
            return "{" + ", ".join(f"{identifier(k)}: {literal(v)}" for k, v in value.items()) + "}"
        case Sequence():
            return "[" + ", ".join(map(literal, value)) + "]"
    raise TypeError(f"Cypher has no literal for {type(value).__name__}")


def _character(character: str) -> str:
    if character in "\\'":
        return "\\" + character
    if ord(character) < 0x20 or 0x7F <= ord(character) < 0xA0:
        return f"\\u{ord(character):04X}"
    return character
