"""The CSV of bulk loaders, whose header says what each column is: neo4j-admin, Gremlin, APOC."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import time
from typing import Any
from zoneinfo import ZoneInfo

from clew.agent.readers.building import Builder, blamed
from clew.agent.readers.decoding import malformed
from clew.agent.readers.tables import wording
from clew.agent.readers.tables.columns import Columns
from clew.agent.readers.tables.days import moment
from clew.agent.readers.tables.layout import Sheet
from clew.agent.readers.tables.numbers import number
from clew.graph_store.graph import Export

_HEADING = re.compile(
    r"(?P<name>.*?)\s*(?::\s*(?P<kind>[A-Za-z_]+)(?P<list>\[\])?"
    r"(?:\((?P<space>[^()]*)\))?(?P<also_list>\[\])?\s*(?P<options>\{.*\})?)?"
)
_OPTION = re.compile(r"""([\w-]+)['"]?\s*:\s*['"]?([^,{}'"]+)""")
_MARKED = {
    **{"~id": "id", "~label": "label", "~from": "start_id", "~to": "end_id"},
    **{"_id": "id", "_labels": "label", "_start": "start_id", "_end": "end_id", "_type": "type"},
}
_ROLES = ("id", "label", "start_id", "end_id", "type", "ignore")
_WHOLE, _REAL = ("int", "integer", "long", "short", "byte"), ("float", "double")
_TEXTS = ("string", "char", "time", "localtime", "duration", "datetime", "localdatetime")
_KINDS = (*_ROLES, *_WHOLE, *_REAL, *_TEXTS, "bool", "boolean", "date", "point", "vector")


@dataclass(frozen=True)
class _Column:
    name: str
    kind: str
    is_list: bool = False
    space: str = ""
    options: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_counted(self) -> bool:
        return self.options.get("id-type", "").lower() in _WHOLE


def is_bulk(headings: Sequence[str]) -> bool:
    if {"_id", "_labels"} <= set(headings) or {"_start", "_end", "_type"} <= set(headings):
        return True
    kinds = {_column(heading).kind for heading in headings if not heading.startswith("_")}
    return "id" in kinds or {"start_id", "end_id"} <= kinds


def read_bulk(sheet: Sheet, warnings: list[str]) -> Export:
    columns = [_column(heading) for heading in sheet.headings]
    at = {role: [n for n, each in enumerate(columns) if each.kind == role] for role in _ROLES}
    stored = [n for n, each in enumerate(columns) if each.name and each.kind not in _ROLES[1:]]
    # APOC states no types; for the others, a column with none is text.
    if is_apoc := bool({"_labels", "_type"} & set(sheet.headings)):
        values = Columns(sheet, warnings).settled(stored)
    else:
        values = {columns[n].name: _values(sheet, n, columns[n], warnings) for n in stored}
    builder = Builder(str(sheet.place))
    own = next((label for n in at["id"] if (label := columns[n].options.get("label"))), "")
    label, type = wording.label_of(wording.noun_of(sheet.name)), wording.link_type(sheet.name)
    for row, (line, cells) in enumerate(sheet.rows):
        properties = {name: each[row] for name, each in values.items()}
        with blamed(sheet.place, line):
            id, start, end = (
                _id(columns, at[role], cells) for role in ("id", "start_id", "end_id")
            )
            if start and end:
                written = next(filter(None, (cells[n] for n in at["type"] + at["label"])), type)
                builder.edge(start, written, end, properties, id, line)
            elif id and not (start or end):
                mark = "[;:]" if is_apoc else ";"
                labels = [each.strip() for n in at["label"] for each in re.split(mark, cells[n])]
                builder.node(id, list(filter(None, (*labels, own))) or [label], properties)
                # One column may stand for the parts of an id, and 007 for 7.
                spelled = _spaced(columns[at["id"][0]], "".join(cells[n] for n in at["id"]))
                if spelled != id:
                    aliases = builder.export.aliases
                    aliases[spelled] = id if aliases.get(spelled, id) == id else ""
            else:
                raise ValueError("an id is empty")
    return builder.finish(warnings)


def _column(heading: str) -> _Column:
    if heading.lower() in _MARKED:
        return _Column("", _MARKED[heading.lower()])
    found = _HEADING.fullmatch(re.sub(r"(?<=[)}D]) \d+$", "", heading))  # A repeat was numbered.
    if not found or (kind := (found["kind"] or "string").lower()) not in _KINDS:
        return _Column(heading, "string")
    options = {k.lower(): v.strip() for k, v in _OPTION.findall(found["options"] or "")}
    is_list = bool(found["list"] or found["also_list"])
    if kind == "vector":
        is_whole = options.get("coordinatetype", "").lower().startswith(_WHOLE)
        kind, is_list = "long" if is_whole else "double", True
    return _Column(found["name"], kind, is_list, found["space"] or "", options)


def _id(columns: Sequence[_Column], at: Sequence[int], cells: Sequence[str]) -> str:
    """Ids of different id spaces may be equal, and several columns may make up one."""
    parts = [str(int(cells[n])) if columns[n].is_counted else cells[n] for n in at]
    return _spaced(columns[at[0]], "\u241f".join(parts)) if any(parts) else ""


def _spaced(column: _Column, id: str) -> str:
    return f"{column.space}:{id}" if column.space else id


def _values(sheet: Sheet, at: int, column: _Column, warnings: list[str]) -> list[Any]:
    texts = [row.cells[at] for row in sheet.rows]
    # 1,234 reads both ways, and then semicolons go with a decimal comma.
    marked = {t for t in texts if "," in t or "." in t} if column.kind in _WHOLE + _REAL else ()
    commas, points = (sum(number(text, mark) is not None for text in marked) for mark in ",.")
    usual = sheet.separator == ";" and column.kind in _REAL and any("," in t for t in texts)
    point = "," if commas > points or (commas == points and usual) else "."
    nulls = ("", "NaN") if column.kind in _REAL else ("",)
    if column.kind.startswith("bool") and (odd := {t.lower() for t in texts} & {"yes", "y", "1"}):
        warnings.append(
            f"{sheet.place}: {min(odd)!r} in {sheet.headings[at]} was read as false, as "
            "neo4j-admin reads all but `true`."
        )
    values: list[Any] = []
    for (line, _), text in zip(sheet.rows, texts, strict=True):
        items = re.split(r"(?<!\\);", text) if column.is_list else [text]
        try:
            read = [_value(item.strip(), column, point) for item in items if text not in nulls]
            if read and int(column.options.get("dimensions", len(read))) != len(read):
                raise ValueError(text)
        except (ValueError, LookupError):
            problem = f"{text[:40]!r} is not of the type that {sheet.headings[at]} states"
            raise malformed(sheet.place, line, problem) from None
        values.append(None if not read else read if column.is_list else read[0])
    return values


def _value(text: str, column: _Column, point: str) -> Any:
    if column.kind in _WHOLE or column.is_counted:
        return _whole(text, point)
    if column.kind in _REAL:
        return float(text if (found := number(text, point)) is None else found)
    if column.kind.startswith("bool"):
        return text.lower() == "true"
    if column.kind == "point":
        return _point(text, column.options.get("crs", ""))
    if column.kind == "datetime" and (zone := column.options.get("timezone")):
        local = moment(text, True)
        if local and not local.tzinfo:
            offset = time.fromisoformat(f"00:00{zone}").tzinfo if zone[0] in "+-" else None
            return local.replace(tzinfo=offset or ZoneInfo(zone)).isoformat()
    if column.kind == "date" and not re.fullmatch(r"\d{4}(-\d\d)?", text):
        readings = {moment(text, True), moment(text, False)} - {None}
        if len(readings) != 1 or (when := readings.pop()) is None:
            raise ValueError(text)
        return when.date() if when.timetz() == time() else when.isoformat()
    return text.replace("\\;", ";") if column.is_list else text


def _whole(text: str, point: str) -> int:
    found = number(text, point)
    if found is not None and found != int(found):
        raise ValueError(text)
    return int(text if found is None else found)


def _point(text: str, crs: str) -> dict[str, Any]:
    """In the form that APOC gives one."""
    written = {name.lower(): value.strip() for name, value in _OPTION.findall(text)}
    crs = written.pop("crs", crs).lower()
    written.pop("srid", None)
    axes = {name: float(value) for name, value in written.items()}
    if len(axes) not in (2, 3):
        raise ValueError(text)
    usual = ("wgs-84" if "latitude" in axes else "cartesian") + "-3d" * (len(axes) == 3)
    return {"crs": crs or usual, **axes}
