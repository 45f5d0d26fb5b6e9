"""Trains the checker, from the parser's own encoder and on the parser's mistakes."""

import copy
import pickle
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from training.batches import embedded
from training.books import Book, books
from training.export import export
from training.mixing import Mixer
from training.network import Checker, Network
from training.options import options_of
from training.rivals import Group, group_of
from training.train import started

_PART, _PARTS = 4, 3
"""Groups in a batch, and batches in a step."""
_RATE = 1.2e-4


def shard(shelf: list[Book], work: Path, number: int, size: int) -> list[Group]:
    """Drawn with the parser that is in the package, and then kept."""
    path = work / f"rivals-{number}.pickle"
    if not path.exists():
        mixer, rng = Mixer(shelf, 1_000_000 + number), Random(number)
        drawn = (mixer.draw_as(lambda *case: group_of(*case, rng)) for _ in range(size))
        path.write_bytes(pickle.dumps([each for each in drawn if each]))
    return pickle.loads(path.read_bytes())


def scores_of(checker: Checker, groups: list[Group]) -> tuple[Tensor, ...]:
    pairs = [pair for group in groups for pair, _ in group]
    pieces, sides, marks = (
        pad_sequence([torch.from_numpy(each[name]) for each in pairs], True, -(name == "sides"))
        for name in ("pieces", "sides", "marks")
    )
    with torch.autocast("cpu", torch.bfloat16):
        scores = checker(embedded(pieces, checker.training), sides, marks)
    return scores.split([len(group) for group in groups])


def loss_of(scores: Tensor, group: Group) -> Tensor:
    """Each plan alone, and the right one against its rivals."""
    truth = torch.tensor([float(is_right) for _, is_right in group])
    alone = F.binary_cross_entropy_with_logits(scores, truth, 0.4 + 0.6 * truth, reduction="sum")
    return alone - truth[0] * scores.log_softmax(0)[0]


def train_checker(
    network: Network, shelf: list[Book], work: Path, shards: int, size: int
) -> Checker:
    checker, path, done = Checker(copy.deepcopy(network.encoder.pretrained)), work / "checker.pt", 0
    own = [*checker.pretrained.parameters()]
    fresh = [x for name, x in checker.named_parameters() if "pretrained" not in name]
    optimizer = torch.optim.AdamW(
        [{"params": own}, {"params": fresh}], betas=(0.9, 0.98), fused=True
    )
    if path.exists():
        done, weights, state = torch.load(path)
        checker.load_state_dict(weights)
        optimizer.load_state_dict(state)
    for number in range(done, shards):
        groups = sorted(shard(shelf, work, number, size), key=lambda x: len(x[0][0]["pieces"]))
        batches = [groups[at : at + _PART] for at in range(0, len(groups), _PART)]
        Random(number).shuffle(batches)
        firsts = []
        for at, batch in enumerate(batches, 1):
            scores = scores_of(checker.train(), batch)
            (sum(map(loss_of, scores, batch)) / (_PART * _PARTS)).backward()
            firsts += [
                x.argmax() == 0 for x, group in zip(scores, batch, strict=True) if group[0][1]
            ]
            if at % _PARTS == 0 or at == len(batches):
                share = (number + at / len(batches)) / shards
                for group, rate in zip(optimizer.param_groups, (_RATE, 6 * _RATE), strict=True):
                    group["lr"] = rate * min(share * shards, 1, 0.02 + (1 - share) / 0.7)
                torch.nn.utils.clip_grad_norm_(checker.parameters(), 3.0)
                optimizer.step()
                optimizer.zero_grad()
        torch.save(
            [number + 1, checker.state_dict(), optimizer.state_dict()], path.with_suffix(".new")
        )
        path.with_suffix(".new").replace(path)
        print(f"checker, part {number + 1}: the right plan first {np.mean(firsts):.3f}", flush=True)
    return checker


if __name__ == "__main__":
    given = options_of()
    early = started(given.work / "start.npz")
    early.load_state_dict(torch.load(given.work / "early.pt"))
    export(early)
    train_checker(early, books(given.data, given.work), given.work, given.shards, given.shard)
