"""The whole network. The words say how likely each walk is, and the engines then share out the
probability of the walks that the subgraph holds. Whether a walk exists is left to the beam."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch_geometric.utils import to_dense_batch

from clew.agent.neural.arrays import NOTHING, POWERS, Engine, Hops, Sample, Verdict
from clew.agent.neural.network.batching import Batched, batched
from clew.agent.neural.network.focus import FocusEngine
from clew.agent.neural.network.semantic import SemanticEngine
from clew.agent.neural.network.sequence import (
    FAR_BELOW,
    NARROW,
    WIDE,
    Read,
    SequenceRanker,
    hash_table,
)
from clew.agent.neural.network.structural import StructuralEngine
from clew.agent.neural.network.threads import one_thread


@dataclass(frozen=True)
class Output:
    places: Tensor
    worded: Tensor
    """[question, walk]: log probabilities from the words alone."""
    walks: Tensor
    """The same, once the engines have had their say."""
    focus: Tensor | None


class Network(nn.Module):
    """No weight belongs to a node, and those of a type are found by its hash: so the graph and its
    schema may change under a trained network."""

    hashes: Tensor
    text: Tensor

    def __init__(self, hops: Hops, depth: int, engines: Collection[Engine]) -> None:
        super().__init__()
        self.register_buffer("hashes", torch.from_numpy(hops.hashes), persistent=False)
        self.register_buffer("text", torch.from_numpy(hops.text), persistent=False)
        text = hops.text.shape[1] // 2
        self.sequence = SequenceRanker(text, depth)
        self.hops, self.stop = hash_table(WIDE), nn.Linear(WIDE, 1)
        self.semantic = SemanticEngine(text, hops.text.shape[1]) if "semantic" in engines else None
        self.structural = StructuralEngine() if "structural" in engines else None
        self.focus = FocusEngine() if "focus" in engines else None
        self.reads_graph = bool(engines)
        self.labels, self.distances = hash_table(NARROW), nn.Embedding(POWERS + 1, NARROW)
        self.types = nn.Linear(WIDE, NARROW)
        self.readout = nn.Sequential(nn.Linear(NARROW, NARROW), nn.ReLU(), nn.Linear(NARROW, 1))
        self.pull = nn.Parameter(torch.tensor(0.3))

    def forward(self, batch: Batched) -> Output:
        read: Read = self.sequence(batch)
        hops = self.hops(self.hashes).sum(dim=1)
        scores = read.wanted @ hops.T
        if self.semantic:
            scores = scores + self.semantic.alignment(batch.words, self.text, read)
        places = torch.cat([scores, self.stop(read.wanted)], dim=2).log_softmax(dim=2)
        worded = _along(places, batch.walks)
        if not self.reads_graph:
            return Output(places, worded, worded, None)
        nodes, real = self._nodes(batch, read, self.types(hops))
        gains, focus = self.readout(nodes)[..., 0], None
        if self.focus:
            length = (1 - places[:, :-1, -1].exp()).cumprod(dim=1).sum(dim=1).detach()
            distances = to_dense_batch(batch.graph.distances, batch.graph.batch)[0]
            focus = self.focus(read.gist, length, nodes, distances, real)
            gains = gains + self.pull * focus
        held = batch.ends != NOTHING
        at_ends = gains.gather(1, batch.ends.clamp(min=0).flatten(1)).view(held.shape)
        gain = (at_ends * held).sum(dim=2) / held.sum(dim=2).clamp(min=1)
        before = worded.masked_fill(~held[..., 0], FAR_BELOW)
        after = (before + gain).log_softmax(dim=1) + before.logsumexp(dim=1, keepdim=True)
        return Output(places, worded, torch.where(held[..., 0], after, worded), focus)

    def _nodes(self, batch: Batched, read: Read, hops: Tensor) -> tuple[Tensor, Tensor]:
        """The nodes' states as [question, node, NARROW], and which of them are no padding."""
        graph = batch.graph
        nodes = self.labels(graph.labels) + self.distances(graph.distances) + read.gist[graph.batch]
        types = hops * (1 + read.gist[:, None])
        if self.semantic:
            names, real = to_dense_batch(graph.names, graph.batch)
            of_nodes, of_types = self.semantic(names, self.text, read)
            nodes, types = nodes + of_nodes[real], types + of_types
        if self.structural:
            types = nn.functional.pad(types, (0, 0, 1, 0))  # `NOTHING` comes first
            rows = graph.batch[graph.edge_index[0]] * types.shape[1] + graph.pair_hops + 1
            pairs = types.flatten(0, 1).index_select(0, rows)
            nodes = self.structural(nodes, graph.edge_index, pairs, graph.pair_powers)
        dense, real = to_dense_batch(nodes, graph.batch)
        return dense, real

    @one_thread()
    @torch.no_grad()
    def judge(self, sample: Sample) -> Verdict:
        output: Output = self(batched([sample], self.text.device))
        focus = None if output.focus is None else output.focus[0].exp().cpu().numpy()
        return Verdict(output.places[0].cpu().numpy(), output.walks[0].cpu().numpy(), focus)

    def arrays(self) -> dict[str, NDArray[np.float32]]:
        return {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}

    def restore(self, arrays: Mapping[str, NDArray[np.generic]]) -> None:
        self.load_state_dict({name: torch.tensor(arrays[name]) for name in self.state_dict()})
        self.eval()


def _along(places: Tensor, walks: Tensor) -> Tensor:
    """The log probability of each walk's hops, and of its stopping there."""
    hops = nn.functional.pad(walks, (0, 1), value=NOTHING)
    counts = nn.functional.pad(walks != NOTHING, (1, 0), value=True)
    picked = places.gather(2, (hops % places.shape[2]).transpose(1, 2)).transpose(1, 2)
    return (picked * counts).sum(dim=2).masked_fill(walks[..., 0] == NOTHING, FAR_BELOW)
