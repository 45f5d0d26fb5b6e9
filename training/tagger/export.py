"""Writes a trained network as the quantised ONNX file that ships."""

import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from clew.agent.english.encoding import encode
from clew.agent.english.tagger import INPUTS
from training.tagger.network import Network


class OneMessage(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, *arrays: Tensor) -> tuple[Tensor, ...]:
        scores = self.network(*(array[None] for array in arrays))
        tags, entities, acts, arcs, dependent, head = (each[0] for each in scores)
        relations = self.network.relations(dependent[:, None], head[None]).argmax(-1)
        return tags.argmax(-1), entities.argmax(-1), acts.log_softmax(-1), arcs, relations


@torch.no_grad()
def export(network: Network, path: Path) -> None:
    example = tuple(map(torch.tensor, encode(["I", "live", "in", "Ouagadougou"])))
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder) / path.name
        torch.onnx.export(
            OneMessage(network.cpu()).eval(), example, exact, input_names=[*INPUTS],
            output_names=["tags", "entities", "acts", "arcs", "relations"],
            dynamic_axes={name: {0: name} for name in INPUTS}, opset_version=20, dynamo=False,
        )  # fmt: skip
        # Weights of seven bits cannot overflow the 16-bit sums that processors without VNNI use.
        quantize_dynamic(
            exact, path, ["MatMul"], per_channel=True, weight_type=QuantType.QInt8,
            reduce_range=True, extra_options={"MatMulConstBOnly": True},
        )  # fmt: skip
