"""Embeddings from an OpenAI-compatible server."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count
from time import sleep
from typing import Any

import numpy as np

from clew.agent.llm.client.endpoint import connection
from clew.agent.llm.client.faults import fault_of
from clew.agent.llm.client.session import FIRST_WAIT, LONGEST_WAIT, RETRIES
from clew.agent.models.embedding import Embedder, Vectors, local_embedder
from clew.agent.settings import Settings
from clew.graph_store.errors import UserError

_BATCH = 64
_LONGEST = 2_000
"""In characters: about the 512 tokens that small embedding models take."""


class ServerEmbedder:
    """Thread-safe. A failure is an error, since no other model's vectors could stand in."""

    def __init__(self, settings: Settings, model: str) -> None:
        self._settings = settings
        self.name = model

    def embed(self, texts: Sequence[str]) -> Vectors:
        sent = [text[:_LONGEST].encode(errors="replace").decode().strip() or "." for text in texts]
        sent = sent or ["."]  # even no rows have a width
        rows = [row for at in range(0, len(sent), _BATCH) for row in self._ask(sent[at:][:_BATCH])]
        try:
            vectors = np.array(rows, np.float32)
        except (TypeError, ValueError):
            vectors = np.zeros(0, np.float32)
        if vectors.ndim != 2 or len(vectors) != len(sent):
            raise self._failure("the server did not give one vector for each text")
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        if not (np.isfinite(lengths) & (lengths > 0)).all():
            raise self._failure("the server gave vectors of no length")
        return np.asarray(vectors / lengths, np.float32)[: len(texts)]

    def _ask(self, texts: list[str]) -> list[list[float]]:
        client = self._client
        for retries in count():
            try:
                return list(client.embed_documents(texts))
            except Exception as error:  # the client's, on any server's reply
                fault = fault_of(error, self._settings)
            wait = FIRST_WAIT * 2**retries if fault.retry_after is None else fault.retry_after
            if fault.kind != "busy" or retries == RETRIES or wait > LONGEST_WAIT:
                break
            sleep(wait)
        raise self._failure(fault.reason)

    @cached_property
    def _client(self) -> Any:
        from langchain_openai import OpenAIEmbeddings

        return OpenAIEmbeddings(
            model=self.name,
            check_embedding_ctx_length=False,  # or it sends token ids, which few servers take
            timeout=self._settings.request_seconds,
            **connection(self._settings),
        )

    def _failure(self, reason: str) -> UserError:
        return UserError(
            f"Cannot embed with {self.name} at {self._settings.openai_base_url}: {reason}. "
            "Check CLEW_EMBEDDING_MODEL and OPENAI_BASE_URL."
        )


def embedder_for(settings: Settings) -> Embedder:
    if settings.embedding_model is None:
        return local_embedder()
    return ServerEmbedder(settings, settings.embedding_model)
