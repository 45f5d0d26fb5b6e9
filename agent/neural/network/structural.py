"""The structural engine: a sparse graph transformer after GRIT (Ma et al., ICML 2023).

A node attends to its neighbours, to itself and to the named node. Each such pair has a state, made
from its relationship type and its relative random-walk probabilities, that steers the attention.
"""

import torch
from torch import Tensor, nn
from torch_geometric.utils import degree, scatter, softmax

from clew.agent.neural.arrays import POWERS
from clew.agent.neural.network.sequence import NARROW

LAYERS = 2
HEADS = 4


class StructuralEngine(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.powers = nn.Linear(2 * POWERS, NARROW)
        self.layers = nn.ModuleList(_Layer() for _ in range(LAYERS))

    def forward(self, nodes: Tensor, index: Tensor, types: Tensor, powers: Tensor) -> Tensor:
        pairs = types + self.powers(powers)
        degrees = degree(index[1], len(nodes)).log1p()[:, None]
        for layer in self.layers:
            nodes, pairs = layer(nodes, pairs, index, degrees)
        return nodes


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key_value = nn.Linear(NARROW, NARROW), nn.Linear(NARROW, 2 * NARROW)
        self.steer = nn.Linear(NARROW, 2 * NARROW)
        self.attend = nn.Linear(NARROW, HEADS)
        self.out = nn.Linear(2 * NARROW, NARROW)
        self.norm = nn.LayerNorm(NARROW)

    def forward(
        self, nodes: Tensor, pairs: Tensor, index: Tensor, degrees: Tensor
    ) -> tuple[Tensor, Tensor]:
        source, target = index
        keys, values = self.key_value(nodes).index_select(0, source).chunk(2, dim=1)
        gain, shift = self.steer(pairs).chunk(2, dim=1)
        updated = torch.relu((self.query(nodes).index_select(0, target) + keys) * gain + shift)
        weights = softmax(self.attend(updated), target, num_nodes=len(nodes))
        messages = (values + updated).view(len(pairs), HEADS, -1) * weights[..., None]
        heard = scatter(messages.flatten(1), target, dim_size=len(nodes))
        # Attention averages, and so forgets the degree unless it is put back.
        change = torch.relu(self.out(torch.cat([heard, heard * degrees], dim=1)))
        return self.norm(nodes + change), pairs + updated
