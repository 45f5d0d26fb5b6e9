"""Fetches the two pretrained models, and writes what Clew takes from them.

`python -m training.pretrained START.npz` writes the vocabulary and the word vectors into the
package, and the encoder's starting weights to START.npz.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from transformers import AutoModel, AutoTokenizer

from clew.agent.language.lexicon import MODEL_FOLDER, has_vector

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WORD_MODEL = "sentence-transformers/all-mpnet-base-v2"
DIMENSIONS = 128


def to_bytes(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scales = np.abs(rows).max(axis=1, keepdims=True) / 127
    return np.round(rows / scales).astype(np.int8), scales.astype(np.float32)


@torch.inference_mode()
def word_vectors(words: list[str]) -> np.ndarray:
    """Each word embedded alone, centred and cut down to its main directions."""
    tokenizer, model = (
        AutoTokenizer.from_pretrained(WORD_MODEL),
        AutoModel.from_pretrained(WORD_MODEL),
    )
    batches = (words[at : at + 256] for at in range(0, len(words), 256))
    encoded = (tokenizer(batch, return_tensors="pt", padding=True) for batch in batches)
    rows = torch.cat([model(**batch).last_hidden_state.mean(dim=1) for batch in encoded])
    rows = torch.nn.functional.normalize(rows)
    rows -= rows.mean(dim=0)
    directions = torch.linalg.eigh(rows.T @ rows).eigenvectors[:, -DIMENSIONS:]
    return (rows @ directions).numpy()


def main(start: Path) -> None:
    pieces = Path(hf_hub_download(ENCODER, "vocab.txt")).read_text("utf-8").rstrip("\n").split("\n")
    (MODEL_FOLDER / "vocabulary.txt").write_text("\n".join(pieces), "utf-8")
    weights = load_file(hf_hub_download(ENCODER, "model.safetensors"))
    table, scales = to_bytes(weights.pop("embeddings.word_embeddings.weight"))
    halves = {name: array.astype(np.float16) for name, array in weights.items()}
    np.savez(start, table=table, scales=scales, **halves)
    np.save(MODEL_FOLDER / "vectors.npy", to_bytes(word_vectors([*filter(has_vector, pieces)]))[0])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
