"""What a property's values mean, from its name and a sample of them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import product
from statistics import median
from typing import Any

from clew.cypher.catalog import PropertyInfo
from clew.cypher.describe.abbreviations import spelt_out
from clew.cypher.describe.english import is_past
from clew.cypher.forms import COMMAS, EPOCHS, IN_UNITS, NO, OPEN_ORDER, YES, meant
from clew.cypher.units import UNITS, Unit
from clew.graph_store.survey.naming import is_secret

SAMPLE = 400
LONG_TEXT = 80
_MOST, _NEARLY_ALL = 0.8, 0.95
_FIGURE = r"(?:0|[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]{0,14})(?:\.[0-9]+)?"
_AMOUNT = re.compile(rf"[-+]?([$€£¥]|[A-Z]{{3}} )? ?-?{_FIGURE}( ?[^\W\d_]+| ?[$€£¥%])?")
_SWAPPED, _YEN = str.maketrans(".,", ",."), Unit("¥", "money", 1)
_POSTAL = re.compile("zip|post(al)?code")
_CODE = re.compile(r"\S+@\S+|[0-9-]{5,}|(?=.*[0-9])(?=.*[A-Za-z])[\w#/.-]+")
_TIMES = {"date", "time", "timestamp", "epoch", "at", "on", "since", "until", "due", "start", "end"}
_TIMES |= {"expiry", "expires", "birth", "day", "when", "from", "to"}
_MONEY = {"amount", "price", "cost", "fee", "total", "salary", "budget", "revenue", "balance"}
_PHONES = {"phone", "telephone", "mobile", "fax"}
_CODES = {"id", "code", "key", "uuid", "zip", "zipcode", "postcode", "ssn", "isbn", "sku", *_PHONES}
_HANDLES = {"email", "mail", "handle", "login", "slug", "alias", "nickname", *_PHONES}
_FLAGS = {"is", "has", "can", "flag", "yn", "ind", "if"}
_YEARS = {2001: 978_307_200, 2040: 2_208_988_800, 2100: 4_102_444_800}
_ORDERS = ("yyyy mm dd", "dd mm yyyy", "mm dd yyyy", "dd mon yyyy", "mon dd yyyy", "yyyy mon dd")
_LAYOUTS = [order.replace(" ", mark) for order, mark in product(_ORDERS, " /-.")]
_LAYOUTS.remove("mm.dd.yyyy")  # Those who write dots put the day first.


def sample_of(items: Sequence[Any]) -> list[Any]:
    return [each for each in items[:: len(items) // SAMPLE + 1] if each != ""]


def understood(info: PropertyInfo, sample: Sequence[Any]) -> PropertyInfo:
    """`info` says what the values are as they are stored."""
    said = spelt_out(info.name).split() or [""]
    if info.kind == "date":
        return replace(info, form="zoned") if any(map(_is_zoned, sample)) else info
    if not sample or info.kind not in ("text", "number"):
        return info
    is_unique = info.distinct == info.count > 1
    is_numbering = said[-1] in ("number", "reference") and said != ["number"]
    is_code = said[-1] in _CODES or (is_numbering and (is_unique or said[0] in _PHONES))
    found = replace(info, is_code=is_code)
    if flag := _as_boolean(info, sample, said):
        return found if is_code and not _PHONES & {*said} else flag
    if not is_code:
        found = _as_date(info, sample, said) or _as_number(info, sample) or info
    is_handle = bool(_HANDLES & {*said}) and info.distinct > max(1, _MOST * info.count)
    if found.kind == "text":
        is_own = is_unique and (is_code or all(_CODE.fullmatch(str(each)) for each in sample))
        is_shared = info.is_list or bool(_POSTAL.search("".join(said)))
        identifies = (is_own or is_handle) and not is_shared and not is_secret(info.name)
        is_long = sum(len(str(each)) for each in sample) > LONG_TEXT * len(sample)
        return replace(found, identifies=identifies, is_long=is_long)
    if found.kind == "number" and not is_code:
        return replace(found, unit=found.unit or unit_in(info.name))
    return replace(found, identifies=is_code and is_handle)


def with_currencies(properties: Sequence[PropertyInfo]) -> tuple[PropertyInfo, ...]:
    """Note the numbers that another property puts in several currencies or units."""
    varied = {spelt_out(x.name): x for x in properties if x.kind == "text" and x.distinct > 1}

    def noted(info: PropertyInfo) -> PropertyInfo:
        said = spelt_out(info.name)
        beside = varied.get(f"{said} currency") or varied.get(f"{said} unit")
        if not (beside or info.unit or info.mixed) and _MONEY & {*said.split()}:
            beside = varied.get("currency") or varied.get("currency code")
        is_figure = info.kind == "number" and not info.is_code
        return replace(info, mixed=beside.examples) if beside and is_figure else info

    return tuple(map(noted, properties))


def position(properties: Sequence[PropertyInfo]) -> tuple[str, ...]:
    """The two that hold a latitude and a longitude, if any do."""
    last = {
        spelt_out(each.name).split(" ")[-1]: each for each in properties if each.kind == "number"
    }
    pair = last.get("latitude"), last.get("longitude") or last.get("long")
    return tuple(each.name for each in pair if each) if all(pair) else ()


def unit_in(name: str) -> str:
    """Its last word, unless that is a plain word, as in `year`, or part of a rate."""
    *before, last = spelt_out(name).split() or [""]
    unit, other = UNITS.get(last), UNITS.get(before[-1]) if before else None
    if other and other.dimension == "scale":
        return other.name
    is_plain_word = not before and not last.endswith("s") and len(last) != 2
    is_when = last in ("year", "month", "day", "week", "hour", "minute", "second", "min")
    is_rate = before[-1:] in (["per"], ["g"], ["mg"], ["km"])
    if not unit or is_plain_word or is_when or is_rate:
        return ""
    return "GBP" if last == "pounds" and _MONEY & {*before} else unit.name


def _is_zoned(value: object) -> bool:
    moment = meant(value.partition("[")[0], "date", "") if isinstance(value, str) else value
    return isinstance(moment, datetime) and moment.tzinfo is not None


def _as_boolean(info: PropertyInfo, sample: Sequence[Any], said: list[str]) -> PropertyInfo | None:
    """A 1, a 0 or a lone letter needs its opposite, or a name such as `is_open`, beside it."""
    values = {str(each).lower() for each in sample}
    is_named = not _FLAGS.isdisjoint((said[0], said[-1]))
    is_paired = values & {*YES} and values & {*NO} and not values & {"0", "1"}
    if values <= {*YES, *NO} and (is_named or is_paired or min(map(len, values)) > 1):
        return replace(info, kind="boolean", form="text", low=None, high=None)
    return None


def _as_date(info: PropertyInfo, sample: Sequence[Any], said: list[str]) -> PropertyInfo | None:
    if all(re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", str(each)) for each in sample):
        form = _counted_form([number for each in sample if (number := float(each))], info, said)
    else:
        texts = [each for each in sample if isinstance(each, str) and any(map(str.isdigit, each))]
        form = _layout(texts) if len(texts) >= _MOST * len(sample) else None
    return None if form is None else replace(info, kind="date", form=form, low=None, high=None)


def _counted_form(numbers: list[float], info: PropertyInfo, said: list[str]) -> str | None:
    """Large numbers are dates if their name says so, or if all of them fall in this era."""
    unit = unit_in(info.name)
    if (
        not numbers
        or unit not in ("", "ms", "seconds")
        or (_MONEY & {*said} and "date" not in said)
    ):
        return None
    is_named = bool(_TIMES & {*said})
    is_hinted = is_named or bool(unit) or is_past(said[-1]) or is_past(said[0])
    if all(1800_0000 < x < 2200_0000 and meant(int(x), "date", "yyyymmdd") for x in numbers):
        return "yyyymmdd" if is_hinted or len({*numbers}) > 9 else None
    for form, scale in EPOCHS.items():
        seconds = [each / scale for each in numbers]
        is_recent = _YEARS[2001] < min(seconds) and max(seconds) < _YEARS[2040]
        is_near = max(map(abs, seconds)) < _YEARS[2100] and median(map(abs, seconds)) > 10**8
        is_varied = len({*seconds}) > 4
        if (is_named and is_near) or (is_recent and (is_hinted or is_varied)):
            return None if unit == "ms" and scale == 1 else form
    return None


def _layout(texts: list[str]) -> str | None:
    """The one that reads the most of them, if it reads nearly all."""
    tried = [x for x in _LAYOUTS if any(meant(text, "date", f"{x} hh:mm") for text in texts[:5])]
    fitting: dict[tuple[object, ...], str] = {}
    for layout in ("", *tried, *(f"{each} hh:mm" for each in tried)) if tried else ():
        days = (meant(x, "date", layout) if layout or x[4:5] == "-" else None for x in texts)
        fitting.setdefault(tuple(days), layout)
    read = {layout: len(days) - days.count(None) for days, layout in fitting.items()}
    best = [layout for layout, count in read.items() if count == max(read.values())]
    if not best or read[best[0]] < _NEARLY_ALL * len(texts):
        return None
    return best[0] + OPEN_ORDER * (len(best) > 1 and best[0].startswith("dd"))


def _as_number(info: PropertyInfo, sample: Sequence[Any]) -> PropertyInfo | None:
    """Words such as "unknown" may stand among them, but no codes."""
    texts = [str(each).strip() for each in sample if any(map(str.isdigit, str(each)))]
    if not any(isinstance(each, str) for each in sample) or len(texts) < len(sample) / 2:
        return None
    forms = {"text": texts, COMMAS: [each.translate(_SWAPPED) for each in texts]}
    signs = {form: [*map(_sign, spelt)] for form, spelt in forms.items()}
    form = min(signs, key=lambda form: signs[form].count(None))
    written = [sign for sign, _ in Counter(filter(None, signs[form])).most_common()]
    units = [*dict.fromkeys(UNITS.get(sign, _YEN) for sign in written)]
    if signs[form].count(None) > (1 - _NEARLY_ALL) * len(texts):
        return None
    if any(map(str.isalpha, written)):
        if form == COMMAS or len({each.dimension for each in units}) > 1:
            return None
        form = IN_UNITS + units[0].name
    is_mixed = len(units) > 1 and units[0].dimension == "money"
    numbers = [x for each in texts if isinstance(x := meant(each, "number", form), int | float)]
    return replace(
        info,
        kind="number",
        form=form,
        low=min(numbers, default=None),
        high=max(numbers, default=None),
        unit=units[0].name if units and units[0] is not _YEN and not is_mixed else "",
        mixed=tuple(sorted(each.name for each in units)) if is_mixed else (),
    )


def _sign(text: str) -> str | None:
    """An amount's unit or currency, if it has one. None for what is no amount, as `5G` is not."""
    if not (found := _AMOUNT.fullmatch(text)):
        return None
    written = found[1] or found[2] or ""
    unit = UNITS.get(sign := written.strip().lower())
    is_unit = unit and unit.dimension != "scale" and not (len(written) == 1 and written.isupper())
    return sign if is_unit or sign in ("", _YEN.name) else None
