"""A BERT or RoBERTa checkpoint as an 8-bit ONNX graph, so that it runs without torch.

The graph takes one sequence, with no padding: activations are scaled by the whole input, so a
text's result would otherwise depend on its company.

RoBERTa's activations have a few huge values, which would leave few levels for the rest. So its
features are mixed by a rotation that the weights undo, or its rows are scaled one by one. That
cuts the last layer's error from 30% to 8%, for a fifth more time.
"""

from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

_RUNTIME = "com.microsoft"
_LEVELS = 63
"""Seven bits: with eight, sums overflow on processors that lack VNNI."""
_ROTATION = reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32) * 0.5**0.5] * 5)


def convert(weights: Path, config: Mapping[str, Any], target: Path, adapter: Path | None) -> None:
    """Its inputs are `ids` and `types`. Its output has a row for each token, or for the text.

    An adapter's low-rank changes are added to the weights, and the output is then the last layer.
    """
    with safe_open(weights, "np") as tensors:
        graph = _Graph(tensors, config, dict(np.load(adapter)) if adapter else {})
        state = graph.embeddings()
        for number in range(config["num_hidden_layers"]):
            state = graph.layer(state, f"{graph.family}.encoder.layer.{number}")
        output = state if adapter else graph.head(state)
    inputs = [helper.make_tensor_value_info(n, TensorProto.INT64, [1, "n"]) for n in graph.INPUTS]
    outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
    whole = helper.make_graph(graph.nodes, graph.family, inputs, outputs, graph.constants)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    onnx.save(helper.make_model(whole, opset_imports=versions, ir_version=8), target, "protobuf")


class _Graph:
    INPUTS = ("ids", "types")

    def __init__(self, tensors: Any, config: Mapping[str, Any], changes: dict[str, Any]) -> None:
        self._tensors, self._changes = tensors, changes
        self._config = config
        self.family: str = config["model_type"]
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def embeddings(self) -> str:
        stem = f"{self.family}.embeddings"
        table = self._constant(self._weight(f"{stem}.word_embeddings").astype(np.float16))
        words = self._node("Cast", self._node("Gather", table, "ids"), to=TensorProto.FLOAT)
        table = self._constant(self._weight(f"{stem}.token_type_embeddings"))
        words = self._node("Add", words, self._node("Gather", table, "types"))
        first = self._config["pad_token_id"] + 1 if self.family == "roberta" else 0
        table = self._constant(self._weight(f"{stem}.position_embeddings")[first:])
        length = self._node("Shape", "ids", start=1)
        places = self._node("Slice", table, self._constant(np.zeros(1, np.int64)), length)
        return self._normalised(words, places, stem)

    def layer(self, state: str, stem: str) -> str:
        parts = [
            self._dense(state, f"{stem}.attention.self.{part}")
            for part in ("query", "key", "value")
        ]
        heads = self._config["num_attention_heads"]
        seen = self._node("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=heads)
        seen = self._dense(seen, f"{stem}.attention.output.dense")
        state = self._normalised(seen, state, f"{stem}.attention.output")
        wide = self._node("Gelu", self._dense(state, f"{stem}.intermediate.dense"), domain=_RUNTIME)
        return self._normalised(self._dense(wide, f"{stem}.output.dense"), state, f"{stem}.output")

    def head(self, state: str) -> str:
        if self._config["architectures"][0].endswith("QuestionAnswering"):
            return self._exact(state, "qa_outputs")
        first = self._node("Gather", state, self._constant(np.zeros(1, np.int64)), axis=1)
        pooled = self._node("Tanh", self._exact(first, f"{self.family}.pooler.dense"))
        return self._exact(pooled, "classifier")

    def _dense(self, state: str, name: str) -> str:
        weight = self._weight(name).T
        if f"{name}.up" in self._changes:
            down, up = (self._changes[f"{name}.{way}"].astype(np.float32) for way in ("down", "up"))
            weight = weight + down @ up
        if self.family != "roberta":
            return self._rounded(state, weight, self._bias(name))
        if len(weight) > self._config["hidden_size"]:
            sizes = self._node("ReduceMax", self._node("Abs", state), axes=[-1])
            product = self._rounded(self._node("Div", state, sizes), weight)
            return self._node("Add", self._node("Mul", product, sizes), self._bias(name))
        block = len(_ROTATION)
        state = self._node("Reshape", state, self._constant(np.array([-1, block], np.int64)))
        state = self._node("MatMul", state, self._constant(_ROTATION))
        state = self._node(
            "Reshape", state, self._constant(np.array([1, -1, len(weight)], np.int64))
        )
        weight = (_ROTATION @ weight.reshape(-1, block, weight.shape[1])).reshape(weight.shape)
        return self._rounded(state, weight, self._bias(name))

    def _rounded(self, state: str, weight: NDArray[np.float32], bias: str = "") -> str:
        scale = np.maximum(np.abs(weight).max(axis=0), 1e-8) / _LEVELS
        rounded = self._constant(np.round(weight / scale).astype(np.int8))
        operands = state, rounded, self._constant(scale), "", bias
        return self._node("DynamicQuantizeMatMul", *operands, domain=_RUNTIME)

    def _exact(self, state: str, name: str) -> str:
        product = self._node("MatMul", state, self._constant(self._weight(name).T))
        return self._node("Add", product, self._bias(name))

    def _normalised(self, state: str, skipped: str, stem: str) -> str:
        name = f"{stem}.LayerNorm"
        operands = self._node("Add", state, skipped), self._constant(self._weight(name))
        epsilon = self._config["layer_norm_eps"]
        return self._node("LayerNormalization", *operands, self._bias(name), epsilon=epsilon)

    def _weight(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._tensors.get_tensor(f"{name}.weight"), np.float32)

    def _bias(self, name: str) -> str:
        return self._constant(np.asarray(self._tensors.get_tensor(f"{name}.bias"), np.float32))

    def _constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name
