"""What is known of each trained model, and the one that a space has switched on."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from pydantic import TypeAdapter

from clew.agent.neural.arrays import Engine
from clew.agent.parser.focus import Focus
from clew.graph_store.errors import UserError
from clew.graph_store.space import Space
from clew.graph_store.trained import list_models, load_model

if TYPE_CHECKING:
    from clew.agent.knowledge import View
    from clew.agent.neural.layer import Layer
    from clew.agent.neural.rescoring import Rescorer


@dataclass(frozen=True)
class Summary:
    engines: tuple[Engine, ...]
    seed: int
    examples: int
    """Taught, or given as feedback. This and the next count those that it was trained on."""
    generated: int
    held_out: int
    accuracy: float
    """The share of the held-out questions whose likeliest reading is right."""
    accuracy_before: float
    """The same with the model that was on at the time, or with none."""
    seconds: float


@dataclass(frozen=True)
class TrainedModel(Summary):
    version: int
    at: datetime
    active: bool


SUMMARY = TypeAdapter(Summary)


def models_of(space: Space) -> list[TrainedModel]:
    space.refresh()
    rows = list_models(space)
    return [TrainedModel(**vars(SUMMARY.validate_json(row.pop("summary"))), **row) for row in rows]


class ActiveModel:
    """Thread-safe. Costs neither a query nor an import while the space has no model on."""

    def __init__(self, space: Space) -> None:
        self._space, self._lock = space, threading.Lock()
        self._key: tuple[str, Focus] | None = None
        self._found: tuple[Layer | None, str | None] = None, None

    def for_turn(self, view: View) -> tuple[Rescorer | None, str | None]:
        """The model at work, or else the reason why one that is switched on cannot be used."""
        id, focus = self._space.model, view.focus
        if id is None or focus is None:
            return None, None
        from clew.agent.neural.rescoring import Rescorer
        from clew.agent.neural.sampling import surroundings

        with self._lock:
            if self._key != (id, focus):
                self._found, self._key = self._open(id, focus), (id, focus)
            layer, notice = self._found
        return Rescorer(layer, surroundings(view)) if layer else None, notice

    def _open(self, id: str, focus: Focus) -> tuple[Layer | None, str | None]:
        from clew.agent.neural.layer import INSTALL, is_installed, opened
        from clew.agent.neural.walks import Atlas

        if not is_installed():
            return None, f"This space's trained model was not used. {INSTALL}"
        stored, atlas = load_model(self._space, id), Atlas(focus.whole.schema)
        try:
            return opened(stored, atlas) if stored and atlas.hops else None, None
        except UserError as error:
            return None, str(error)
