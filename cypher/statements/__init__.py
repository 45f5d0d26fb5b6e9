"""Named Cypher statements, kept in the `.cypher` files of this folder.

A line `// name: x` starts the statement `x`; other comment lines are dropped. Values travel as
`$parameters`. A label, relationship type or property name, which Cypher cannot always take as a
parameter, is written `{{placeholder}}` and is escaped on the way in.
"""

import re
from functools import cache, lru_cache
from importlib.resources import files

from clew.cypher.text import identifier

_NAME = re.compile(r"^// name: *(\w+) *$", re.MULTILINE)
_COMMENT = re.compile(r"^ *//.*\n?", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")


@lru_cache(maxsize=4096)
def statement(name: str, /, **identifiers: str | tuple[str, ...]) -> str:
    """The statement `file.name`, with its placeholders filled.

    A string is one identifier. A tuple is a node's labels, each with its colon, so that
    `(n{{labels}})` also serves for no label at all.
    """
    file, _, key = name.partition(".")
    text = statements_in(file)[key]
    wanted = set(_PLACEHOLDER.findall(text))
    if wanted != identifiers.keys():
        raise TypeError(f"{name} takes {sorted(wanted)}, not {sorted(identifiers)}")
    return _PLACEHOLDER.sub(lambda match: _escaped(identifiers[match[1]]), text)


@cache
def statements_in(file: str) -> dict[str, str]:
    """Every statement of a file by name, in the file's order."""
    _, *parts = _NAME.split((files(__name__) / f"{file}.cypher").read_text(encoding="utf-8"))
    names, bodies = parts[::2], parts[1::2]
    if len(set(names)) < len(names):
        raise ValueError(f"{file}.cypher names a statement twice")
    return {
        name: _COMMENT.sub("", body).strip().removesuffix(";")
        for name, body in zip(names, bodies, strict=True)
    }


def _escaped(value: str | tuple[str, ...]) -> str:
    if isinstance(value, str):
        return identifier(value)
    return "".join(f":{identifier(label)}" for label in value)
