"""The shipped model at work: a beam search through the grammar, scored by the decoder."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import onnxruntime

from clew.agent.language.actions import KEYWORD, Actions
from clew.agent.language.drafts import Draft
from clew.agent.language.features import SchemaFeatures, encode
from clew.agent.language.grammar import MAX_ACTIONS
from clew.agent.language.lexicon import MODEL_FOLDER, Floats
from clew.agent.language.mentions import Mention, Question
from clew.agent.language.tags import Tag
from clew.cypher.plan import Plan

Shape = tuple[str, ...]
"""A plan's actions by title: the plan without the question's own names and values."""
NONE: Shape = ("none",)
_HIDDEN = (2, 256)
_Trie = dict[str, Any]


@dataclass(frozen=True)
class Parse:
    plan: Plan | None
    """None says that the graph has no place for what is asked."""
    shape: Shape
    log_probability: float
    used: tuple[Mention, ...]
    hops: int
    quoted: tuple[int, ...] = ()
    """The words that it takes as text to look for."""


@dataclass
class _Live:
    draft: Draft
    score: float
    hidden: Floats
    wanted: _Trie | None
    """How the shapes that must be tried go on from here."""


@cache
def _session(name: str) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 2 if name == "encoder" else 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(
        MODEL_FOLDER / f"{name}.onnx", options, ["CPUExecutionProvider"]
    )


class Parser:
    """One question, encoded once and searched as often as needed."""

    def __init__(self, question: Question, known: SchemaFeatures, max_hops: int) -> None:
        self.question, self.schema, self.max_hops = question, known.schema, max_hops
        encoded = encode(question, known)
        self._keys, self._memory, tags = _session("encoder").run(None, encoded.arrays)
        self._actions = Actions(question, known.schema, encoded.kept)
        items = np.searchsorted(encoded.kept, range(len(question.words)), side="right") - 1
        self.tags: Floats = tags[items]
        """For each word, the probability of each `Tag`."""
        self.familiarity: Floats = encoded.arrays["traits"][items, 2]
        """For each word, its likeness to the nearest word of the schema."""
        self._ends = [self._end_of_phrase(index) for index in range(len(question.words))]
        self._phrases = [question.span(index, end) for index, end in enumerate(self._ends)]

    def search(self, width: int, margin: float, shapes: Iterable[Shape] = ()) -> list[Parse]:
        """The likeliest parses, best first, and every way to fill in each of `shapes`.

        Up to `width` drafts are kept at each step, of those within `margin` nats of the best.
        """
        root: _Trie = {}
        for shape in (NONE, *shapes):
            node = root
            for title in shape:
                node = node.setdefault(title, {})
        # One hop too many is allowed, so that a longer question is seen for what it is.
        draft = Draft(self._actions, self.max_hops + 1, self._phrases)
        beam = [_Live(draft, 0.0, np.zeros(_HIDDEN, np.float32), root)]
        parses: list[Parse] = []
        for _ in range(MAX_ACTIONS):
            best = max((p.log_probability for p in parses if p.plan), default=-math.inf)
            grown = self._grow(beam, width, margin, best)
            parses += [self._parse(live) for live in grown if live.draft.choice is None]
            beam = [live for live in grown if live.draft.choice]
            if not beam:
                break
        return sorted(parses, key=lambda parse: -parse.log_probability)

    def _grow(self, beam: Sequence[_Live], width: int, margin: float, best: float) -> list[_Live]:
        inputs = [live.draft.inputs() for live in beam]
        feed = {name: np.stack([each[name] for each in inputs]) for name in inputs[0]}
        feed |= {"keys": self._keys, "memory": self._memory}
        feed["hidden"] = np.stack([live.hidden for live in beam])
        scores, hidden = _session("decoder").run(None, feed)
        totals = scores + np.array([live.score for live in beam], np.float32)[:, None]
        open_ = np.where(feed["cues"] > 0, totals, -np.inf)
        open_[:, KEYWORD["none"]] = -np.inf
        rows, actions = np.nonzero(open_ > max(best, open_.max()) - margin)
        order = np.argsort(-open_[rows, actions], kind="stable")[:width]
        chosen: dict[int, dict[int, _Trie | None]] = {}
        for row, action in zip(rows[order].tolist(), actions[order].tolist(), strict=True):
            chosen.setdefault(row, {})[action] = None
        for row, live in enumerate(beam):
            for action in live.draft.choice.options if live.wanted and live.draft.choice else ():
                rest = (live.wanted or {}).get(self._actions.title(action))
                if rest is not None and self._may_be_forced(action):
                    chosen.setdefault(row, {})[action] = rest
        grown = []
        for row, taken in chosen.items():
            drafts = [beam[row].draft, *(beam[row].draft.copy() for _ in range(len(taken) - 1))]
            for draft, (action, rest) in zip(drafts, taken.items(), strict=True):
                draft.take(action)
                grown.append(_Live(draft, float(totals[row, action]), hidden[row], rest))
        return grown

    def _may_be_forced(self, action: int) -> bool:
        word = self._actions.words.get(action)
        return word is None or self.question.words[word].is_content

    def _parse(self, live: _Live) -> Parse:
        draft, words = live.draft, self._actions.words
        starts = [words[action] for action in draft.history if action in words]
        return Parse(
            draft.plan,
            tuple(map(self._actions.title, draft.history)),
            live.score,
            tuple(draft.builder.used),
            draft.builder.hops,
            tuple(index for start in starts for index in range(start, self._ends[start])),
        )

    def _end_of_phrase(self, start: int) -> int:
        end = start + 1
        while end < len(self.tags) and self.tags[end, Tag.NAME] > 0.5:
            end += 1
        return end
