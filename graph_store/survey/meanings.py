"""What a property's values mean, from its name and a sample of them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from itertools import product
from statistics import median
from typing import Any

from clew.cypher.catalog import PropertyInfo
from clew.cypher.describe.abbreviations import spelt_out
from clew.cypher.describe.english import is_past
from clew.cypher.forms import EPOCHS, NO, YES, meant
from clew.cypher.units import UNITS

SAMPLE = 400
LONG_TEXT = 80
OPEN_ORDER = "dd/mm or mm/dd"
"""The form of text whose values leave open which comes first. It stays text."""
_MOST = 0.8
_NUMBER = re.compile(
    r"[-+]?[$€£¥]? ?(0|[1-9][0-9]{0,2}(,[0-9]{3})+|[1-9][0-9]{0,14})(\.[0-9]+)? ?%?"
)
_TIMES = {"date", "time", "timestamp", "epoch", "at", "on", "since", "until", "due", "start", "end"}
_TIMES |= {"expiry", "expires", "birth", "day", "when", "from", "to"}
_CODES = {"id", "code", "key", "uuid", "zip", "zipcode", "postcode", "phone", "telephone", "fax"}
_CODES |= {"ssn", "isbn", "sku"}
_HANDLES = frozenset(("email", "mail", "handle", "login", "slug", "alias", "nickname"))
_FLAGS = frozenset(("is", "has", "can", "flag", "yn", "ind", "if"))
_YEARS = {1990: 631_152_000, 2001: 978_307_200, 2040: 2_208_988_800, 2100: 4_102_444_800}
_ORDERS = ("yyyy mm dd", "dd mm yyyy", "mm dd yyyy", "dd mon yyyy", "mon dd yyyy", "yyyy mon dd")
_LAYOUTS = [order.replace(" ", mark) for order, mark in product(_ORDERS, "/-. ")]


def understood(info: PropertyInfo, items: Sequence[Any]) -> PropertyInfo:
    """`info` says what the values are as they are stored, and `items` are all of them."""
    sample = [x for x in items[:: len(items) // SAMPLE + 1] if x != ""]
    said, types = spelt_out(info.name).split() or [""], set(map(type, items))
    is_unique = info.distinct == info.count > 1
    is_code = said[-1] in _CODES or (
        said[-1] in ("number", "reference") and said != ["number"] and is_unique
    )
    info = replace(info, is_code=is_code and info.kind in ("text", "number"))
    if info.kind == "text" and is_unique and not info.is_list:
        is_marked = all(re.fullmatch(r"\S*[0-9@]\S*", str(each)) for each in sample)
        is_own = is_code or is_marked or not _HANDLES.isdisjoint(said)
        info = replace(info, identifies=is_own)
    if info.kind == "date":
        return replace(info, form=_date_form(types, sample))
    if types <= {str} or types <= {int, float} or types == {bool}:
        info = replace(info, form="plain" if all(each == each for each in items) else "")
    if not sample or is_code or info.kind not in ("text", "number"):
        return info
    found = (
        _as_boolean(info, sample, said)
        or _as_date(info, sample, said)
        or _as_number(info, sample)
        or info
    )
    if found.kind != "text" or found.form == OPEN_ORDER:
        found = replace(found, identifies=False)
    if found.kind == "number":
        return replace(found, unit=_unit(said))
    lengths = [len(each) for each in sample if isinstance(each, str)]
    return replace(found, is_long=found.kind == "text" and sum(lengths) > LONG_TEXT * len(sample))


def position(properties: Sequence[PropertyInfo]) -> tuple[str, ...]:
    """The two that hold a latitude and a longitude, if any do."""
    last = {
        spelt_out(each.name).split(" ")[-1]: each for each in properties if each.kind == "number"
    }
    pair = last.get("latitude"), last.get("longitude") or last.get("long")
    return tuple(each.name for each in pair if each) if all(pair) else ()


def _date_form(types: set[type], sample: Sequence[Any]) -> str:
    moments = [meant(x.partition("[")[0], "date", "") if isinstance(x, str) else x for x in sample]
    if any(isinstance(each, datetime) and each.tzinfo for each in moments):
        return "zoned"
    return "plain" if types == {str} else "temporal" if types in ({date}, {datetime}) else ""


def _as_boolean(info: PropertyInfo, sample: Sequence[Any], said: list[str]) -> PropertyInfo | None:
    """A 1, a 0 or a lone letter needs its opposite, or a name such as `is_open`, beside it."""
    values = {str(each).lower() for each in sample}
    is_named = not _FLAGS.isdisjoint((said[0], said[-1]))
    is_paired = values & {*YES} and values & {*NO} and not values & {"0", "1"}
    if values <= {*YES, *NO} and (is_named or is_paired or min(map(len, values)) > 1):
        return replace(info, kind="boolean", form="text", low=None, high=None)
    return None


def _as_date(info: PropertyInfo, sample: Sequence[Any], said: list[str]) -> PropertyInfo | None:
    is_named = not _TIMES.isdisjoint(said) or is_past(said[-1]) or is_past(said[0])
    dated = replace(info, kind="date", low=None, high=None)
    numbers = [meant(each, "number", "") for each in sample if _NUMBER.fullmatch(str(each))]
    moments = [each for each in numbers if isinstance(each, int | float) and each]
    if moments and len(numbers) == len(sample) and _unit(said) in ("", "ms", "seconds"):
        days = [meant(each, "date", "yyyymmdd") for each in moments]
        if all(isinstance(x, date) and 1800 < x.year < 2200 for x in days) and (
            is_named or len({*days}) > 9
        ):
            return (
                replace(dated, form="yyyymmdd") if all(10**7 < x < 10**8 for x in moments) else None
            )
        for form, scale in EPOCHS.items():
            seconds = [each / scale for each in moments]
            is_recent = _YEARS[2001] < min(seconds) and max(seconds) < _YEARS[2040]
            is_near = max(map(abs, seconds)) < _YEARS[2100] and median(map(abs, seconds)) > 10**8
            if (is_named and is_near) or (is_recent and len({*seconds}) > 4 and not _unit(said)):
                return replace(dated, form=form)
    texts = [each for each in sample if isinstance(each, str) and any(map(str.isdigit, each))]
    timed = [f"{layout} hh:mm" for layout in _LAYOUTS]
    if len(texts) < _MOST * len(sample) or not any(
        meant(x, "date", t) for x in texts[:5] for t in timed
    ):
        return None
    fitting: dict[tuple[object, ...], str] = {}
    for layout in ("", *_LAYOUTS, *timed):
        days = [meant(each, "date", layout) for each in texts]
        if all(days) and (layout or all(each[4:5] == "-" for each in texts)):
            fitting.setdefault(tuple(days), layout)
    if len(fitting) > 1:
        return replace(info, form=OPEN_ORDER)
    return replace(dated, form=fitting.popitem()[1]) if fitting else None


def _as_number(info: PropertyInfo, sample: Sequence[Any]) -> PropertyInfo | None:
    """Words such as "unknown" may stand among them, but no code and no second currency."""
    texts = [str(each).strip() for each in sample if any(map(str.isdigit, str(each)))]
    signs = {sign for each in texts for sign in each if sign in "$€£¥"}
    if not any(isinstance(each, str) for each in sample) or len(texts) < len(sample) / 2:
        return None
    if len(signs) > 1 or sum(not _NUMBER.fullmatch(x) for x in texts) > len(texts) // 20:
        return None
    numbers = [x for each in texts if isinstance(x := meant(each, "number", ""), int | float)]
    return replace(info, kind="number", form="text", low=min(numbers), high=max(numbers))


def _unit(said: list[str]) -> str:
    """The last word, or the only word that is more than a letter or two and a unit."""
    unit = UNITS.get(said[-1])
    is_plain_word = len(said) == 1 and unit and not said[0].endswith("s") and len(said[0]) != 2
    is_when = said[-1] in ("year", "month", "day", "week", "hour", "minute", "second", "min")
    return unit.name if unit and not is_plain_word and not is_when else ""
