"""Examples padded into batches, and what the network makes of one."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from clew.agent.parser.actions import pointer
from clew.agent.parser.lexicon import lexicon
from training.examples import UNTAGGED, Example
from training.network import Network

Batch = dict[str, Tensor]
ENCODER_INPUTS = (
    *("pieces", "positions", "segments", "pooling", "sorts"),
    *("traits", "vectors", "owners", "ties", "pairs"),
)
_PADDING = {"segments": -1, "owners": -1, "tags": UNTAGGED, "targets": UNTAGGED}
_UNKNOWN_PIECE, _FIRST_WORD_PIECE = 100, 2100


def batches_of(examples: list[Example], size: int) -> list[Batch]:
    """Those of like length go together."""
    ordered = sorted(examples, key=lambda each: len(each["pieces"]) + len(each["sorts"]))
    return [_padded(ordered[at : at + size]) for at in range(0, len(ordered), size)]


def _padded(examples: list[Example]) -> Batch:
    """To a few round sizes, since the libraries tune themselves anew for each."""
    pieces, items, steps = (
        -(-max(len(example[name]) for example in examples) // unit) * unit
        for name, unit in (("pieces", 8), ("sorts", 8), ("targets", 4))
    )
    leading = {
        **dict.fromkeys(("pieces", "positions", "segments"), (pieces,)),
        **dict.fromkeys(("ties", "pairs"), (items, items)),
        **dict.fromkeys(("state", "targets"), (steps,)),
        **dict.fromkeys(("waiting", "cues"), (steps, pointer(items))),
        "pooling": (items, pieces),
    }
    batch = {}
    for name in examples[0]:
        arrays = [example[name] for example in examples]
        shape = leading.get(name, (items,))
        shape += arrays[0].shape[len(shape) :]
        padded = np.full((len(arrays), *shape), _PADDING.get(name, 0), arrays[0].dtype)
        for row, array in enumerate(arrays):
            padded[(row, *map(slice, array.shape))] = array
        batch[name] = torch.from_numpy(padded)
    return batch


def embedded(pieces: Tensor, is_training: bool) -> Tensor:
    """Hiding a few pieces makes a model lean on context and likeness, as new words need."""
    hidden = (torch.rand(pieces.shape) < 0.03 * is_training) & (pieces > _FIRST_WORD_PIECE)
    shown = pieces.masked_fill(hidden, _UNKNOWN_PIECE).numpy()
    return torch.from_numpy(lexicon().embedded({"pieces": shown})["pieces"])


def predict(network: Network, batch: Batch) -> tuple[Tensor, Tensor]:
    """Log probabilities of the actions, and scores of the tags."""
    pieces = embedded(batch["pieces"], network.training)
    with torch.autocast("cpu", torch.bfloat16):
        keys, memory, tags, absent = network.encoder(pieces, *map(batch.get, ENCODER_INPUTS[1:]))
        inputs = batch["state"], batch["waiting"], batch["cues"]
        return network.decoder(keys, memory, absent, *inputs), tags.float()


def loss_of(network: Network, batch: Batch) -> Tensor:
    """Summed over the examples."""
    scores, tags = predict(network, batch)
    allowed = batch["cues"] > 0
    spread = -(scores * allowed).sum(-1) / allowed.sum(-1).clamp(min=1)
    actions = F.nll_loss(scores.flatten(0, 1), batch["targets"].flatten(), reduction="sum")
    tagging = F.cross_entropy(tags.flatten(0, 1), batch["tags"].flatten(), reduction="sum")
    return actions + 0.003 * spread.sum() + 0.4 * tagging


@torch.no_grad()
def exact(network: Network, batches: list[Batch]) -> float:
    """The share of examples whose every action is the likeliest."""
    network.eval()
    right = [
        ((predict(network, each)[0].argmax(-1) == each["targets"]) | (each["targets"] < 0)).all(-1)
        for each in batches
    ]
    return torch.cat(right).float().mean().item()
