"""Trains the tagger: `python -m training.tagger.train START.npz BANKS.json.gz OUT.onnx`."""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from torch.utils.data import DataLoader, IterableDataset

from clew.agent.english.encoding import LONGEST, encode
from clew.agent.english.labels import ACTS, ENTITIES, RELATIONS, TAGS
from training.tagger.export import export
from training.tagger.messages import Messages
from training.tagger.network import NEVER, Network
from training.tagger.phrases import Word

UNKNOWN = -100
_IDS = [{label: at for at, label in enumerate(each)} for each in (TAGS, ENTITIES, RELATIONS, ACTS)]
_PADDING = (0, 0, 0, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, 0)
_LENGTHS = 4
"""Messages are sorted into this many batches by length, to save padding."""


def rows(words: list[Word]) -> tuple[list[int], ...]:
    """The network's three inputs; then tags, entities, heads, relations, and acts as bits."""
    tags, entities, relations, acts = _IDS
    places = {word: at for at, word in enumerate(words)}
    return (
        *encode([word.text for word in words]),
        [tags.get(word.tag, UNKNOWN) for word in words],
        [entities.get(word.entity, UNKNOWN) for word in words],
        [places.get(word.head, UNKNOWN) for word in words],
        [
            relations.get(word.relation, UNKNOWN) if word.head in places else UNKNOWN
            for word in words
        ],
        [sum(1 << acts[act] for act in set(word.acts)) for word in words],
    )


class Batches(IterableDataset):
    def __init__(self, messages: Messages, size: int) -> None:
        self.messages, self.size = messages, size

    def __iter__(self) -> Iterator[Tensor]:
        self.messages.rng.seed(torch.initial_seed())
        while True:
            drawn = (rows(self.messages.draw()) for _ in range(_LENGTHS * self.size))
            kept = sorted((e for e in drawn if len(e[0]) <= LONGEST), key=lambda e: len(e[0]))
            for at in self.messages.rng.sample(range(_LENGTHS), _LENGTHS):
                yield _padded(kept[at * self.size : (at + 1) * self.size])


def _padded(examples: list[tuple[list[int], ...]]) -> Tensor:
    batch = np.empty((len(_PADDING), len(examples), max(len(e[0]) for e in examples)), np.int16)
    batch[:] = np.array(_PADDING)[:, None, None]
    for at, example in enumerate(examples):
        for field, row in enumerate(example):
            batch[field, at, : len(row)] = row
    return torch.from_numpy(batch)


def losses(network: Network, batch: Tensor) -> Tensor:
    pieces, shapes, firsts, *labels, allowed = batch.long()
    tags, entities, acts, arcs, dependent, head = network(pieces, shapes, firsts)
    head = head.gather(1, labels[2].clamp(min=0)[..., None].expand_as(head))
    scores = tags, entities, arcs, network.relations(dependent, head)
    words = (allowed > 0).sum()
    found = [
        F.cross_entropy(own.float().flatten(0, 1), label.flatten(), reduction="sum") / words
        for own, label in zip(scores, labels, strict=True)
    ]
    barred = (allowed[..., None] >> torch.arange(len(ACTS), device=batch.device)) & 1 == 0
    acts = acts.log_softmax(-1)
    missed = -0.98 * (acts + barred * NEVER).logsumexp(-1) - 0.02 * acts.mean(-1)
    # A short message's act matters as much as a long one's.
    weights = (allowed > 0) / (allowed > 0).sum(1, keepdim=True).sqrt()
    return torch.stack([*found, (missed * weights).sum() / weights.sum()])


def train(network: Network, batches: DataLoader, seconds: float, rate: float, device: str) -> None:
    own = [p for name, p in network.named_parameters() if not name.startswith("encoder.")]
    peaks = rate, 1.5e-3
    groups = [{"params": network.encoder.parameters()}, {"params": own}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    weights = torch.tensor([1.0, 0.5, 1.0, 1.0, 1.5], device=device)
    began = None
    for step, batch in enumerate(batches):
        with torch.autocast(device, torch.bfloat16, enabled=device == "cuda"):
            parts = losses(network, batch.to(device, non_blocking=True))
        (parts @ weights).backward()
        began = began or time.monotonic()
        done = (time.monotonic() - began) / seconds
        if step % 500 == 0 or done >= 1:
            print(step, f"{done:.0%}", [round(each, 3) for each in parts.tolist()], flush=True)
        if done >= 1:
            return
        for group, peak in zip(optimiser.param_groups, peaks, strict=True):
            group["lr"] = peak * min((step + 1) / 60, 1.0, 1.5 * (1 - done))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("start", "banks", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--seconds", type=float, default=100)
    parser.add_argument("--rate", type=float, default=3e-4, help="for the pretrained layers")
    parser.add_argument("--batch", type=int, default=512)
    parser.add_argument("--workers", type=int, default=13)
    parser.add_argument("--resume", type=Path, help="the .pt file that a run left beside its OUT")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = Network()
    network.start_from(options.start)
    batches = Batches(Messages(options.banks), options.batch)
    loader = DataLoader(batches, None, num_workers=options.workers, pin_memory=device == "cuda")
    if options.resume:
        network.load_state_dict(torch.load(options.resume), strict=False)
    # A processor gets through too few messages to need dropout.
    train(network.to(device).train(device == "cuda"), loader, options.seconds, options.rate, device)
    weights = {name: each.detach().half().cpu() for name, each in network.named_parameters()}
    torch.save(weights, options.out.with_suffix(".pt"))
    export(network, options.out)


if __name__ == "__main__":
    main()
