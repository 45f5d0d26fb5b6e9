"""python -m training.memory.train ADAPTER.npz: trains the memory's model."""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch

from clew.agent.models.reading import reader
from training.memory import stories
from training.memory.examples import Example, examples, varied
from training.memory.inventing import invented
from training.memory.network import Adapted

BATCH = 16


def batches(random: Random, share_written: float) -> Iterator[list[Example]]:
    tokenizer = reader().checkpoint.open()[0]
    written = [story for story in stories.written() if not stories.is_held_out(story)]
    lines = (
        line
        for story in written or [invented(random) for _ in range(200)]
        for line in stories.read(story)
    )
    strangers = [line for line in lines if line.act in ("tell", "request")]
    while True:
        pool: list[Example] = []
        while len(pool) < 60 * BATCH:
            is_written = bool(written) and random.random() < share_written
            story = random.choice(written) if is_written else invented(random)
            pool += examples(tokenizer, varied(story, random, not is_written), strangers, random)
        pool.sort(key=lambda each: len(each.pair.ids))
        cut = [pool[at : at + BATCH] for at in range(0, len(pool), BATCH)]
        yield from random.sample(cut, len(cut))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adapter", type=Path)
    parser.add_argument("--steps", type=int, default=3_600)
    parser.add_argument("--rate", type=float, default=7e-4)
    parser.add_argument("--written", type=float, default=0.68, help="their share of the stories")
    parser.add_argument("--start", type=Path, help="float weights, which a run leaves as .pt")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    model = Adapted()
    if options.start:
        model.load_state_dict(torch.load(options.start))
    optimiser = torch.optim.AdamW(model.parameters(), options.rate, (0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 100, 1.5 * (1 - step / options.steps), 1)
    )
    began, losses = time.time(), []
    for step, batch in zip(
        range(1, options.steps + 1), batches(Random(options.steps), options.written), strict=False
    ):
        (loss := model.loss(batch)).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if step % 100 == 0:
            print(f"{step} {np.mean(losses[-100:]):.3f} {time.time() - began:.0f} s", flush=True)
            torch.save(model.state_dict(), options.adapter.with_suffix(".pt"))
    np.savez_compressed(options.adapter, **model.arrays())


if __name__ == "__main__":
    main()
