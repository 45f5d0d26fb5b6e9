"""A Hugging Face checkpoint that is converted once, kept in the cache, and opened at first use."""

import hashlib
import json
import threading
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from clew.agent.models.hub import model_file
from clew.agent.models.sessions import open_session
from clew.graph_store.errors import UserError
from clew.graph_store.progress import Progress, silent
from clew.graph_store.server.cache import cache_folder

_FORM = 2
"""Raise it when `converting` would write a different graph."""


class Checkpoint:
    """Thread-safe. It reads a pair of texts, such as a question and a passage."""

    def __init__(self, model: str, adapter: Path | None = None, words: str = "") -> None:
        """`words` names the model whose tokenizer it shares, if it publishes none in one file."""
        self.model, self._adapter, self._words = model, adapter, words or model
        self._lock = threading.Lock()
        self._parts: tuple[Any, Any] | None = None

    def open(self, progress: Progress = silent) -> tuple[Any, Any]:
        """Its tokenizer and its session."""
        with self._lock:
            if self._parts is None:
                from tokenizers import Tokenizer

                words = model_file(self._words, "tokenizer.json", progress)
                tokenizer = Tokenizer.from_file(str(words))
                tokenizer.no_padding()
                tokenizer.no_truncation()
                tokenizer.encode_special_tokens = True  # "[SEP]" in a text is only text.
                self._parts = tokenizer, open_session(str(self._converted(progress)))
            return self._parts

    def pieces(self, text: str, most: int, overlap: int = 0) -> Any:
        """The text's first word pieces. The rest are in `overflowing`, in windows of that size."""
        encoding = self.open()[0].encode(text, add_special_tokens=False)
        encoding.truncate(most, overlap)
        return encoding

    def run(self, first: Any, second: Any) -> tuple[Any, NDArray[np.float32]]:
        """The two sets of pieces as the model saw them, and its output."""
        tokenizer, session = self.open()
        pair = tokenizer.post_process(first, second)
        ids, types = np.array([pair.ids], np.int64), np.array([pair.type_ids], np.int64)
        return pair, session.run(None, {"ids": ids, "types": types})[0][0]

    def _converted(self, progress: Progress) -> Path:
        weights = model_file(self.model, "model.safetensors", progress)
        stamp = f"{_FORM} {weights.resolve()} {weights.stat().st_size}"
        stamp += hashlib.sha256(self._adapter.read_bytes()).hexdigest() if self._adapter else ""
        digest = hashlib.sha256(stamp.encode()).hexdigest()[:16]
        path = cache_folder() / "models" / f"{Path(self.model).name}-{digest}.onnx"
        if path.is_file():
            return path
        from clew.agent.models.converting import convert

        config = json.loads(model_file(self.model, "config.json", progress).read_bytes())
        progress(f"Preparing {self.model}", 0, None)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                if not path.is_file():
                    convert(weights, config, path.with_suffix(".part"), self._adapter)
                    path.with_suffix(".part").replace(path)
        except OSError as error:
            raise UserError(
                f"Cannot keep {self.model} in {path.parent}: {error.strerror or error}. "
                "Set CLEW_CACHE to a folder that you can write to."
            ) from error
        return path
