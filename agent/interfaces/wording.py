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
    lines = passage.lines and f"lines {passage.lines[0]}-{passage.lines[1]}"
    where = passage.source, passage.page and f"page {passage.page}", lines, passage.title
    return ", ".join(dict.fromkeys(str(each) for each in where if each)) or passage.id
