"""The focus engine: softmax(QK^T / sqrt(d) + beta * S) from the question over the nodes."""

import math

import torch
from torch import Tensor, nn

from clew.agent.neural.network.sequence import FAR_BELOW, NARROW


class FocusEngine(nn.Module):
    """S is minus the gap between a node's distance from the named node and the walk's length."""

    def __init__(self) -> None:
        super().__init__()
        self.query, self.key = nn.Linear(NARROW, NARROW), nn.Linear(NARROW, NARROW)
        self.beta = nn.Parameter(torch.tensor(0.5))

    def forward(
        self, gist: Tensor, length: Tensor, nodes: Tensor, distances: Tensor, real: Tensor
    ) -> Tensor:
        """[question, node], as log weights."""
        scores = (self.key(nodes) @ self.query(gist)[..., None])[..., 0] / math.sqrt(NARROW)
        nearness = -(distances - length[:, None]).abs()
        weights: Tensor = (scores + self.beta * nearness).masked_fill(~real, FAR_BELOW)
        return weights.log_softmax(dim=1)
