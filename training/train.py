"""Trains the parser for a set time: `python -m training.train START.npz OUT --seconds 480`.

Every twentieth domain is held out, and the share of its written questions whose every action is
predicted is printed as training goes.
"""

import argparse
import copy
import math
import random
import time
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional as F
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from clew.agent.language.actions import pointer
from training.examples import UNTAGGED, Sampler, Unusable
from training.network import Network
from training.reading import read_corpus
from training.shipped import restore

ENCODER_INPUTS = (
    "pieces",
    "positions",
    "segments",
    "pooling",
    "sorts",
    "traits",
    "owners",
    "ties",
    "pairs",
)
PADDING = {"segments": -1, "owners": -1, "tags": UNTAGGED, "targets": UNTAGGED}
SHIPPED = {"ties": np.uint8, "pairs": np.float16, "pooling": np.float16, "waiting": np.float16}


def batch_of(examples: list[dict]) -> dict[str, torch.Tensor]:
    """Padded to a few round sizes, since a GPU's libraries tune themselves anew for each."""
    pieces, items, steps = (
        -(-max(len(example[name]) for example in examples) // unit) * unit
        for name, unit in (("pieces", 32), ("sorts", 16), ("targets", 8))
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
        padded = np.full(
            (len(arrays), *shape), PADDING.get(name, 0), SHIPPED.get(name, arrays[0].dtype)
        )
        for row, array in enumerate(arrays):
            padded[(row, *map(slice, array.shape))] = array
        batch[name] = torch.from_numpy(padded)
    return batch


class Batches(IterableDataset):
    def __init__(self, domains, options) -> None:
        self.domains, self.options = domains, options

    def __iter__(self):
        worker, size = get_worker_info(), self.options.batch
        sampler = Sampler(self.domains, self.options.written, self.options.seed * 100 + worker.id)
        while True:
            drawn = sorted(
                (sampler.draw() for _ in range(2 * size)), key=lambda e: len(e["pieces"])
            )
            yield batch_of(drawn[:size])
            yield batch_of(drawn[size:])


def echoed(batches, times: int, device: str):
    """Each batch several times, far apart: drawing examples is slower than learning from them."""
    waiting, rng = [], random.Random(0)
    for batch in batches:
        waiting += [
            {name: tensor.to(device, non_blocking=True) for name, tensor in batch.items()}
        ] * times
        for _ in range(times - (len(waiting) < 300)):
            yield waiting.pop(rng.randrange(len(waiting)))


def predict(network: Network, batch: dict, device: str):
    batch = {name: tensor.to(device, non_blocking=True) for name, tensor in batch.items()}
    batch |= {name: batch[name].float() for name in SHIPPED if name != "ties"}
    if network.training:
        # Hiding a few pieces makes the model lean on context and likeness, as new words need.
        hidden = (torch.rand_like(batch["pieces"], dtype=torch.float) < 0.03) & (
            batch["pieces"] > 2100
        )
        batch["pieces"] = batch["pieces"].masked_fill(hidden, 100)
    with torch.autocast(device, torch.bfloat16, enabled=device == "cuda"):
        keys, memory, tags, absent = network.encoder(*(batch[name] for name in ENCODER_INPUTS))
        scores = network.decoder(
            keys, memory, absent, batch["state"], batch["waiting"], batch["cues"]
        )
    return scores, tags[:, : batch["tags"].shape[1]].float(), batch


def loss_of(network: Network, batch: dict, device: str) -> torch.Tensor:
    scores, tags, batch = predict(network, batch, device)
    allowed = batch["cues"] > 0
    spread = -(scores * allowed).sum(-1) / allowed.sum(-1).clamp(min=1)
    actions = F.nll_loss(scores.flatten(0, 1), batch["targets"].flatten(), reduction="sum")
    tagging = F.cross_entropy(tags.flatten(0, 1), batch["tags"].flatten(), reduction="sum")
    return (actions + 0.003 * spread.sum() + 0.3 * tagging) / len(scores)


@torch.no_grad()
def accuracy(network: Network, batches: list[dict], device: str) -> str:
    network.eval()
    right, refused, answerable = [], [], []
    for batch in batches:
        scores, _, batch = predict(network, batch, device)
        chosen, targets = scores.argmax(-1), batch["targets"]
        right.append(((chosen == targets) | (targets == UNTAGGED)).all(-1))
        refused.append(chosen[:, 0] == 0)
        answerable.append(targets[:, 0] != 0)
    right, refused, answerable = (torch.cat(parts) for parts in (right, refused, answerable))
    shares = (right[answerable], refused[answerable], refused[~answerable])
    return "exact {:.3f}, wrongly refused {:.3f}, rightly refused {:.3f}".format(
        *(s.float().mean() for s in shares)
    )


def held_out_batches(domains) -> list[dict]:
    sampler, examples = Sampler(domains, 1, 0), []
    for domain in domains:
        for question in domain.questions * 2:
            try:
                examples.append(sampler.example(domain, question, spoil=False))
            except Unusable:
                continue
    return [batch_of(examples[at : at + 128]) for at in range(0, len(examples), 128)]


def save(network: Network, folder: Path, name: str) -> None:
    """In two files of half-precision arrays, each small enough to move about."""
    weights = {key: value.half().cpu().numpy() for key, value in network.state_dict().items()}
    early = {key for key in weights if any(f"pretrained.layers.{i}." in key for i in range(4))}
    np.savez(folder / f"{name}.0.npz", **{key: weights[key] for key in early})
    np.savez(folder / f"{name}.1.npz", **{key: weights[key] for key in weights.keys() - early})


def load(start: str, prefix: str | None) -> Network:
    network = Network()
    if start == "shipped":
        restore(network)
    else:
        network.encoder.pretrained.start_from(start)
    if prefix:
        parts = [np.load(f"{prefix}.{index}.npz") for index in range(2)]
        network.load_state_dict(
            {k: torch.from_numpy(v).float() for part in parts for k, v in part.items()}
        )
    return network


def main(options: argparse.Namespace) -> None:
    torch.manual_seed(options.seed)
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every shape of batch
    device = "cuda" if torch.cuda.is_available() else "cpu"
    corpus = read_corpus()
    domains = [domain for index, domain in enumerate(corpus) if index % 20]
    loader = DataLoader(
        Batches(domains, options),
        None,
        num_workers=options.workers,
        pin_memory=device == "cuda",
        prefetch_factor=4,
    )
    batches, held_out = iter(loader), held_out_batches(corpus[::20])
    network = load(options.start, options.resume).to(device)
    average = copy.deepcopy(network)
    if options.frozen:
        network.encoder.hints.requires_grad_(False)
        network.encoder.pretrained.requires_grad_(False)
        network.encoder.pretrained.layers[options.frozen :].requires_grad_(True)
    pretrained = list(network.encoder.pretrained.parameters())
    fresh = [p for p in network.parameters() if all(p is not q for q in pretrained)]
    rates = (options.pretrained_rate, options.rate)
    optimizer = torch.optim.AdamW(
        [{"params": pretrained}, {"params": fresh}],
        betas=(0.9, 0.98),
        weight_decay=0.03,
        fused=device == "cuda",
    )
    began, reports, losses = time.monotonic(), 0, []
    for step, batch in enumerate(echoed(batches, options.echo, device), 1):
        done = (time.monotonic() - began) / options.seconds
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = (
                rate * min(step / 100, 1) * (0.52 + 0.48 * math.cos(math.pi * min(done, 1)))
            )
        loss = loss_of(network.train(), batch, device)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.detach())
        if step % 5 == 0:
            with torch.no_grad():
                torch._foreach_lerp_(
                    list(average.parameters()),
                    list(network.parameters()),
                    max(0.01, 25 / (step + 25)),
                )
        if done * 8 >= reports + 1:
            reports += 1
            print(
                options.name,
                f"step {step} loss {torch.stack(losses).mean():.3f}",
                accuracy(average, held_out, device),
                flush=True,
            )
            losses.clear()
            save(average, options.out, options.name)
        if done >= 1:
            return


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("start", help="START.npz, or `shipped` for the model in the package")
    parser.add_argument("out", type=Path)
    parser.add_argument("--name", default="parser")
    parser.add_argument("--resume", help="weights to go on from, as OUT/NAME")
    parser.add_argument("--frozen", type=int, help="pretrained layers to keep as they are")
    defaults = {
        "seconds": 480,
        "batch": 160,
        "echo": 2,
        "workers": 14,
        "seed": 0,
        "written": 0.4,
        "rate": 6e-4,
        "pretrained-rate": 1e-4,
    }
    for flag, default in defaults.items():
        parser.add_argument(f"--{flag}", type=type(default), default=default)
    main(parser.parse_args())
