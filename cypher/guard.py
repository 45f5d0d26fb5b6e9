"""What a query from outside may not do, beyond writing.

Neo4j itself says whether a query writes. It counts as reads, though, some things that reach files,
URLs or other sessions; these checks find them in the text, and again in the server's own plan.
"""

import re
from collections.abc import Mapping
from typing import Any

_UNICODE_ESCAPE = re.compile(r"(?<!\\)((?:\\\\)*)\\u+([0-9A-Fa-f]{4})")
_TOKEN = re.compile(
    r"""(?P<skip>\s+|//[^\n\r]*|/\*.*?\*/)
      | (?P<text>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")
      | `(?:[^`]|``)*` | \w+ | .""",
    re.DOTALL | re.VERBOSE,
)

_PROCEDURES = frozenset(
    {
        "db.index.fulltext.querynodes",
        "db.index.fulltext.queryrelationships",
        "db.index.vector.querynodes",
        "db.index.vector.queryrelationships",
        "db.labels",
        "db.propertykeys",
        "db.relationshiptypes",
        "db.schema.nodetypeproperties",
        "db.schema.reltypeproperties",
        "db.schema.visualization",
        "dbms.components",
    }
)
_FUNCTION_NAMESPACES = frozenset(
    {"coll", "date", "datetime", "duration", "localdatetime", "localtime", "point", "time"}
    | {"string", "vector"}
)
_REFUSED_OPERATORS = {"LoadCSV": "LOAD CSV", "TerminateTransactions": "TERMINATE"}


def tokens_of(query: str) -> list[str]:
    """In lower case, without comments, and with every text emptied."""
    # Cypher expands \uXXXX before it parses, so a keyword can be spelt with escapes.
    query = _UNICODE_ESCAPE.sub(lambda match: match[1] + chr(int(match[2], 16)), query)
    found = (match for match in _TOKEN.finditer(query) if not match["skip"])
    return ["''" if match["text"] else match[0].lower() for match in found]


def objection(query: str) -> str | None:
    """Why this text may not run, or None."""
    tokens = tokens_of(query)
    if not tokens:
        return "it is empty"
    position = 0
    while position < len(tokens):
        token, before = tokens[position], tokens[position - 1] if position else ""
        name, position = _dotted_name(tokens, position)
        after = tokens[position] if position < len(tokens) else ""
        if token == "load" and after == "csv":
            return "LOAD CSV reads files and URLs"
        if token == "terminate" and after in ("transaction", "transactions"):
            return "TERMINATE ends other people's work"
        if "." in name and name not in _PROCEDURES:
            if before == "call":
                return f"the procedure {name} is not one of those known only to read the graph"
            if after == "(" and name.partition(".")[0] not in _FUNCTION_NAMESPACES:
                return f"the function {name} is not one of Cypher's own"
    return None


def plan_objection(plan: Mapping[str, Any]) -> str | None:
    """Why a query with this `EXPLAIN` plan may not run, or None."""
    operator = str(plan.get("operatorType", "")).partition("@")[0]
    if operator in _REFUSED_OPERATORS:
        return f"it uses {_REFUSED_OPERATORS[operator]}"
    if operator == "ProcedureCall":
        name = str(plan.get("args", {}).get("Details", "")).partition("(")[0].lower()
        if name not in _PROCEDURES:
            return f"the procedure {name} is not one of those known only to read the graph"
    return next(filter(None, map(plan_objection, plan.get("children", ()))), None)


def _dotted_name(tokens: list[str], start: int) -> tuple[str, int]:
    """The name such as `db.labels` that starts here, and the position after it."""
    end = start + 1
    while _is_name(tokens[end - 1]) and tokens[end : end + 1] == ["."] and end + 1 < len(tokens):
        if not _is_name(tokens[end + 1]):
            break
        end += 2
    return "".join(token.strip("`") for token in tokens[start:end]), end


def _is_name(token: str) -> bool:
    return token[0].isalpha() or token[0] in "_`"
