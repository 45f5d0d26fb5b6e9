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
| a layout, such as `dd/mm/yyyy hh:mm`, `mon dd yyyy` or `yyyymmdd` | dates as text or digits |
"""

import math
import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime

from clew.cypher.plan import Kind, Scalar
from clew.cypher.text import literal

EPOCHS = {"epoch seconds": 1, "epoch milliseconds": 1_000}
YES, NO = ("y", "yes", "t", "true", "1"), ("n", "no", "f", "false", "0")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
LAYOUT = re.compile(r"(yyyy|mm|mon|dd)([-/. ]?)(mm|mon|dd)\2(yyyy|dd)( hh:mm)?")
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
        is_readable = layout[1] == "yyyy" and layout[2]
        return Term(_reordered(stored, layout), kind, stored if is_readable else "")
    if form == "text" and kind == "number":
        bare = f"btrim(replace(toStringOrNull({stored}), ',', ''), '{_SIGNS}')"
        return Term(f"toFloatOrNull({bare})", kind, stored)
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
        hour = "right('0' + split(part[3], ':')[0], 2)"
        iso += f" + coalesce('T' + {hour} + substring(part[3], size(split(part[3], ':')[0])), '')"
    return f"[part IN [{split}] WHERE {part['yyyy']} =~ '[0-9]{{4}}' | {iso}][0]"


def meant(stored: object, kind: Kind, form: str) -> Scalar | None:
    """What a stored value means, as `meaning` has Neo4j work it out. None if it means nothing."""
    text = str(stored).strip()
    try:
        if kind == "boolean":
            return text.lower() in YES if text.lower() in YES + NO else None
        if kind == "number":
            number = float(text.replace(",", "").strip(_SIGNS))
            return (
                None
                if not math.isfinite(number)
                else int(number)
                if number.is_integer()
                else number
            )
        if form in EPOCHS:
            return datetime.fromtimestamp(float(text) / EPOCHS[form], UTC)
        if layout := LAYOUT.fullmatch(form):
            text = _iso(text, layout)
        return (date if len(text) == len("2000-01-01") else datetime).fromisoformat(text)
    except (ValueError, OverflowError, OSError):
        return None


def _iso(text: str, layout: re.Match[str]) -> str:
    first, mark, second, third, has_time = layout.groups()
    parts = [text[:4], text[4:6], text[6:]]
    if mark:
        parts = text.replace(",", "").replace(mark, " ").split(" ")
    if not 3 <= len(parts) <= 3 + bool(has_time):
        raise ValueError(text)
    part = dict(zip((first, second, third), parts, strict=False))
    month = part.get("mm") or str(MONTHS.index(part.get("mon", "")[:3].lower()) + 1)
    hour, colon, rest = "".join(parts[3:]).partition(":")
    return f"{part['yyyy']}-{month:0>2}-{part['dd']:0>2}" + f"T{hour:0>2}:{rest}" * bool(colon)
