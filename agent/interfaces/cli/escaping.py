"""Keeping other people's text from acting on the terminal."""

import re

_ACTIVE = "\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
"""Beyond ASCII's controls: C1, line separators, overrides of direction, and lone surrogates."""
_IN_TEXT = re.compile(f"[\x00-\x1f{_ACTIVE}]")
_IN_JSON = re.compile(f"[{_ACTIVE}]")
_SHORT = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}


def visible(text: str) -> str:
    """The text with each control character spelled out, as JSON and Cypher spell it."""
    return _IN_TEXT.sub(_spelled, text)


def visible_json(document: str) -> str:
    return _IN_JSON.sub(_spelled, document)


def _spelled(match: re.Match[str]) -> str:
    return _SHORT.get(match[0]) or f"\\u{ord(match[0]):04x}"
