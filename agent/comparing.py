"""Whether two sets of answers are the same, however people wrote them."""

import math
import unicodedata
from collections.abc import Iterable


def normal(answer: str) -> str:
    """Case, spacing and underscores do not count, and numbers agree to two decimals."""
    try:
        number = float(answer)
    except ValueError:
        number = math.nan
    if math.isfinite(number) and abs(number) < 1e15 and "_" not in answer:
        return f"{number:.2f}"
    return " ".join(unicodedata.normalize("NFC", answer).replace("_", " ").casefold().split())


def overlap(found: Iterable[str], wanted: Iterable[str]) -> float:
    """F1: 1 for the same answers, 0 for none in common."""
    one, other = set(map(normal, found)), set(map(normal, wanted))
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1.0
