"""Writing a space's documents. The caller holds the space's lock, except to set facts."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from clew.cypher.statements import statement
from clew.graph_store.connection import Transaction
from clew.graph_store.documents.naming import key_prefix, passage_label, terms_index, vector_index
from clew.graph_store.errors import UserError
from clew.graph_store.journal import Journal
from clew.graph_store.space import Space

Vector = list[float]
_REMOVAL_BATCH = 1_000
_PASSAGE_BYTES = 5_000
_TEXT_BATCH = 256


class Mention(NamedTuple):
    folded: str
    name: str
    about: bool
    """Whether the passage describes or defines the entity, and does not just name it."""
    weight: float
    """Under 1 for a guess, such as a part of a longer name."""


class Stored(NamedTuple):
    key: str
    digest: str | None
    passages: int
    name: str
    kind: str


class NewPassage(NamedTuple):
    document: str
    properties: dict[str, Any]
    mentions: Sequence[Mention]


@dataclass
class Batch:
    """Some of a load's writes. A long document begins in one and ends in a later one."""

    begun: list[dict[str, Any]] = field(default_factory=list)
    added: list[NewPassage] = field(default_factory=list)
    moved: list[dict[str, Any]] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)


class Shelf:
    def __init__(self, space: Space) -> None:
        self._space, self._records = space.name, space.records
        self._label = passage_label(space.name)
        self.prefix = key_prefix(space.name)

    def documents(self) -> dict[str, Stored]:
        """By path."""
        return {path: Stored(*rest) for path, *rest in self._read("stored")["documents"]}

    def passage_keys(self, document: str) -> list[str]:
        return list(self._read("passage_keys", document=document)["keys"])

    def surviving(self, texts: Sequence[str], gone: Sequence[str]) -> set[str]:
        return set(self._read("surviving", texts=texts, gone=gone)["texts"])

    def entities(self) -> set[str]:
        return set(self._read("entities", prefix=self.prefix)["keys"])

    def count_passages(self) -> int:
        query = statement("documents.count_passages", label=self._label)
        return int(self._records.read(query)[0]["passages"])

    def write(self, journal: Journal, batch: Batch, vectors: Sequence[Vector]) -> None:
        if not all(math.isfinite(sum(vector)) for vector in vectors):
            raise UserError("The embedding model gave a vector that is not all numbers.")
        passages = [
            {"document": each.document, "properties": each.properties, "vector": vector}
            for each, vector in zip(batch.added, vectors, strict=True)
        ]
        names = {self.prefix + m.folded: m.name for each in batch.added for m in each.mentions}
        mentions = [
            (each.properties["key"], [(self.prefix + m[0], *m[2:]) for m in each.mentions])
            for each in batch.added
        ]
        steps: list[tuple[str, str, Sequence[Any]]] = [
            (statement("documents.begin"), "documents", batch.begun),
            (statement("documents.add_passages", label=self._label), "passages", passages),
            (statement("documents.add_entities"), "entities", list(names.items())),
            (statement("documents.add_mentions"), "mentions", mentions),
            (statement("documents.move_passages"), "places", batch.moved),
        ]
        for query, name, rows in steps:
            if rows:
                journal.add(query, {name: rows})
        for start in range(0, len(batch.removed), _REMOVAL_BATCH):
            keys = batch.removed[start : start + _REMOVAL_BATCH]
            size = _PASSAGE_BYTES * len(keys)
            journal.add(statement("documents.remove_passages"), {"keys": keys}, deletes=size)

    def remove(self, journal: Journal, document: str) -> None:
        keys = self.passage_keys(document)
        self.write(journal, Batch(removed=keys), [])
        journal.add(statement("documents.remove_document"), {"document": document})

    def start_anew(self, journal: Journal, embedder: str, dimensions: int) -> None:
        """For a space with no passages, which may have had another embedder's."""
        self.drop_vector_index()
        params = {"embedder": embedder, "dimensions": dimensions}
        journal.add(statement("documents.set_embedder"), params)

    def set_embedder(self, name: str, dimensions: int) -> None:
        self._write("set_embedder", embedder=name, dimensions=dimensions)

    def create_indexes(self, dimensions: int) -> None:
        """They fill in the background, until `publish`."""
        words, vectors = terms_index(self._space), vector_index(self._space)
        query = statement("documents.create_text_index", index=words, label=self._label)
        self._records.change_schema(query)
        query = statement("documents.create_vector_index", index=vectors, label=self._label)
        self._records.write(query, {"dimensions": dimensions})

    def drop_vector_index(self) -> None:
        self._records.change_schema(statement("store.drop_index", name=vector_index(self._space)))

    def publish(self, indexed: bool) -> None:
        """Let questions see what the space now holds."""
        for index in (terms_index(self._space), vector_index(self._space)) if indexed else ():
            self._records.read(statement("store.await_index"), {"index": index})
        query = statement("documents.publish", label=self._label)
        self._records.write(query, {"space": self._space})

    def embedded(self, label: str) -> Iterator[list[list[str]]]:
        """The key, context and text of all that has this label and a vector, in batches."""
        query, after = statement("documents.texts", label=label), ""
        scope = {"prefix": self.prefix, "batch": _TEXT_BATCH}
        while rows := self._records.read(query, {**scope, "after": after})[0]["texts"]:
            yield rows
            after = rows[-1][0]

    def set_vectors(self, label: str, vectors: Mapping[str, Vector], **properties: str) -> None:
        params = {"rows": list(vectors.items()), "properties": properties}
        self._records.write(statement("documents.set_vectors", label=label), params)

    def without_facts(self) -> list[str]:
        """The keys of the passages that no chat model has read, but for those of code."""
        query = statement("documents.without_facts", label=self._label)
        return list(self._records.read(query)[0]["keys"])

    def set_facts(
        self, passage: str, facts: Sequence[tuple[str, str, str, str]], folded: Mapping[str, str]
    ) -> None:
        """`folded` gives the entity of each subject and object."""
        keys = {name: self.prefix + each for name, each in folded.items()}
        ends = [(keys[s], "subject", relation, o) for s, relation, o, _ in facts]
        ends += [(keys[o], "object", relation, s) for s, relation, o, _ in facts]
        scope = {"space": self._space, "passage": passage}

        def work(transaction: Transaction) -> None:
            def run(name: str, **params: Any) -> list[dict[str, Any]]:
                return transaction.run(statement(f"documents.{name}"), {**scope, **params})

            [before] = run("clear_facts", facts=json.dumps(facts))
            if not before["found"]:
                raise UserError(f"This space has no passage with the key {passage!r}.")
            run("add_entities", entities=[(key, name) for name, key in keys.items()])
            run("state_facts", ends=ends)
            run("remove_unused", entities=before["entities"])

        self._records.transact(work)

    def _read(self, name: str, **params: Any) -> dict[str, Any]:
        query = statement(f"documents.{name}")
        return self._records.read(query, {"space": self._space, **params})[0]

    def _write(self, name: str, **params: Any) -> None:
        self._records.write(statement(f"documents.{name}"), {"space": self._space, **params})
