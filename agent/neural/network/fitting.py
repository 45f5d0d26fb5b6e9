"""The training loop."""

from collections.abc import Callable, Collection, Sequence
from random import Random

import torch
from torch import Tensor

from clew.agent.neural.arrays import NOTHING, Engine, Hops, Sample
from clew.agent.neural.network.batching import Batched, batched
from clew.agent.neural.network.model import Network, Output
from clew.agent.neural.network.sequence import FAR_BELOW
from clew.agent.neural.network.threads import one_thread

BATCH = 32
RATE = 6e-3
_FOCUS_SHARE = 0.2


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@one_thread()
def fit(
    samples: Sequence[Sample],
    hops: Hops,
    engines: Collection[Engine],
    *,
    epochs: int,
    seed: int,
    on_epoch: Callable[[int], None],
) -> Network:
    """It comes back on the CPU, where one question at a time is quickest."""
    random, where = Random(seed), device()
    shuffled = random.sample(samples, len(samples))
    batches = [batched(shuffled[at : at + BATCH], where) for at in range(0, len(samples), BATCH)]
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        network = Network(hops, samples[0].walks.shape[1], engines).to(where)
        optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.05, fused=True)
        steps = epochs * len(batches)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (0.05 * steps), 1 - step / steps)
        )
        for epoch in range(epochs):
            on_epoch(epoch)
            for batch in random.sample(batches, len(batches)):
                optimiser.zero_grad()
                torch.autograd.backward(_loss(network(batch), batch))
                torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
                optimiser.step()
                schedule.step()
    on_epoch(epochs)
    return network.cpu().eval()


def _loss(output: Output, batch: Batched) -> Tensor:
    """Answers seldom tell which walk was meant, so all that give them count together."""
    both = torch.stack([output.worded, output.walks]).masked_fill(~batch.right, FAR_BELOW)
    loss = -both.logsumexp(dim=2).mean()
    if output.focus is not None:
        ends = batch.ends.masked_fill(~batch.right[..., None], NOTHING).flatten(1)
        answers = torch.zeros_like(output.focus).scatter_add(
            1, ends.clamp(min=0), (ends != NOTHING).float()
        )
        held = output.focus.masked_fill(answers == 0, FAR_BELOW).logsumexp(dim=1)
        loss = loss - _FOCUS_SHARE * (held * answers.any(dim=1)).mean()
    return loss
