"""What was learned: the events, and the confidences that they left."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from clew.agent.interfaces.cli.terminal import plain, show
from clew.agent.interfaces.cli.views.layout import fields, percent, section, table
from clew.graph_store.beliefs import EVERYONE, Belief
from clew.graph_store.learning import Event
from clew.graph_store.told import Told


def show_learned(events: Sequence[Event], beliefs: Mapping[str, Sequence[Belief]]) -> None:
    if events:
        show(section("Events, newest first", fields((each.id, _event(each)) for each in events)))
    else:
        show("No feedback or teaching yet.")
    for title, held in beliefs.items():
        if held:
            rows = ((f"{percent(each.confidence):>4}", _belief(each)) for each in held)
            show(section(f"{title.capitalize()}, strongest first", fields(rows)))


def _event(event: Event) -> Text:
    notes = [event.cause, f"{event.at.astimezone():%Y-%m-%d %H:%M}", *["undone"] * event.undone]
    text = plain(event.text, "strike" if event.undone else "")
    return Text.assemble(text, "\n", plain(", ".join(notes), "dim"))


def _belief(belief: Belief) -> Text:
    scope = " (everyone)" if belief.user == EVERYONE else ""
    return Text.assemble(plain(belief.text), (scope, "dim"))


def show_memories(facts: Sequence[Told]) -> None:
    rows = ((each.id, _stated(each), _held(each), each.turn) for each in facts)
    show(
        table(["Id", "Fact", "Holds", "Turn"], rows, ids=1)
        if facts
        else "You have told me nothing."
    )


def _stated(fact: Told) -> str:
    rest = (f"{part.role} {part.thing.name}" for part in fact.parts[2:])
    relation = "not " * fact.negated + fact.relation
    return " · ".join(filter(None, (fact.subject, relation, fact.object, *rest)))


def _held(fact: Told) -> str:
    ends = {"since": fact.since, "until": fact.until}
    dates = (f"{word} {at:%Y-%m-%d}" for word, at in ends.items() if at)
    return ", ".join(["now" if fact.current else "no longer", *dates])
