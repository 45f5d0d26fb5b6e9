"""Samples side by side: questions and walks padded, subgraphs joined into one sparse graph."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torch_geometric.data import Batch, Data

from clew.agent.neural.arrays import NOTHING, Sample

_GRAPH = ("names", "labels", "distances", "pair_hops", "pair_powers")


@dataclass(frozen=True)
class Batched:
    words: Tensor
    spelling: Tensor
    padding: Tensor
    walks: Tensor
    ends: Tensor
    right: Tensor
    graph: Batch


def batched(samples: Sequence[Sample], device: torch.device) -> Batched:
    def padded(name: str, value: int) -> Tensor:
        rows = [torch.from_numpy(getattr(each, name)) for each in samples]
        return pad_sequence(rows, batch_first=True, padding_value=value).to(device)

    graphs = [
        Data(
            edge_index=torch.from_numpy(each.pairs),
            num_nodes=len(each.labels),
            **{name: torch.from_numpy(getattr(each, name)) for name in _GRAPH},
        )
        for each in samples
    ]
    return Batched(
        words=padded("words", 0),
        spelling=padded("spelling", 0),
        padding=padded("spelling", NOTHING)[..., 0] == NOTHING,
        walks=padded("walks", NOTHING),
        ends=padded("ends", NOTHING),
        right=padded("right", 0),
        graph=Batch.from_data_list(graphs).to(device),
    )
