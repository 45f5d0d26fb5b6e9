"""The shipped model at work: a beam search through the grammar, scored by the decoder."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clew.agent.models.sessions import open_session
from clew.agent.parser.actions import KEYWORD
from clew.agent.parser.drafts import Draft
from clew.agent.parser.grammar import MAX_ACTIONS
from clew.agent.parser.lexicon import MODEL_FOLDER, Floats, lexicon

History = tuple[int, ...]
Found = dict[History, float]
"""The actions of finished plans, each with its log probability."""
_Trie = dict[int, Any]
_HIDDEN = (2, 256)


@dataclass
class _Live:
    draft: Draft
    score: float
    hidden: Floats
    wanted: _Trie | None
    """How the histories that must be scored go on from here."""


@cache
def session(name: str) -> Any:
    return open_session(MODEL_FOLDER / f"{name}.onnx", 1 if name == "decoder" else 2)


class Encoding:
    """A question and a schema, as the encoder has read them."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        keys, memory, tags = session("encoder").run(None, lexicon().embedded(arrays))
        self._halves = {"keys": keys.astype(np.float16), "memory": memory.astype(np.float16)}
        self.tags: Floats = tags
        self.size: int = sum(each.nbytes for each in (*self._halves.values(), tags))

    def search(self, draft: Draft, width: int, margin: float, wanted: Iterable[History]) -> Found:
        """The likeliest plans, and those of the `wanted` that the grammar allows.

        Up to `width` drafts are kept at each step, of those within `margin` nats of the best.
        """
        root: _Trie = {}
        for history in wanted:
            node = root
            for action in history:
                node = node.setdefault(action, {})
        beam = [_Live(draft, 0.0, np.zeros(_HIDDEN, np.float32), root)]
        finished: list[_Live] = []
        read = {name: half.astype(np.float32) for name, half in self._halves.items()}
        for _ in range(MAX_ACTIONS):
            best = max((live.score for live in finished if live.draft.plan), default=-math.inf)
            grown = _grow(read, beam, width, margin, best)
            finished += [live for live in grown if live.draft.choice is None]
            if not (beam := [live for live in grown if live.draft.options]):
                break
        return {live.draft.history: live.score for live in finished}


def _grow(
    read: Mapping[str, Floats], beam: Sequence[_Live], width: int, margin: float, best: float
) -> list[_Live]:
    inputs = [live.draft.inputs() for live in beam]
    feed = {name: np.stack([each[name] for each in inputs]) for name in inputs[0]}
    feed |= read
    feed["hidden"] = np.stack([live.hidden for live in beam])
    scores, hidden = session("decoder").run(None, feed)
    totals = scores + np.array([live.score for live in beam], np.float32)[:, None]
    open_ = np.where(feed["cues"] > 0, totals, -np.inf)
    open_[:, KEYWORD["none"]] = -np.inf
    rows, columns = np.nonzero(open_ > max(best, open_.max()) - margin)
    order = np.argsort(-open_[rows, columns], kind="stable")[:width]
    chosen: dict[int, dict[int, _Trie | None]] = {}
    for row, action in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
        chosen.setdefault(row, {})[action] = None
    for row, live in enumerate(beam):
        for action in (live.wanted or {}).keys() & live.draft.options.keys():
            chosen.setdefault(row, {})[action] = (live.wanted or {})[action]
    grown = []
    for row, taken in chosen.items():
        drafts = [beam[row].draft, *(beam[row].draft.copy() for _ in range(len(taken) - 1))]
        for draft, (action, rest) in zip(drafts, taken.items(), strict=True):
            draft.take(action)
            grown.append(_Live(draft, float(totals[row, action]), hidden[row], rest))
    return grown
