"""N-Triples and Turtle as a property graph: types are labels, and literals are properties."""

import logging
import math
import re
from collections import defaultdict
from collections.abc import MutableSequence, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urljoin
from warnings import catch_warnings

import rdflib
from rdflib import RDF, RDFS, BNode, Literal, URIRef
from rdflib.plugins.parsers.notation3 import RDFSink, SinkParser

from clew.agent.readers.building import Builder, blamed
from clew.agent.readers.decoding import malformed, suffix_of
from clew.graph_store.graph import Export
from clew.graph_store.loading.triples import label_the_unlabelled
from clew.graph_store.profile import digest

_LABEL, _TYPE = str(RDFS.label), str(RDF.type)
_NAMES = ("prefLabel", "name", "title")
_W3C = ("http://www.w3.org/2000/01/rdf-schema#", "http://www.w3.org/2002/07/owl#", str(RDF))
_SURROGATE_ESCAPE = re.compile(r"\\(u|U0000)[dD][89a-fA-F]")
_DOTTED = re.compile(r"<(\?[^\\]*|([^:\\]*/)?\.\.?([/?#][^\\]*)?)>")

_Statement = tuple[str, str, str | Literal]


class _Sink(rdflib.Graph):
    """Keeps the file's order, and gives blank nodes the same ids each time that it is read."""

    def __init__(self, scope: str) -> None:
        super().__init__()
        self.statements: list[_Statement] = []
        self._scope = scope
        self._blanks: dict[BNode, str] = {}

    def add(self, triple: Any) -> "_Sink":
        subject, predicate, object = triple
        value = object if isinstance(object, Literal) else self._id(object)
        self.statements.append((self._id(subject), str(predicate), value))
        return self

    def _id(self, term: Any) -> str:
        if isinstance(term, BNode):
            return self._blanks.setdefault(term, f"_:{self._scope}-{len(self._blanks)}")
        return str(term)


class _Turtle(SinkParser):
    """rdflib does not resolve `.` and `..` within a relative IRI, nor a bare query."""

    def uri_ref2(self, argstr: str, i: int, res: MutableSequence[Any]) -> int:
        end = super().uri_ref2(argstr, i, res)
        found = (
            end > 0
            and argstr[end - 1] == ">"
            and _DOTTED.fullmatch(argstr, argstr.rfind("<", i, end), end)
        )
        if found and (base := str(self._baseURI)).startswith(("http", "file")):
            # urljoin drops empty segments, so each is held open meanwhile.
            held = re.sub(r"(?<=[^:/]/)(?=/)", "\0", base)
            res[-1] = URIRef(urljoin(held, found[1]).replace("\0", ""))
        return end


class RdfReader:
    """The files of a space are one graph: labels often come apart from the facts."""

    def __init__(self) -> None:
        self._files: dict[str, list[_Statement]] = {}

    def add(self, path: Path, text: str, name: str) -> int:
        """Returns how many triples the file holds. Nothing that it names is fetched."""
        # rdflib logs a traceback for each literal that is not of its stated type.
        if not (log := logging.getLogger("rdflib")).handlers:
            log.addHandler(logging.NullHandler())
        text = re.sub(r"\r(?!\n)", "\n", text) if "\n" not in text else text
        sink = _parse(path, text, name)
        if _SURROGATE_ESCAPE.search(text):
            with blamed(path):
                "".join(part for statement in sink.statements for part in statement).encode()
        self._files[str(path)] = sink.statements
        return len(sink.statements)

    def finish(self, warnings: list[str]) -> Export:
        builder = Builder(", ".join(paths := sorted(self._files)))
        statements = dict.fromkeys(each for path in paths for each in self._files[path])
        literals: dict[str, dict[str, list[Literal]]] = defaultdict(lambda: defaultdict(list))
        types: dict[str, list[str]] = defaultdict(list)
        links = []
        for subject, predicate, object in statements:
            if isinstance(object, Literal):
                literals[subject][predicate].append(object)
            elif predicate == _TYPE and not object.startswith("_:"):
                types[subject].append(object)
            else:
                links.append((subject, predicate, object))

        def term(iri: str) -> str:
            """A class or a predicate goes by its label only where its own name is a code."""
            labels = literals.get(iri, {}).get(_LABEL)
            coded = re.search(r"^.?\d+$|\d{3}", _local(iri))
            return str(_preferred(labels)).strip() or iri if labels and coded else _local(iri)

        vocabulary = {p for _, p, _ in statements}.union(*types.values())
        terms = {iri: term(iri) for iri in vocabulary}
        linked = dict.fromkeys(end for link in links for end in link[::2])
        with blamed(Path(builder.export.path)):
            for id in dict.fromkeys((*types, *literals, *linked)):
                said = literals.get(id, {})
                # A class or predicate that is only named or explained is no thing in the graph.
                if id in vocabulary and id not in linked and all(p.startswith(_W3C) for p in said):
                    continue
                name, properties = _name(said), _properties(said, terms)
                if not id.startswith("_:"):
                    properties["uri"] = id
                    if name is None:
                        builder.export.unnamed.add(id)
                        name = _local(id)
                labels = [terms[each] for each in types.get(id, ())]
                builder.node(id, labels, properties | {"name": name})
            for subject, predicate, object in dict.fromkeys((s, terms[p], o) for s, p, o in links):
                builder.edge(subject, predicate, object, {})
        builder.export.global_ids = True
        label_the_unlabelled(builder.export)
        return builder.finish(warnings)


def _parse(path: Path, text: str, name: str) -> _Sink:
    """N-Triples are Turtle too. Their own parser is faster, and Turtle's names the bad line."""
    base, failure = f"file:///{quote(name)}", Exception()
    for format in ("nt", "turtle") if suffix_of(path) == ".nt" else ("turtle",):
        sink = _Sink(digest(text))
        try:
            with catch_warnings(action="ignore"):
                if format == "nt":
                    sink.parse(data=text + "\n", format=format)
                else:
                    _Turtle(RDFSink(sink), baseURI=base, turtle=True).loadBuf(text + "\n")
        except Exception as error:  # The parser fails in many ways, some of them accidents.
            failure = error
        else:
            return sink
    why = getattr(failure, "_why", "it ends too soon, or has a bad escape")
    why = "it is nested too deeply" if isinstance(failure, RecursionError) else why
    problem = f"this is not well-formed Turtle or N-Triples ({why})"
    if isinstance(line := getattr(failure, "lines", None), int):
        raise malformed(path, line + 1, problem)
    with blamed(path):
        raise ValueError(problem)


def _local(iri: str) -> str:
    last = re.split(r"[/#]" if "/" in iri else ":", iri.rstrip("/#"))[-1]
    return unquote(last).replace("\0", "") or iri


def _preferred(literals: Sequence[Literal]) -> Literal:
    """English, or else one with no language, or else the first."""
    return min(literals, key=lambda x: (not (x.language or "").startswith("en"), bool(x.language)))


def _name(said: dict[str, list[Literal]]) -> str | None:
    predicates = [_LABEL, *(p for name in _NAMES for p in said if _local(p) == name)]
    return next((str(_preferred(said[p])) for p in predicates if p in said), None)


def _properties(said: dict[str, list[Literal]], terms: dict[str, str]) -> dict[str, Any]:
    """Labels other than the name are kept as `aliases`."""
    values: dict[str, list[Any]] = defaultdict(list)
    name = _name(said)
    for predicate, literals in said.items():
        if predicate == _LABEL or terms[predicate] == "name":
            values["aliases"] += (str(each) for each in literals if str(each) != name)
        else:
            key = predicate if terms[predicate] == "uri" else terms[predicate]
            values[key] += map(_value, literals)
    properties = {}
    for key, found in values.items():
        found = list(dict.fromkeys(found))
        if len({float if type(each) is int else type(each) for each in found}) > 1:
            found = list(map(str, found))
        if found:
            properties[key] = found if len(found) > 1 else found[0]
    return properties


def _value(literal: Literal) -> Any:
    value = float(literal.value) if isinstance(literal.value, Decimal) else literal.value
    if str(literal.datatype).endswith("#gYear") and re.fullmatch(r"-?\d{4}", str(literal)[:5]):
        return int(str(literal)[:5])
    if type(value) in (int, float) and not (abs(value) < 2**63 and math.isfinite(value)):
        return value if type(value) is float and math.isfinite(value) else str(literal)
    return value if type(value) in (bool, int, float, date) else str(literal)
