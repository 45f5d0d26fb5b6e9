"""What the graph holds about one node, for "tell me about Ada"."""

from collections.abc import Iterator

from clew.agent.knowledge import View
from clew.cypher.describe import words
from clew.cypher.plan import Direction, Match, Measure, Plan, Property, Step
from clew.graph_store.running import run

VALUES_SHOWN = 6
MAX_ASPECTS = 40


def portrait(view: View, subject: Match) -> tuple[tuple[tuple[str, str], ...], list[str]]:
    """A row for each property and each kind of relationship that the node has, and warnings."""
    aspects, rows = list(_aspects(view, subject).items()), []
    for aspect, plan in aspects[:MAX_ASPECTS]:
        outcome = run(
            view.space,
            plan,
            without=view.without,
            limit=VALUES_SHOWN,
            timeout=view.settings.query_seconds,
        )
        rest = f"{outcome.matched - VALUES_SHOWN:,} more" if plan.kind == "list" else "more"
        if not outcome.empty:
            rows.append((aspect, ", ".join(outcome.names) + f" and {rest}" * outcome.truncated))
    warning = f"Only {MAX_ASPECTS} of its {len(aspects)} properties and relationships were read."
    return tuple(rows), [warning] * (len(aspects) > MAX_ASPECTS)


def _aspects(view: View, subject: Match) -> dict[str, Plan]:
    label = view.space.catalog.label(subject.label or "")
    aspects = {}
    for info in label.properties:
        if info.name not in label.name_properties:
            measure = Measure("value", (), Property(info.name, info.kind, is_list=info.is_list))
            aspects[words(info.name)] = Plan("measure", subject, measure)
    for type, direction in _ties(view, label.name):
        aspect = f"{words(type)} {'→' if direction == 'in' else '←'}"
        aspects[aspect] = Plan("list", Match(None, where=(Step(type, direction, subject),)))
    return aspects


def _ties(view: View, label: str) -> Iterator[tuple[str, Direction]]:
    """Each type at the label, with its direction as seen from the other end."""
    patterns = view.space.catalog.patterns
    yield from ((pattern.type, "in") for pattern in patterns if pattern.start == label)
    yield from ((pattern.type, "out") for pattern in patterns if pattern.end == label)
