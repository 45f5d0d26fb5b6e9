"""What stored turns and lessons show of a source that is being removed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

from clew.agent.english.words import FUNCTION_WORDS
from clew.agent.excluding import scrub_turns
from clew.agent.results import Passage, Result
from clew.cypher.guard import tokens_of
from clew.graph_store.connection import Transaction
from clew.graph_store.documents.shelf import Shelf, Stored
from clew.graph_store.graph import Edge, Graph, Vertex
from clew.graph_store.space import Space
from clew.graph_store.together import within
from clew.graph_store.triples import Triple
from clew.graph_store.turns import all_turns

_RUN = 5
"""So many words in a row are a quotation. A longer value is known by its opening."""

Words = tuple[str, ...]


class Traces:
    def __init__(
        self, space: Space, documents: Sequence[Stored], graphs: tuple[Graph, Graph] | None
    ) -> None:
        """`graphs` holds the graph before and after."""
        self._space, self._documents = space, documents
        self._before, self._after = graphs or (Graph(), Graph())
        self._texts: set[str] = set()

    def remove(self, transaction: Transaction) -> None:
        space, names = within(self._space, transaction), {each.name for each in self._documents}
        results = (Result.model_validate_json(turn.result) for turn in all_turns(space))
        # By the document's name, since a turn may quote an earlier version of it.
        texts = {
            each.text for result in results for each in result.passages if each.source in names
        }
        keys = [each.key for each in self._documents]
        self._texts = texts and texts - Shelf(space).surviving(list(texts), keys)
        scrub_turns(space, self)

    def are_in(self, text: str) -> bool:
        words = _words(text)
        runs = (words[at : at + n + 1] for at in range(len(words)) for n in range(_RUN))
        return any(run in self._runs for run in runs)

    def are_named_in(self, text: str) -> bool:
        return any(name in text for name in (*self._terms, *(x.name for x in self._documents)))

    def were_read(self, result: Result) -> bool:
        facts = [fact for each in result.evidence for fact in each.facts]
        nodes = [*result.answers, *(end for fact in facts for end in (fact.start, fact.end))]
        nodes += [value.node for each in result.evidence for value in each.values]
        tokens = {each.strip("`") for each in tokens_of(result.cypher or "")}
        return (
            any(each.cited and self._is_gone(each) for each in result.passages)
            or any(x.key not in self._after.nodes and self._labels & {*x.labels} for x in nodes)
            or any((fact.start.key, fact.type, fact.end.key) in self._edges for fact in facts)
            or any(term.lower() in tokens for term in self._terms)
        )

    def off(self, result: Result) -> Result:
        passages = tuple(each for each in result.passages if not self._is_gone(each))
        readings = tuple(
            each.model_copy(update={"answers": ()})
            for each in result.interpretations
            if each.fate == "chosen"
        )
        margins = {"steps": (), "communities": (), "interpretations": readings}
        return result.model_copy(update=margins | {"passages": passages})

    def _is_gone(self, passage: Passage) -> bool:
        return passage.text in self._texts

    @cached_property
    def _labels(self) -> set[str]:
        """Those that lose a node."""
        before, after = self._before.nodes, self._after.nodes
        return {label for key in before.keys() - after.keys() for label in before[key].labels}

    @cached_property
    def _edges(self) -> set[Triple]:
        return set(_triples(self._before)).difference(_triples(self._after))

    @cached_property
    def _terms(self) -> set[str]:
        """The labels and types that are no more."""
        labels = {label for node in self._after.nodes.values() for label in node.labels}
        types = {type for _, type, _ in _triples(self._after)}
        return (self._labels - labels) | ({type for _, type, _ in self._edges} - types)

    @cached_property
    def _runs(self) -> set[Words]:
        quoted = (_words(text) for text in self._texts)
        runs = {words[at : at + _RUN] for words in quoted for at in range(len(words) - _RUN + 1)}
        return runs | set(_values(self._before)).difference(_values(self._after))


def _words(text: str) -> Words:
    return tuple(re.findall(r"\w+", text))


def _triples(graph: Graph) -> Iterator[Triple]:
    yield from graph.bare
    yield from (edge[:3] for edge in graph.edges.values())


def _values(graph: Graph) -> Iterator[Words]:
    """Those that would not turn up by chance, as a number or one ordinary word would."""
    items: Iterable[Vertex | Edge] = chain(graph.nodes.values(), graph.edges.values())
    for item in items:
        for value in item.properties.values():
            for text in value if isinstance(value, list) else (value,):
                if isinstance(text, str) and len(text) > 3 and not text.isdigit():
                    words = _words(text)[:_RUN]
                    if len(words) > 1 or not (text.islower() or text.lower() in FUNCTION_WORDS):
                        yield words
