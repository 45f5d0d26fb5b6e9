"""The tagger's network: the lower layers of MiniLM, three classifiers and a biaffine parser.

`python -m training.tagger.network START.npz` fetches MiniLM and writes the starting weights.
"""

import sys

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from clew.agent.english.encoding import LONGEST, SHAPES
from clew.agent.english.labels import ACTS, ENTITIES, RELATIONS, TAGS

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS, WIDTH, HEADS, PAIR, REACH = 4, 384, 12, 192, 12
NEVER = -1e4
_STEP = 0.35
"""Of the four-bit word vectors, in standard deviations: near the best for a normal distribution."""
_PARTS = {
    "project": [f"attention.self.{part}" for part in ("query", "key", "value")],
    "merge": ["attention.output.dense"],
    "first_norm": ["attention.output.LayerNorm"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
    "second_norm": ["output.LayerNorm"],
}


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project, self.merge = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = (nn.LayerNorm(WIDTH, eps=1e-12) for _ in range(2))
        self.drop = nn.Dropout(0.1)

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        q, k, v = self.project(x).unflatten(2, (3 * HEADS, -1)).transpose(1, 2).split(HEADS, dim=1)
        weights = (q @ k.transpose(2, 3) * (WIDTH // HEADS) ** -0.5 + bias).softmax(-1)
        x = self.first_norm(x + self.drop(self.merge((weights @ v).transpose(1, 2).flatten(2))))
        return self.second_norm(x + self.drop(self.narrow(F.gelu(self.widen(x)))))


class Encoder(nn.Module):
    """The word pieces stay frozen, so words that training never saw keep their meaning."""

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("table", torch.zeros(30522, WIDTH // 2, dtype=torch.uint8))
        self.register_buffer("steps", torch.zeros(30522, 1))
        self.positions, self.norm = nn.Embedding(LONGEST, WIDTH), nn.LayerNorm(WIDTH, eps=1e-12)
        self.layers, self.drop = nn.ModuleList(Layer() for _ in range(LAYERS)), nn.Dropout(0.1)

    def forward(self, pieces: Tensor, extra: Tensor, bias: Tensor) -> Tensor:
        packed = self.table[pieces].float()
        high = (packed / 16).floor()
        x = (torch.cat([high, packed - 16 * high], dim=-1) - 7.5) * self.steps[pieces]
        x = self.drop(self.norm(x + extra + self.positions.weight[: pieces.shape[1]]))
        for layer in self.layers:
            x = layer(x, bias)
        return x


def _distances(count: int, device: torch.device) -> Tensor:
    places = torch.arange(count, device=device)
    return (places[None] - places[:, None]).clamp(-REACH, REACH) + REACH


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.shapes = Encoder(), nn.Embedding(SHAPES, WIDTH)
        self.nearness = nn.Parameter(torch.zeros(HEADS, 2 * REACH + 1))
        self.sizes = [len(TAGS), len(ENTITIES), len(ACTS), 1, 2 * REACH + 1, *[PAIR] * 4]
        self.mix = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Dropout(0.1))
        self.read, self.relate = nn.Linear(WIDTH, sum(self.sizes)), nn.Linear(PAIR, len(RELATIONS))
        nn.init.zeros_(self.shapes.weight)

    def forward(self, pieces: Tensor, shapes: Tensor, firsts: Tensor) -> tuple[Tensor, ...]:
        """Scores of tags, entities, acts and arcs, and the two halves of a relation's features."""
        nearness = F.one_hot(_distances(pieces.shape[1], pieces.device), 2 * REACH + 1).float()
        bias = (nearness @ self.nearness.T * 10).permute(2, 0, 1)
        bias = bias + (pieces == 0).float()[:, None, None] * NEVER
        x = self.encoder(pieces, self.shapes(shapes), bias)
        x = x.gather(1, firsts[..., None].expand(-1, -1, WIDTH))
        read = self.read(x + self.mix(x)).float().split(self.sizes, dim=-1)
        tags, entities, acts, heading, reach, below, above, dependent, head = read
        distances = _distances(firsts.shape[1], pieces.device)
        arcs = below @ above.transpose(1, 2) * PAIR**-0.5 + heading.transpose(1, 2)
        arcs = arcs + reach.gather(2, distances.expand(firsts.shape[0], -1, -1))
        return tags, entities, acts, arcs + (firsts == 0).float()[:, None] * NEVER, dependent, head

    def relations(self, dependent: Tensor, head: Tensor) -> Tensor:
        return self.relate(F.relu(dependent + head))

    def start_from(self, path: str) -> None:
        start = {name: torch.from_numpy(array) for name, array in np.load(path).items()}
        for name in [name for name in start if f"{name}.scales" in start]:
            start[name] = start[name] * start.pop(f"{name}.scales")
        self.encoder.load_state_dict(start)


def write_start(path: str) -> None:
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file

    weights = load_file(hf_hub_download(ENCODER, "model.safetensors"))
    words = weights["embeddings.word_embeddings.weight"]
    shared = words.mean(axis=0) + weights["embeddings.token_type_embeddings.weight"][0]
    words = words - words.mean(axis=0)
    steps = words.std(axis=1, keepdims=True) * _STEP
    high, low = np.split(np.round(words / steps + 7.5).clip(0, 15).astype(np.uint8), 2, axis=1)
    start = {"table": high * 16 + low, "steps": steps}
    start["positions.weight"] = weights["embeddings.position_embeddings.weight"][:LONGEST] + shared
    for part in ("weight", "bias"):
        start[f"norm.{part}"] = weights[f"embeddings.LayerNorm.{part}"]
        for at in range(LAYERS):
            for name, sources in _PARTS.items():
                found = [weights[f"encoder.layer.{at}.{source}.{part}"] for source in sources]
                key, array = f"layers.{at}.{name}.{part}", np.concatenate(found)
                if array.ndim == 2:
                    start[f"{key}.scales"] = np.abs(array).max(axis=1, keepdims=True) / 127
                    array = np.round(array / start[f"{key}.scales"]).astype(np.int8)
                start[key] = array
    np.savez_compressed(path, **start)


if __name__ == "__main__":
    write_start(sys.argv[1])
