"""A case as the arrays that the network reads, and the actions and tags that it should give."""

from dataclasses import replace
from datetime import date
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clew.agent.parser.actions import KEYWORDS, WAYS, Pointed, Token
from clew.agent.parser.features import MAX_WORDS, SchemaFeatures
from clew.agent.parser.grammar import MAX_ACTIONS
from clew.agent.parser.mentions import Mention, Question
from clew.agent.parser.schema import Schema
from clew.agent.parser.setting import Setting, earlier_tokens
from clew.agent.parser.sources import Said, Unspellable
from clew.agent.parser.tags import Tag
from clew.agent.parser.transcription import transcribed
from clew.cypher.catalog import Catalog
from clew.cypher.plan import PlanError
from training.cases import Case, Unusable
from training.disguises import disguise
from training.sketches import TODAY

Example = dict[str, NDArray[Any]]
UNTAGGED = -100
_MAX_HOPS = 5


def spelt(case: Case, question: Question, schema: Schema) -> list[Token]:
    try:
        return transcribed(case.plan, schema, Said(question, (TODAY, date.today())))
    except (Unspellable, PlanError, KeyError) as error:
        raise Unusable(str(error)) from error


def example(catalog: Catalog, case: Case, rng: Random | None = None) -> Example:
    """With `rng`, the schema is disguised."""
    schema = Schema(catalog)
    if len(case.question.words) > MAX_WORDS:
        raise Unusable("size")
    if rng:
        disguise(schema, rng)
    shown = [m for m in case.question.mentions if _is_shown(m, schema)]
    question = replace(case.question, mentions=tuple(shown))
    try:
        earlier = earlier_tokens(case.earlier, schema)
    except KeyError as error:
        raise Unusable("the earlier plan") from error
    setting = Setting(question, SchemaFeatures(schema), earlier)
    tokens = spelt(case, setting.question, schema)
    steps = _steps(tokens, setting)
    return {**setting.input.arrays, **steps, "tags": _tags(case, setting, tokens, steps["targets"])}


def _is_shown(mention: Mention, schema: Schema) -> bool:
    if mention.holder:
        return bool(schema.held(mention.holder.owner, mention.holder.property))
    return mention.label is None or mention.label in schema.labels


def _steps(tokens: list[Token], setting: Setting) -> Example:
    """Runs the actions through the grammar, and gathers what the decoder sees at each."""
    draft, inputs = setting.draft(_MAX_HOPS), []
    for token in tokens:
        if (action := setting.actions.number(token)) not in draft.options:
            raise Unusable(f"grammar: {token if isinstance(token, str | Pointed) else token.kind}")
        inputs.append(draft.inputs())
        draft.take(action)
    if draft.choice or len(tokens) > MAX_ACTIONS:
        raise Unusable("size")
    stacked = {name: np.stack([step[name] for step in inputs]) for name in inputs[0]}
    return stacked | {"targets": np.array(draft.history)}


def _tags(
    case: Case, setting: Setting, tokens: list[Token], targets: NDArray[Any]
) -> NDArray[np.int64]:
    words = np.array(case.tags or [Tag.PLAIN if case.plan else UNTAGGED] * len(case.question.words))
    for mention in (each for each in tokens if isinstance(each, Mention)):
        words[mention.start : mention.end] = Tag.NAME
    kept = setting.input.kept
    tags = np.full(len(setting.input.arrays["sorts"]), Tag.PLAIN if case.plan else UNTAGGED)
    tags[(targets[targets >= len(KEYWORDS)] - len(KEYWORDS)) // len(WAYS)] = Tag.NEEDED
    tags[: len(kept)] = words[kept]
    return tags
