"""The entities of a passage: what it is about, and what it mentions."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath

from clew.agent.documents.names import PART, Usage, entity_key, names_in
from clew.agent.english.terms import unhumped
from clew.graph_store.documents.shelf import Mention
from clew.graph_store.sources import Document, Part

_QUALIFIER = re.compile(r"\s*\([^()]*\)\s*$")
_IDENTIFIER = re.compile(r"\b(?:[A-Za-z][A-Za-z0-9]*_\w+|[a-z]+[A-Z]\w+|[A-Z][a-z]+[A-Z]\w+)")
_TICKED = re.compile(r"(?<!`)`([A-Za-z_][\w.]*)(?:\(\))?`")
_FILE = re.compile(r"\b([A-Za-z_][\w-]+)\.(?:[a-z]{1,4})\b(?!\.\w)")
_USED = re.compile(
    r"\b([A-Za-z_]\w+)(?=\s*\()|(?:@|<|\bnew |\bextends |\(|: )([A-Z]\w+)|@(\w+)|\b(_[a-z]\w+)"
)
_IMPORT = re.compile(
    r"^\s*(?:from|import|use|using|#include|require\w*)\b.*|\brequire\(.*|\bfrom ['\"].*",
    re.MULTILINE,
)
_ROUTE = re.compile(r"""['"`]\.{0,2}/([\w/-]+)|url_for\(['"]([\w.]+)""")
_KEYWORDS = frozenset(
    """catch class const def elif except export fn func function import include new print require
    return self super switch type use using var while""".split()  # noqa: SIM905
)
_PACKAGE_FILES = ("__init__", "index", "mod")
_OPENING = 24
"""A name that starts within so many characters is taken for what an untitled passage is about."""
_MOST = 150
SUBJECT, SHORT_TITLE, FILE = 0.8, 0.9, 0.6
"""Weights: of an opening name, of a title without its qualifier, of the file that holds code."""

_Found = Iterator[tuple[str, bool, float]]


def mentions(document: Document, part: Part, usage: Usage) -> list[Mention]:
    """Each entity once, in its strongest role."""
    found = (
        _of_code(document, part) if document.kind == "code" else _of_prose(document, part, usage)
    )
    best: dict[str, Mention] = {}
    for name, about, weight in found:
        key = entity_key(name) if about or len(best) < _MOST else ""
        if key and (key not in best or (about, weight) > best[key][2:]):
            best[key] = Mention(key, " ".join(name.split()), about, weight)
    return list(best.values())


def uses(part: Part) -> list[str]:
    """The identifiers in a passage of code as they are spelt, but for where it defines them."""
    return sorted(Counter(re.findall(r"[A-Za-z_$][\w$]{0,80}", part.text)) - Counter(part.defines))


def _of_prose(document: Document, part: Part, usage: Usage) -> _Found:
    titles = [] if document.kind == "chat" else [part.title, document.title]
    for title in filter(None, titles):
        weight = 1.0 if title == part.title else PART
        bare = _QUALIFIER.sub("", title)
        yield title, True, weight
        yield bare, True, weight * SHORT_TITLE
        yield bare.partition(",")[0], True, weight * PART
        yield from ((name.text, False, name.weight) for name in names_in(f"of {title}", usage))
    if part.speaker:
        yield part.speaker, False, 1.0
    opening = None
    for name in names_in(part.text, usage):
        if opening is None and entity_key(name.text):
            opening = name.start
        if document.kind == "prose" and name.start == opening and name.start < _OPENING:
            yield name.text, True, name.weight * SUBJECT
        yield name.text, False, name.weight
    for identifier in (*_IDENTIFIER.findall(part.text), *_TICKED.findall(part.text)):
        yield _spaced(identifier), False, 1.0
    yield from ((_spaced(stem), False, PART) for stem in _FILE.findall(part.text))


def _of_code(document: Document, part: Part) -> _Found:
    path = PurePath(document.path)
    yield _spaced(path.parent.name if path.stem in _PACKAGE_FILES else path.stem), True, FILE
    yield from ((_spaced(name.rpartition(".")[2]), True, 1.0) for name in part.defines)
    used = ["".join(groups) for groups in _USED.findall(part.text)]
    for identifier in (*used, *_IDENTIFIER.findall(part.text)):
        if identifier not in _KEYWORDS:
            yield _spaced(identifier), False, 1.0
    for place in (*_IMPORT.findall(part.text), *map("".join, _ROUTE.findall(part.text))):
        words = re.findall(r"[A-Za-z_][\w-]+", place)
        yield from ((_spaced(word), False, PART) for word in words if word not in _KEYWORDS)


def _spaced(identifier: str) -> str:
    """`createSession`, `create_session` and "create session" are one entity."""
    return unhumped(identifier).replace("_", " ")
