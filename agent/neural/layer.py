"""A trained model, ready for use on one schema, and its stored form: JSON and safetensors."""

from __future__ import annotations

from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from clew.agent.neural.arrays import Engine, Floats
from clew.agent.neural.text import hops_of
from clew.agent.neural.walks import Atlas
from clew.graph_store.errors import UserError
from clew.graph_store.trained import StoredModel

if TYPE_CHECKING:
    from clew.agent.neural.network.model import Network

INSTALL = (
    "The neural layer needs torch and torch-geometric. In Clew's folder, run "
    "`./run uv sync --inexact --extra neural`, or `pip install '.[neural]'`."
)


def is_installed() -> bool:
    return all(map(find_spec, ("torch", "torch_geometric")))


class Design(BaseModel):
    depth: int
    engines: tuple[Engine, ...]
    weight: float
    rules: tuple[str, ...]


@dataclass(frozen=True)
class Layer:
    """Thread-safe."""

    version: int
    network: Network
    atlas: Atlas
    engines: tuple[Engine, ...]
    weight: float
    """How much the network's log probabilities count beside the other scores."""
    wordings: NDArray[np.uint8]
    """What it was trained on, for `familiarity`."""
    rules: dict[str, Floats]

    @property
    def depth(self) -> int:
        return self.network.sequence.depth

    def weighted(self, weight: float) -> Layer:
        return replace(self, weight=weight)

    def stored(self) -> tuple[str, bytes]:
        from safetensors.numpy import save

        design = Design(
            depth=self.depth, engines=self.engines, weight=self.weight, rules=tuple(self.rules)
        )
        rules = np.array([*self.rules.values()], np.float32)
        tensors = save({**self.network.arrays(), "wordings": self.wordings, "rules": rules})
        return design.model_dump_json(), tensors


def opened(stored: StoredModel, atlas: Atlas) -> Layer:
    from safetensors import SafetensorError
    from safetensors.numpy import load

    from clew.agent.neural.network.model import Network

    try:
        design, arrays = Design.model_validate_json(stored.design), load(bytes(stored.weights))
        network = Network(hops_of(atlas), design.depth, design.engines)
        network.restore(arrays)
        rules = dict(zip(design.rules, arrays["rules"], strict=True))
        wordings = arrays["wordings"]
    except (ValueError, KeyError, RuntimeError, SafetensorError) as error:
        raise UserError(
            f"Model {stored.version} is damaged, or from another version of Clew. "
            "Run `clew train` again."
        ) from error
    return Layer(stored.version, network, atlas, design.engines, design.weight, wordings, rules)
