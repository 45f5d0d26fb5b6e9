"""Getting the reply out of what a model wrote."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json
from rapidfuzz import fuzz, process, utils

M = TypeVar("M", bound=BaseModel)

_THOUGHT = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.DOTALL)
_OPENING = re.compile(r"[{\[]")
_STARTS_TRIED = 20
_LIKE = 70


def spoken(raw: str) -> str:
    """The text without the model's thinking, even while that has only begun."""
    text = _THOUGHT.sub("", raw).lstrip()
    return "" if "<thinking>".startswith(text) or "<think>".startswith(text) else text


def parsed(text: str, shape: type[M]) -> M | None:
    """The first JSON in the text that has this shape, or plainly means to."""
    for value in _values(text, may_be_cut=_list_field(shape) is not None):
        with suppress(ValidationError):
            return shape.model_validate(_mended(value, shape))
    return None


def _values(text: str, *, may_be_cut: bool) -> Iterator[Any]:
    position, decoder = 0, json.JSONDecoder(strict=False)
    for _ in range(_STARTS_TRIED):
        if not (opening := _OPENING.search(text, position)):
            return
        try:
            value, position = decoder.raw_decode(text, opening.start())
            yield value
        except (ValueError, RecursionError):
            position = opening.end()
            with suppress(ValueError):
                value = from_json(text[opening.start() :], allow_partial=True)
                if may_be_cut and (items := _whole_items(value)):
                    yield items
                return


def _whole_items(value: Any) -> list[Any]:
    """Of a list that was cut off. The parser drops a broken string but keeps a broken object."""
    items = next(iter(value.values()), None) if isinstance(value, dict) else value
    if not isinstance(items, list) or not items:
        return []
    if not isinstance(items[-1], dict):
        return items
    whole = len(items) > 1 and isinstance(items[0], dict) and items[0].keys() == items[-1].keys()
    return items if whole else items[:-1]


def _list_field(shape: type[BaseModel]) -> str | None:
    """The name of its only field, if that is a list."""
    (name, field), *others = shape.model_fields.items()
    return name if not others and get_origin(field.annotation) is list else None


def _mended(value: Any, shape: type[BaseModel]) -> Any:
    """Undoes a bare list, a wrapper and renamed keys. An echoed schema stays unfit."""
    fields = shape.model_fields
    if isinstance(value, list) and (only := _list_field(shape)):
        value = {only: value}
    if not isinstance(value, dict):
        return value
    if isinstance(value.get("properties"), dict):
        return _mended(value["properties"], shape)
    if len(value) == 1 and isinstance(inner := next(iter(value.values())), dict):
        return _mended(inner, shape)
    found = {name: value[name] for name in fields if name in value}
    spare = [key for key in value if key not in fields]
    for name in fields:
        like = process.extractOne(
            name, spare, scorer=fuzz.WRatio, processor=utils.default_process, score_cutoff=_LIKE
        )
        if like and name not in found:
            found[name] = value[spare.pop(like[2])]
    missing = [name for name in fields if name not in found]
    if len(missing) == len(spare):
        found |= {name: value[key] for name, key in zip(missing, spare, strict=True)}
    for name, field in fields.items():
        item = next(iter(get_args(field.annotation)), None)
        if isinstance(found.get(name), list) and isinstance(item, type(BaseModel)):
            found[name] = [_mended(each, item) for each in found[name]]
    return found
