"""Fetches the two pretrained models, and writes what Clew takes from them.

The vocabulary, the word pieces and the word vectors go into the package, and the encoder's
starting weights into the work folder.
"""

from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from transformers import AutoModel, AutoTokenizer

from clew.agent.parser.lexicon import MODEL_FOLDER, has_vector
from training.options import options_of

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


def fetch(start: Path, encoder: str) -> None:
    weights = load_file(hf_hub_download(encoder, "model.safetensors"))
    weights = {name.removeprefix("bert."): array for name, array in weights.items()}
    table, scales = to_bytes(weights.pop("embeddings.word_embeddings.weight"))
    halves = {name: array.astype(np.float16) for name, array in weights.items()}
    np.savez(start, **halves)
    rows = np.zeros(len(table), [("steps", np.int8, table.shape[1]), ("scale", np.float32, (1,))])
    rows["steps"], rows["scale"] = table, scales
    np.save(MODEL_FOLDER / "pieces.npy", rows)


def main(start: Path, encoder: str) -> None:
    fetch(start, encoder)
    pieces = Path(hf_hub_download(encoder, "vocab.txt")).read_text("utf-8").rstrip("\n").split("\n")
    (MODEL_FOLDER / "vocabulary.txt").write_text("\n".join(pieces), "utf-8")
    np.save(MODEL_FOLDER / "vectors.npy", to_bytes(word_vectors([*filter(has_vector, pieces)]))[0])


if __name__ == "__main__":
    given = options_of()
    if not (given.work / "start.npz").exists():
        main(given.work / "start.npz", given.encoder)
