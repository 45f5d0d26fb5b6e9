"""How a stored value gives what it means, in Cypher.

A property's *form* says how its values are stored:

| form | the values are |
|---|---|
| none | of any type: each is checked, and one of another kind is missing |
| `plain` | all of the property's kind; for dates, ISO 8601 text with no zone |
| `temporal` | Neo4j's dates or local date-times |
| `zoned` | date-times with a zone, native or as text. They compare as instants. |
| `epoch seconds`, `epoch milliseconds` | numbers since 1970, in UTC |
| `text` | numbers as text, or booleans as words, letters, 1 and 0 |
| `text with decimal commas` | numbers such as `1.234,5` |
| `text in kg`, or another unit | numbers such as `900 g`, each converted. Currencies are not. |
| a layout, such as `dd/mm/yyyy hh:mm`, `mon dd yyyy` or `yyyymmdd` | dates as text or digits |
| a layout and `?` | the same, where the day and the month could be the other way round |
"""

import math
import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from string import ascii_lowercase

from clew.cypher.plan import Kind, Scalar
from clew.cypher.text import literal
from clew.cypher.units import UNITS

EPOCHS = {"epoch seconds": 1, "epoch milliseconds": 1_000}
YES, NO = ("y", "yes", "t", "true", "1"), ("n", "no", "f", "false", "0")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
LAYOUT = re.compile(r"(yyyy|mm|mon|dd)([-/. ]?)(mm|mon|dd)\2(yyyy|dd)( hh:mm)?\??")
COMMAS, IN_UNITS, OPEN_ORDER = "text with decimal commas", "text in ", "?"
_FIGURES = "0123456789.,+- "
_SIGNS = " $€£¥%"
_ISO_DATE = "'[0-9]{4}-[0-9]{2}-[0-9]{2}.*'"


@dataclass(frozen=True)
class Term:
    """A value in a query. Formatted, it is `value`."""

    value: str
    """It sorts by its meaning, and is null where it has none. A date is ISO text, or `native`."""
    kind: Kind
    stored: str = ""
    """The value as it is stored, where that is how it is shown."""
    native: bool = False
    indexed: bool = False
    """Whether `stored` compares as `value` does, and so can use an index."""

    @property
    def shown(self) -> str:
        return self.stored or self.value

    @property
    def compared(self) -> str:
        return self.stored if self.indexed else self.value

    @property
    def text(self) -> str:
        is_text = self.kind == "text" or (self.kind == "date" and not self.native)
        return self.value if is_text else f"toStringOrNull({self.value})"

    @property
    def instant(self) -> str:
        return f"datetime(replace({self.text}, ' ', 'T'))"

    def named(self, variable: str) -> "Term":
        """Once its `value` has been given that name."""
        return replace(self, value=variable, stored="", indexed=False)

    def __format__(self, spec: str) -> str:
        return self.value


def meaning(stored: str, kind: Kind, form: str) -> Term:
    """Text that people can read is shown as it is stored, unless it is a date in another order."""
    if form in ("plain", "temporal") or kind in ("point", "other", "node"):
        return Term(stored, kind, native=form == "temporal")
    if kind == "date" and form == "zoned":
        return Term(f"datetime(replace(toString({stored}), ' ', 'T'))", kind, native=True)
    if kind == "date" and form in EPOCHS:
        unit = "epochSeconds" if EPOCHS[form] == 1 else "epochMillis"
        at = f"datetime({{{unit}: toInteger({stored})}})"
        return Term(f"CASE WHEN toIntegerOrNull({stored}) <> 0 THEN {at} END", kind, native=True)
    if kind == "date" and (layout := LAYOUT.fullmatch(form)):
        is_readable = (layout[1] == "yyyy" and layout[2]) or form.endswith(OPEN_ORDER)
        return Term(_reordered(stored, layout), kind, stored if is_readable else "")
    if form.startswith("text") and kind == "number":
        return Term(_figure(f"toStringOrNull({stored})", form), kind, stored)
    if form == "text" and kind == "boolean":
        word = f"toLower(toStringOrNull({stored}))"
        value = f"CASE WHEN {word} IN {literal(YES + NO)} THEN {word} IN {literal(YES)} END"
        return Term(value, kind, stored)
    return Term(_checked(stored, kind), kind, stored, indexed=kind != "date")


def _checked(stored: str, kind: Kind) -> str:
    """None of these can fail, whereas `date('2021-02-30')` would end the query."""
    if kind == "date":
        return f"CASE WHEN toStringOrNull({stored}) =~ {_ISO_DATE} THEN toString({stored}) END"
    check = {"number": "<= Infinity", "text": "IS :: STRING", "boolean": "IS :: BOOLEAN"}[kind]
    return f"CASE WHEN {stored} {check} THEN {stored} END"


def _figure(text: str, form: str) -> str:
    bare, around, factor = f"replace({text}, ',', '')", _SIGNS, ""
    if form == COMMAS:
        bare = f"replace(replace({text}, '.', ''), ',', '.')"
    if form.startswith(IN_UNITS):
        bare, around = f"toLower({bare})", _SIGNS + ascii_lowercase
    if sizes := _sizes(form):
        table = ", ".join(f"{name}: {literal(size)}" for name, size in sizes.items() if name)
        factor = f" * {{{table}, _: 1}}[coalesce(nullIf(btrim({bare}, '{_FIGURES}'), ''), '_')]"
    figure = f"toFloatOrNull(btrim({bare}, '{around}'))"
    return f"round({figure}{factor}, 9)" if factor else figure


def _sizes(form: str) -> dict[str, float]:
    """What each spelling of a unit comes to in the form's own."""
    own = UNITS.get(form.removeprefix(IN_UNITS).lower())
    if own is None or own.dimension == "money":
        return {}
    alike = {x: unit for x, unit in UNITS.items() if unit.dimension == own.dimension}
    return {"": 1} | {x: u.size / own.size for x, u in alike.items() if x.isascii() and x.isalpha()}


def _reordered(stored: str, layout: re.Match[str]) -> str:
    first, mark, second, third, time = layout.groups()
    text = f"toStringOrNull({stored})"
    if mark:
        spaced = f"replace(replace({text}, ',', ''), {literal(mark)}, ' ')"
        split = f"split({spaced}, ' ')"
    else:
        split = f"[left({text}, 4), substring({text}, 4, 2), substring({text}, 6, 2)]"
    part = {name: f"part[{at}]" for at, name in enumerate((first, second, third))}
    month = part.get("mm") or (
        f"toString([n IN range(1, 12) WHERE {literal(MONTHS)}[n - 1] = "
        f"toLower(left({part['mon']}, 3))][0])"
    )
    iso = f"{part['yyyy']} + '-' + right('0' + {month}, 2) + '-' + right('0' + {part['dd']}, 2)"
    if time:
        said, half = "toInteger(split(part[3], ':')[0])", "{am: 0, pm: 12}[toLower(part[4])]"
        hour = f"right('0' + coalesce({said} % 12 + {half}, {said}), 2)"
        iso += f" + coalesce('T' + {hour} + substring(part[3], size(split(part[3], ':')[0])), '')"
    return f"[part IN [{split}] WHERE {part['yyyy']} =~ '[0-9]{{4}}' | {iso}][0]"


def meant(stored: object, kind: Kind, form: str) -> Scalar | None:
    """What a stored value means, as `meaning` has Neo4j work it out. None if it means nothing."""
    text = str(stored).strip()
    try:
        if kind == "boolean":
            return text.lower() in YES if text.lower() in YES + NO else None
        if kind == "number":
            return _number(text.lower(), form)
        if form in EPOCHS:
            return datetime.fromtimestamp(float(text) / EPOCHS[form], UTC)
        if layout := LAYOUT.fullmatch(form):
            text = _iso(text, layout)
        return (date if len(text) == len("2000-01-01") else datetime).fromisoformat(text)
    except (ValueError, KeyError, OverflowError, OSError):
        return None


def _number(text: str, form: str) -> float | None:
    text = text.replace(".", "").replace(",", ".") if form == COMMAS else text.replace(",", "")
    number = float(text.strip(_SIGNS + ascii_lowercase * form.startswith(IN_UNITS)))
    if sizes := _sizes(form):
        number = round(number * sizes[text.strip(_FIGURES)], 9)
    return None if not math.isfinite(number) else int(number) if number.is_integer() else number


def _iso(text: str, layout: re.Match[str]) -> str:
    first, mark, second, third, has_time = layout.groups()
    parts = [text[:4], text[4:6], text[6:]]
    if mark:
        parts = text.replace(",", "").replace(mark, " ").split(" ")
    if not 3 <= len(parts) <= 3 + 2 * bool(has_time):
        raise ValueError(text)
    part = dict(zip((first, second, third), parts, strict=False))
    month = part.get("mm") or str(MONTHS.index(part.get("mon", "")[:3].lower()) + 1)
    hour, colon, rest = "".join(parts[3:4]).partition(":")
    if (half := "".join(parts[4:]).lower()) not in ("", "utc", "gmt"):
        hour = str(int(hour) % 12 + {"am": 0, "pm": 12}[half])
    return f"{part['yyyy']}-{month:0>2}-{part['dd']:0>2}" + f"T{hour:0>2}:{rest}" * bool(colon)
