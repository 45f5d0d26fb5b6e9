"""Cypher text cut into tokens."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, cast

Sort = Literal["word", "name", "text", "number", "mark", "end"]

_TOKEN = re.compile(
    r"""(?P<blank>\s+|//[^\n]*|/\*.*?\*/)
    |(?P<number>0x[0-9a-f]+|(?:\d+(?:\.\d+)?|(?<!\.)\.\d+)(?:e[-+]?\d+)?)
    |(?P<word>[^\W\d]\w*)
    |(?P<name>`(?:[^`]|``)*`)
    |(?P<text>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")
    |(?P<mark><>|!=|<=|>=|=~|\+=|\.\.|::|\|\||[-+*/%^=<>()\[\]{},.:;|&!$])""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "\\": "\\", "'": "'", '"': '"'}


class CypherError(ValueError):
    """Cypher that Clew cannot read. The message names what stopped it."""

    def __init__(self, problem: str, line: int = 0) -> None:
        super().__init__(problem)
        self.line = line


class Token(NamedTuple):
    sort: Sort
    text: str
    """A name between backticks, or a text between quotes, is without them and unescaped."""
    line: int


def statements(cypher: str) -> Iterator[list[Token]]:
    """The tokens between semicolons, with an end."""
    found, at, line = list[Token](), 0, 1
    while at < len(cypher):
        match = _TOKEN.match(cypher, at)
        if match is None:
            unclosed = "the quotation is never closed" if cypher[at] in "'\"`" else None
            raise CypherError(unclosed or f"{cypher[at]!r} is not Cypher", line)
        text = match[0]
        if match.lastgroup == "name":
            text = re.sub(r"\\(u[0-9a-fA-F]{4})", _unescaped, text[1:-1].replace("``", "`"))
        elif match.lastgroup == "text":
            halves = _ESCAPE.sub(_unescaped, text[1:-1]).encode("utf-16", "surrogatepass")
            text = halves.decode("utf-16", "replace")
        if match[0] == ";":
            yield [*found, Token("end", "", line)]
            found = []
        elif match.lastgroup != "blank":
            found.append(Token(cast(Sort, match.lastgroup), text, line))
        at, line = match.end(), line + match[0].count("\n")
    yield [*found, Token("end", "", line)]


def _unescaped(match: re.Match[str]) -> str:
    return chr(int(match[1][1:], 16)) if len(match[1]) > 1 else _ESCAPED.get(match[1], match[0])
