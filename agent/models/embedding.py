"""Sentence embeddings, and the small model that makes them on this machine."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from clew.agent.models.hub import model_file
from clew.agent.models.sessions import open_session
from clew.agent.models.thinning import thinned

Vectors = NDArray[np.float32]
LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2"
_DIMENSIONS = 384
_READ = 512
"""The word pieces of a text that are there to be thinned."""


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Vectors can be compared only if embedders of the same name made them."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text."""


class LocalEmbedder:
    """Thread-safe. The model is fetched and opened at its first use."""

    name = LOCAL_MODEL

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._parts: tuple[Any, Any] | None = None

    def embed(self, texts: Sequence[str]) -> Vectors:
        rows = [self._token_vectors(text).mean(axis=0) for text in texts]
        vectors = np.array(rows, np.float32).reshape(len(texts), _DIMENSIONS)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)

    def _token_vectors(self, text: str) -> Vectors:
        """One text a run: the model scales by the whole batch, so company would change a vector."""
        tokenizer, session = self._opened()
        encoding = tokenizer.encode(text)
        first, *body, last = encoding.ids
        kept = (body[place] for place in thinned(encoding.tokens[1:-1]))
        ids = np.array([[first, *kept, last]], np.int64)
        ones = np.ones_like(ids)
        inputs = {"input_ids": ids, "attention_mask": ones, "token_type_ids": ones - 1}
        vectors: Vectors = session.run(None, inputs)[0][0]
        return vectors

    def _opened(self) -> tuple[Any, Any]:
        with self._lock:
            if self._parts is None:
                from tokenizers import Tokenizer

                tokenizer = Tokenizer.from_file(str(model_file(LOCAL_MODEL, "tokenizer.json")))
                tokenizer.no_padding()
                tokenizer.enable_truncation(_READ)
                weights = model_file(LOCAL_MODEL, "onnx/model_quantized.onnx")
                self._parts = tokenizer, open_session(str(weights))
            return self._parts


@cache
def local_embedder() -> LocalEmbedder:
    return LocalEmbedder()
