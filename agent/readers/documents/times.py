"""When a chat log's messages were written."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

_EPOCH = re.compile(r"(\d{9,10})(?:\d{3}|\d{6})?(?:\.\d+)?")
_NUMERIC_DAY = re.compile(r"(?<![\d:./-])(\d\d?)([/.-])(\d\d?)\2\d{2,4}\b")


def parse_times(written: Collection[str], path: Path, warnings: list[str]) -> dict[str, datetime]:
    """Each time as the writer's clock showed it, with no zone. Unix times are taken as UTC."""
    days = [(int(m[1]), m[2], int(m[3])) for each in written if (m := _NUMERIC_DAY.search(each))]
    day_first = any(first > 12 or mark == "." for first, mark, _ in days)
    month_first = any(second > 12 for _, _, second in days)
    order = None if day_first == month_first else "DMY" if day_first else "MDY"
    times = {text: time for text in written if (time := _parse(text, order))}
    if unread := sorted(set(written) - set(times)):
        why = "could have the day or the month first" if _NUMERIC_DAY.search(unread[0]) else ""
        warnings.append(
            f"{path}: some messages were loaded with no time, since {unread[0]!r} "
            f"{why or 'is not a full date'}. Write times as 2024-03-31 14:05."
        )
    return times


def _parse(text: str, order: str | None) -> datetime | None:
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC).replace(tzinfo=None)
    with suppress(ValueError):
        return datetime.fromisoformat(text).replace(tzinfo=None)
    day = _NUMERIC_DAY.search(text)
    if len(text) > 100 or (day and order is None and int(day[1]) != int(day[3])):
        return None
    import dateparser  # type: ignore[import-untyped]

    settings = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True}
    if day and order:
        settings["DATE_ORDER"] = order
    time: datetime | None = dateparser.parse(text, languages=["en"], settings=settings)
    return time.replace(tzinfo=None) if time else None
