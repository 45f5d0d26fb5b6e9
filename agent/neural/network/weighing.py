"""Fitting the weights of the rules that predict a missing fact."""

import torch
from torch_geometric.utils import scatter, softmax

from clew.agent.neural.arrays import Floats, Riddles

_STEPS = 150
_CAUTION = 0.5
"""The precision of a Gaussian prior on each weight: a rule seen once stays weak."""


def weigh(riddles: Riddles, rules: int) -> Floats:
    """[rule, feature]. A softmax over the options of each riddle, the right one made likeliest."""
    features, options = torch.from_numpy(riddles.features), torch.from_numpy(riddles.options)
    used, owners = torch.from_numpy(riddles.rules), torch.from_numpy(riddles.owners)
    weights = torch.zeros(rules, features.shape[1], requires_grad=True)
    optimiser = torch.optim.Adam([weights], 0.1)
    for _ in range(_STEPS):
        terms = (weights.index_select(0, used) * features).sum(dim=1)
        shares = softmax(scatter(terms, options, dim_size=len(owners)), owners)
        loss = -shares[torch.from_numpy(riddles.right)].log().sum()
        optimiser.zero_grad()
        torch.autograd.backward(loss + _CAUTION / 2 * weights.square().sum())
        optimiser.step()
    return weights.detach().numpy()
