"""Writes trained weights into the package."""

import copy
import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import nn
from torch.nn import functional as F

from clew.agent.parser.checking import MARKS
from clew.agent.parser.features import SCHEMA_POSITION
from clew.agent.parser.lexicon import MODEL_FOLDER, lexicon
from training.batches import ENCODER_INPUTS
from training.drawing import Drawer
from training.examples import example
from training.network import PRETRAINED, WIDTH, Checker, Network
from training.options import options_of
from training.reading import read_corpus
from training.train import started

LONGEST_ELEMENT = 72


class Encode(nn.Module):
    """The encoder for one question."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.encoder = network.encoder

    def forward(self, *arrays):
        keys, memory, tags, _ = self.encoder(*(array[None] for array in arrays))
        return keys, memory, tags[0].softmax(-1)


class Decide(nn.Module):
    """One step of the decoder for a beam of drafts, which take the place of the time axis."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.decoder = network.decoder

    def forward(self, keys, memory, state, waiting, cues, hidden):
        updated = []

        def recur(index, x):
            cell, before = self.decoder.cells[index], hidden[None, :, index]
            new = F.linear(x, cell.weight_ih_l0, cell.bias_ih_l0).chunk(3, dim=-1)
            old = F.linear(before, cell.weight_hh_l0, cell.bias_hh_l0).chunk(3, dim=-1)
            reset, keep = torch.sigmoid(new[0] + old[0]), torch.sigmoid(new[1] + old[1])
            updated.append((1 - keep) * torch.tanh(new[2] + reset * old[2]) + keep * before)
            return updated[-1]

        absent = torch.zeros(1, 1, 1, 1)
        scores = self.decoder(keys, memory, absent, state[None], waiting[None], cues[None], recur)
        return scores[0], torch.stack(updated, dim=2)[0]


def write(module: nn.Module, inputs: dict, varying: dict, outputs: list[str], path: Path) -> None:
    axes = {key: {axis: f"{key}_{axis}" for axis in found} for key, found in varying.items()}
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder) / path.name
        torch.onnx.export(
            module.eval(), tuple(inputs.values()), exact, input_names=[*inputs],
            output_names=outputs, dynamic_axes=axes, opset_version=20, dynamo=False,
        )  # fmt: skip
        # Unsigned weights cannot overflow the 16-bit sums that processors without VNNI use.
        quantize_dynamic(
            exact, path, ["MatMul"], per_channel=True, weight_type=QuantType.QUInt8,
            extra_options={"MatMulConstBOnly": True},
        )  # fmt: skip


@torch.no_grad()
def export(network: Network, folder: Path = MODEL_FOLDER) -> None:
    network = copy.deepcopy(network).eval()
    positions = network.encoder.pretrained.positions
    positions.weight = nn.Parameter(positions.weight[: SCHEMA_POSITION + LONGEST_ELEMENT])
    drawn = example(*Drawer(read_corpus()[:9], 1, 0).draw())
    sample = {name: torch.from_numpy(array) for name, array in lexicon().embedded(drawn).items()}
    inputs = {name: sample[name] for name in ENCODER_INPUTS}
    varying = {name: (0, 1) if name in ("pooling", "ties", "pairs") else (0,) for name in inputs}
    write(Encode(network), inputs, varying, ["keys", "memory", "tags"], folder / "encoder.onnx")
    keys, memory, _ = Encode(network).eval()(*inputs.values())
    inputs = {"keys": keys, "memory": memory}
    inputs |= {name: sample[name] for name in ("state", "waiting", "cues")}
    inputs["hidden"] = torch.zeros(len(sample["state"]), 2, WIDTH)
    varying = {"keys": (1,), "memory": (1,), "state": (0,), "waiting": (0, 1), "cues": (0, 1)}
    write(
        Decide(network),
        inputs,
        varying | {"hidden": (0,)},
        ["scores", "next"],
        folder / "decoder.onnx",
    )


class Check(nn.Module):
    """The checker for one plan."""

    def __init__(self, checker: Checker) -> None:
        super().__init__()
        self.checker = checker

    def forward(self, *arrays):
        return self.checker(*(array[None] for array in arrays))[0]


@torch.no_grad()
def export_checker(checker: Checker, folder: Path = MODEL_FOLDER) -> None:
    inputs = {"pieces": torch.zeros(9, PRETRAINED), "sides": torch.arange(9) // 5}
    inputs["marks"] = torch.zeros(9, MARKS)
    write(Check(checker), inputs, dict.fromkeys(inputs, (0,)), ["odds"], folder / "checker.onnx")


if __name__ == "__main__":
    work = options_of().work
    trained = started(work / "start.npz")
    checker = Checker(copy.deepcopy(trained.encoder.pretrained))
    trained.load_state_dict(torch.load(work / "parser.pt")[2])
    checker.load_state_dict(torch.load(work / "checker.pt")[1])
    export(trained)
    export_checker(checker)
