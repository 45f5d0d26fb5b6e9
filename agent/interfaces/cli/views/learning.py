"""What was learned: the events, and the confidences that they left."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from clew.agent.interfaces.cli.terminal import plain, show
from clew.agent.interfaces.cli.views.layout import fields, percent, section
from clew.graph_store.beliefs import EVERYONE, Belief
from clew.graph_store.learning import Event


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
