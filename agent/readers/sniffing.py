"""Telling from a file's first lines whether it holds a graph."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from clew.agent.readers.decoding import LINE_END

_SAMPLE = 200
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_EXPORTED = re.compile(r'"type"\s*:\s*"(node|relationship)"')
_NODE_LINK = re.compile(r'"(nodes|links|edges)"\s*:\s*\[\s*(\]|\{)')
_QUESTION = re.compile(r'"(question|turns)"\s*:')
_COMMENTS = r"(?:\s*+#[^\n\r]*+)*+\s*+"
_TURTLE = re.compile(rf"{_COMMENTS}(@prefix\s|@base\s|(?i:prefix\s+[\w.-]*:\s*<|base\s+<))")
_N_TRIPLES = re.compile(rf"{_COMMENTS}(<[^\s<>]*>|_:\S+) +<[^\s<>]*:[^\s<>]*> +[<\"_].*\.\s")
_GRAPHML = re.compile(r"\s*+(?:<[?!][^>]*+>[^<]*+|<!--.*?-->\s*+)*+<(\w+:)?graphml\b", re.DOTALL)
_REMARKS = r"(?:\s*+//[^\n\r]*+|\s*+/\*.*?\*/)*+\s*+"
_WRITE = r"""(CREATE|MERGE)\s*\(\s*\w*\s*(:|\)\s*<?-)|:begin\b|UNWIND\s*\[\s*\{"""
_OPENS_SCRIPT = re.compile(rf"{_REMARKS}({_WRITE})", re.IGNORECASE | re.DOTALL)
_CHANGES = re.compile(r"\b(CREATE|MERGE|SET|REMOVE|DELETE)\b", re.IGNORECASE)
_NEEDS_MORE = re.compile(r"[\s:=(,\[]\$[a-z_]|\bLOAD\s+CSV\b", re.IGNORECASE)
_QUOTED = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|//.*""")
_SENTENCE_END = re.compile(r"[.!?:][\"')\u201d]?$")


def is_json(start: str) -> bool:
    return bool(_JSON.match(start))


def is_export(start: str) -> bool:
    """Whether it begins with a line of `apoc.export.json`, and not with a list of such objects."""
    first = _first_line(start)
    found = _EXPORTED.search(first)
    return first.startswith("{") and bool(found and not _NODE_LINK.search(first, 0, found.start()))


def holds_exported(start: str) -> bool:
    return bool(_EXPORTED.search(start)) and '"id"' in start and '"labels"' in start


def is_node_link(start: str) -> bool:
    return start.lstrip().startswith("{") and bool(_NODE_LINK.search(start))


def is_graph_json(start: str) -> bool:
    """And not a table's records."""
    is_related = bool(_EXPORTED.search(start)) and '"start"' in start and '"end"' in start
    return is_export(start) or holds_exported(start) or is_related or is_node_link(start)


def is_questions(start: str) -> bool:
    first = _first_line(start)
    return is_json(first) and bool(_QUESTION.search(first)) and '"text"' not in first


def is_rdf(start: str) -> bool:
    return bool(_TURTLE.match(start) or _N_TRIPLES.match(start[:20_000] + "\n"))


def is_graphml(start: str) -> bool:
    return bool(_GRAPHML.match(start))


def is_script(suffix: str, start: str, named: bool = True) -> bool:
    """Whether it is Cypher that holds data. In a folder, one that needs parameters or other files
    is a program's source code; a query is that anywhere."""
    if suffix not in (".cypher", ".cql", ".cyp"):
        return suffix in ("", ".txt") and bool(_OPENS_SCRIPT.match(start))
    code = _QUOTED.sub("''", start)
    if named:
        return bool(_CHANGES.search(code) or re.search(_WRITE, code, re.IGNORECASE))
    return bool(re.search(_WRITE, code, re.IGNORECASE)) and not _NEEDS_MORE.search(code)


def is_tabbed_table(start: str) -> bool:
    """What a spreadsheet saves as text: the same tabs on nearly every line, and none to indent."""
    lines = list(islice(filter(str.strip, LINE_END.split(start)), _SAMPLE))
    tabs = Counter(line.count("\t") for line in lines if not line.startswith("\t"))
    return any(count > 0 and n >= max(3, 0.9 * len(lines)) for count, n in tabs.items())


def share_of_triples(start: str) -> float:
    """How many of the first lines are three fields, by the separator that suits them best."""
    lines = list(islice(filter(str.strip, LINE_END.split(start)), _SAMPLE))
    return max(_share(lines, separator) for separator in "\t|,;")


def _share(lines: Sequence[str], separator: str) -> float:
    try:
        if separator in "\t|":
            rows = [_fields(line, separator) for line in lines]
        else:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return 0
    rows = [row for row in rows if any(map(str.strip, row))]
    triples = [row for row in rows if len(row) == 3 and all(map(str.strip, row))]
    if not triples or (separator in ",;" and _is_prose(lines, triples, separator)):
        return 0
    return len(triples) / len(rows)


def _fields(line: str, separator: str) -> list[str]:
    plain = line.split(separator)
    return plain if len(plain) == 3 else next(csv.reader([line], delimiter=separator))


def _is_prose(lines: Sequence[str], rows: Sequence[Sequence[str]], separator: str) -> bool:
    """Sentences have a space after the comma, and no short middle part that comes back."""
    if sum(f"{separator} " in line for line in lines) <= len(lines) / 2:
        return False
    middles = [row[1].strip() for row in rows]
    coined = sum(bool(re.fullmatch(r"\w+_\w+|[a-z]+[A-Z]\w+", middle)) for middle in middles)
    if coined >= len(rows) / 2 or (len(rows) >= 6 and len(set(middles)) <= len(rows) / 3):
        return False
    ended = sum(bool(_SENTENCE_END.search(row[2].strip())) for row in rows)
    words = sum(len(field.split()) for row in rows for field in row)
    return ended >= len(rows) / 2 or words > 10 * len(rows) or len(rows) < 0.8 * len(lines)


def _first_line(start: str) -> str:
    return LINE_END.split(start.lstrip(), 1)[0]
