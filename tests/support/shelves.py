"""Made-up documents, and an embedder that needs no model."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clew.agent.english.terms import terms
from clew.graph_store.sources import Document, Part

ARTICLES = {
    "The Salt Orchard": "The Salt Orchard is a 1961 drama film directed by Ilse Varnhagen.",
    "Ilse Varnhagen": "Ilse Varnhagen was born in Tromsdal in 1920 and died in 1988.",
    "Glass Harbour": "Glass Harbour is a 1974 comedy film directed by Pieter Okonkwo.",
    "Pieter Okonkwo": "Pieter Okonkwo was born in Lindholm in 1931.",
    "Odile Marsh": "Odile Marsh is a film director who was born in Carrow.",
    "Bruno Tal": "Bruno Tal is a film director. He was born on a salt farm with an orchard.",
    "Nadia Crewe": "Nadia Crewe is a film director and writer, born in Westmere.",
    "Tromsdal": "Tromsdal is a fishing town at the mouth of the river Aune.",
}
TOPICS = {
    "bread": "dough yeast flour oven crust loaf knead starter rye bake",
    "stars": "telescope galaxy nebula orbit comet planet eclipse lens moon quasar",
    "boats": "sail hull keel anchor harbour mast rudder tide deck mooring",
}


@dataclass(frozen=True)
class WordEmbedder:
    """Texts are as alike as their words are."""

    name: str = "words"
    size: int = 256

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        vectors = np.full((len(texts), self.size), 1e-3, np.float32)
        for row, text in enumerate(texts):
            for term in terms(text):
                vectors[row, zlib.crc32(term.encode()) % self.size] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def document(name: str, *texts: str, folder: str = "/shelf") -> Document:
    return Document(f"{folder}/{name}", name, "prose", tuple(map(Part, texts)))


def articles(titled: bool = True) -> Document:
    parts = (Part(text, title, title if titled else "") for title, text in ARTICLES.items())
    return Document("/shelf/articles.jsonl", "articles.jsonl", "prose", tuple(parts))


def on_topic(topic: str, numbers: range) -> list[Document]:
    """Notes that each hold seven of the topic's ten words."""
    words = TOPICS[topic].split() * 2
    return [
        document(f"{topic}{n}.txt", f"{topic} {' '.join(words[n % 10 :][:7])} {n}.")
        for n in numbers
    ]
