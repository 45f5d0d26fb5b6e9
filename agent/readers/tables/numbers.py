"""Numbers as people and spreadsheets write them."""

import math
import re
import unicodedata

_SPELLINGS = {
    point: re.compile(
        rf"[-+]?((0|[1-9]\d*|[1-9]\d{{0,2}}([{group} '\u2019]\d{{3}})+"
        rf"|[1-9]\d?(,\d\d)+,\d{{3}})([{point}]\d+)?|[{point}]\d+)([eE][-+]?\d{{1,3}})?",
        re.ASCII,
    )
    for point, group in (".,", ",.")
}
_GROUPING = {".": str.maketrans("", "", ", '\u2019"), ",": str.maketrans(",", ".", ". '\u2019")}


def number(text: str, point: str) -> int | float | None:
    """`point` is the decimal mark. Leading zeros and 19 digits make a code, not a number."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    if text[-1:] == "-" or (text[:1] == "(" and text[-1] == ")"):
        text = f"-{text[:-1].removeprefix('(')}"
    if len(text) > 40 or not _SPELLINGS[point].fullmatch(text):
        return None
    text = text.translate(_GROUPING[point])
    if text.lstrip("+-").isdigit():
        return int(text) if len(text.lstrip("+-")) < 19 else None
    if text.count(".") > 1:
        return None
    return value if math.isfinite(value := float(text)) else None
