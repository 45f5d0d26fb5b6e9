"""Reads the shipped parser's weights back from its ONNX files, so that training can go on."""

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array

from clew.agent.language.lexicon import MODEL_FOLDER
from training.network import Network

_CELLS = {
    "decoder.MatMul_1": "decoder.cells.0.weight_ih_l0",
    "decoder.MatMul_2": "decoder.cells.0.weight_hh_l0",
    "decoder.MatMul_5": "decoder.cells.1.weight_ih_l0",
    "decoder.MatMul_6": "decoder.cells.1.weight_hh_l0",
}
"""The export spells the recurrent cells out, so their products belong to no module."""
_TABLES = {
    "/encoder/pretrained/Constant": "encoder.pretrained.table",
    "/encoder/pretrained/Constant_1": "encoder.pretrained.scales",
}


@torch.no_grad()
def restore(network: Network) -> None:
    """The matrices keep the rounding of their 8 bits."""
    arrays = _arrays("encoder.onnx") | _arrays("decoder.onnx")
    for name, tensor in (*network.named_parameters(), *network.named_buffers()):
        array = torch.from_numpy(arrays[name].copy())
        tensor[: len(array)] = array  # the export drops the positions that are never used


def _arrays(file: str) -> dict[str, np.ndarray]:
    graph = onnx.load(MODEL_FOLDER / file).graph
    arrays = {each.name: to_array(each) for each in graph.initializer}
    for node in graph.node:
        if node.op_type == "MatMulInteger":
            stem = node.input[1].removesuffix("_quantized")
            steps = arrays[f"{stem}_quantized"].astype(np.float32) - arrays[f"{stem}_zero_point"]
            arrays[_owner(node.name)] = (steps * arrays[f"{stem}_scale"]).T
        elif node.name in _TABLES:
            arrays[_TABLES[node.name]] = to_array(node.attribute[0].t)
    return arrays


def _owner(node: str) -> str:
    """From `/decoder/feed/feed.1/MatMul_quant` to `decoder.feed.1.weight`."""
    path = node.removesuffix("_quant").strip("/").replace("feed/feed", "feed").replace("/", ".")
    return _CELLS.get(path) or path.removesuffix("MatMul") + "weight"
