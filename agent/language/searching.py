"""The shipped model at work: a beam search through the grammar, scored by the decoder."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clew.agent.language.actions import KEYWORD, Actions
from clew.agent.language.drafts import Draft
from clew.agent.language.grammar import MAX_ACTIONS
from clew.agent.language.lexicon import MODEL_FOLDER, Floats
from clew.agent.models.sessions import open_session

Shape = tuple[str, ...]
"""A plan's actions by title: the plan without the question's own names and values."""
Found = tuple[tuple[int, ...], float]
"""The actions of a finished plan, and their log probability."""
_Trie = dict[str, Any]
_HIDDEN = (2, 256)


@dataclass
class _Live:
    draft: Draft
    score: float
    hidden: Floats
    wanted: _Trie | None
    """How the shapes that must be tried go on from here."""


@cache
def session(name: str) -> Any:
    return open_session(MODEL_FOLDER / f"{name}.onnx", 2 if name == "encoder" else 1)


class Encoding:
    """A question and a schema, as the encoder has read them."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        keys, memory, tags = session("encoder").run(None, arrays)
        self._halves = {"keys": keys.astype(np.float16), "memory": memory.astype(np.float16)}
        self.tags: Floats = tags
        self.size: int = sum(each.nbytes for each in (*self._halves.values(), tags))

    def search(
        self, actions: Actions, draft: Draft, width: int, margin: float, shapes: Sequence[Shape]
    ) -> list[Found]:
        """The likeliest plans, and every way to fill in each of `shapes`, best first.

        Up to `width` drafts are kept at each step, of those within `margin` nats of the best.
        """
        root: _Trie = {}
        for shape in shapes:
            node = root
            for title in shape:
                node = node.setdefault(title, {})
        beam = [_Live(draft, 0.0, np.zeros(_HIDDEN, np.float32), root)]
        finished: list[_Live] = []
        read = {name: half.astype(np.float32) for name, half in self._halves.items()}
        for _ in range(MAX_ACTIONS):
            best = max((live.score for live in finished if live.draft.plan), default=-math.inf)
            grown = _grow(read, actions, beam, width, margin, best)
            finished += [live for live in grown if live.draft.choice is None]
            beam = [live for live in grown if live.draft.choice]
            if not beam:
                break
        finished.sort(key=lambda live: -live.score)
        return [(live.draft.history, live.score) for live in finished]


def _grow(
    read: Mapping[str, Floats],
    actions: Actions,
    beam: Sequence[_Live],
    width: int,
    margin: float,
    best: float,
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
        for action in live.draft.choice.options if live.wanted and live.draft.choice else ():
            rest = (live.wanted or {}).get(actions.title(action))
            if rest is not None and _may_be_forced(actions, action):
                chosen.setdefault(row, {})[action] = rest
    grown = []
    for row, taken in chosen.items():
        drafts = [beam[row].draft, *(beam[row].draft.copy() for _ in range(len(taken) - 1))]
        for draft, (action, rest) in zip(drafts, taken.items(), strict=True):
            draft.take(action)
            grown.append(_Live(draft, float(totals[row, action]), hidden[row], rest))
    return grown


def _may_be_forced(actions: Actions, action: int) -> bool:
    word = actions.words.get(action)
    return word is None or actions.question.words[word].is_content
