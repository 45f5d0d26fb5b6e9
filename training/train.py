"""Trains the parser, with checkpoints from which it goes on.

As it goes it prints, for each source, the share of held-out cases whose every action is predicted.
"""

import argparse
import copy
import math
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch

from training.batches import Batch, batches_of, exact, loss_of
from training.books import Book, books
from training.mixing import Mixer, held_out
from training.network import Network
from training.options import options_of

_PART, _PARTS = 8, 4
"""A step learns from this many batches of this many examples, so that little is padding."""
_SAVED_EVERY = 100
EARLY = 1 / 6
"""The checker starts from the parser as it is this far on, when it still errs as on new graphs."""


def started(start: Path) -> Network:
    names = np.load(start).files
    network = Network(sum(name.endswith("attention.self.key.bias") for name in names))
    network.encoder.pretrained.start_from(start)
    return network


def optimizers_of(network: Network, options: argparse.Namespace) -> list[torch.optim.Optimizer]:
    """Muon for the new layers' matrices. The lower a pretrained layer, the less it moves."""
    pretrained = network.encoder.pretrained
    groups = [{"params": [*pretrained.parameters()][:4], "lr": options.pretrained_rate / 4}]
    for index, layer in enumerate(pretrained.layers, 1):
        rate = options.pretrained_rate * (0.3 + 0.7 * index / len(pretrained.layers))
        groups.append({"params": [*layer.parameters()], "lr": rate})
    fresh = {name: x for name, x in network.named_parameters() if "pretrained" not in name}
    matrices = {
        name: x
        for name, x in fresh.items()
        if x.ndim == 2 and min(x.shape) >= 128 and "steer" not in name
    }
    groups.append({"params": [x for name, x in fresh.items() if name not in matrices]})
    return [
        torch.optim.AdamW(groups, options.rate, (0.9, 0.98), weight_decay=0.02, fused=True),
        torch.optim.Muon([*matrices.values()], options.rate, adjust_lr_fn="match_rms_adamw"),
    ]


def steps_of(mixer: Mixer, rng: Random) -> Iterator[list[Batch]]:
    while True:
        batches = batches_of([mixer.draw() for _ in range(8 * _PARTS * _PART)], _PART)
        rng.shuffle(batches)
        yield from (batches[at : at + _PARTS] for at in range(0, len(batches), _PARTS))


def schedule(
    shelf: list[Book], done: int, options: argparse.Namespace
) -> Iterator[tuple[int, float, list[Batch]]]:
    """Each step that is left, with its share of the full rate. A shorter, slower round follows the
    first, since the order of a chain's steps takes more examples than anything else."""
    for first, count, peak in ((0, options.steps, 1.0), (options.steps, options.chain_steps, 0.6)):
        start = max(done, first)
        if start < first + count:
            stream = steps_of(Mixer(shelf, options.seed + start, first > 0), Random(start))
            for step in range(start + 1, first + count + 1):
                rising, falling = (step - first) * 30 / count, 1 - (step - first) / count
                yield step, peak * min(rising, 1, 0.02 + falling / 0.6), next(stream)


def train(network: Network, shelf: list[Book], options: argparse.Namespace) -> Network:
    """Gives the running mean of the weights."""
    torch.manual_seed(options.seed)
    path = options.work / "parser.pt"
    optimizers, average = optimizers_of(network, options), copy.deepcopy(network)
    groups = [(group, group["lr"]) for each in optimizers for group in each.param_groups]
    parts, done = (network, average, *optimizers), 0
    if path.exists():
        done, *states = torch.load(path)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
        now = (group for each in optimizers for group in each.param_groups)
        groups = [(group, rate) for group, (_, rate) in zip(now, groups, strict=True)]
    tests = {name: batches_of(own, _PART) for name, own in held_out(shelf, options.tested).items()}
    last = options.steps + options.chain_steps
    began, losses = time.monotonic(), []
    for step, share, batches in schedule(shelf, done, options):
        for group, rate in groups:
            group["lr"] = rate * share
        for batch in batches:
            loss = loss_of(network.train(), batch) / (_PART * _PARTS)
            loss.backward()
            losses.append(loss.item() * _PARTS)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()
        if step % 4 == 0 or step == last:
            with torch.no_grad():
                for mean, own in zip(average.parameters(), network.parameters(), strict=True):
                    mean.lerp_(own, 0.04 if step > options.steps else max(0.01, 40 / (step + 40)))
        if step == math.ceil(EARLY * options.steps):
            torch.save(average.state_dict(), options.work / "early.pt")
        if step % _SAVED_EVERY == 0 or step == last:
            torch.save([step, *(each.state_dict() for each in parts)], path.with_suffix(".new"))
            path.with_suffix(".new").replace(path)
            shares = tests if step % options.every == 0 or step == last else {}
            said = (f"{name} {exact(average, own):.3f}" for name, own in shares.items())
            minutes = (time.monotonic() - began) / 60
            print(f"step {step}, {minutes:.0f} min, loss {np.mean(losses):.2f}", *said, flush=True)
            losses.clear()
    return average


if __name__ == "__main__":
    given = options_of()
    train(started(given.work / "start.npz"), books(given.data, given.work), given)
