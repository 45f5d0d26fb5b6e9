"""A result as plain text, for the clients and models that see nothing else of it."""

from clew.agent.results import Fact, Passage, Result

GROUNDS_SHOWN = 8


def in_words(result: Result) -> str:
    """The reply, then what it rests on, then any warnings."""
    facts = dict.fromkeys(stated(fact) for each in result.evidence for fact in each.facts)
    grounds = [*facts, *(cited(each) for each in result.passages if each.cited)]
    parts = [result.text]
    if grounds and result.status == "answered":
        more = [f"and {len(grounds) - GROUNDS_SHOWN} more"] * (len(grounds) > GROUNDS_SHOWN)
        parts.append("Evidence:\n" + "\n".join(f"- {e}" for e in grounds[:GROUNDS_SHOWN] + more))
    return "\n\n".join([*parts, *(f"Note: {warning}" for warning in result.warnings)])


def stated(fact: Fact) -> str:
    return f"{fact.start.name} {fact.type} {fact.end.name}".strip()


def cited(passage: Passage) -> str:
    """Where it is from."""
    first, last = passage.lines or (0, 0)
    lines = first and (f"line {first}" if first == last else f"lines {first}-{last}")
    page, day = passage.page and f"page {passage.page}", passage.at and f"{passage.at:%Y-%m-%d}"
    where = passage.source, page or lines, passage.title, passage.speaker, day
    return ", ".join(dict.fromkeys(str(each) for each in where if each)) or passage.id
