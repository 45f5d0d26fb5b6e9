"""Training the neural layer, and choosing among a space's models."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from clew.agent.interfaces.cli import terminal
from clew.agent.interfaces.cli.session import Json, command_line, open_agent
from clew.graph_store.errors import UserError

if TYPE_CHECKING:
    from clew.agent.neural.models import TrainedModel


def train(
    context: typer.Context,
    engines: Annotated[
        str | None,
        typer.Option(
            "--engines",
            metavar="NAME,...",
            help="Of semantic, structural and focus; none by default.",
        ),
    ] = None,
    epochs: Annotated[
        int | None, typer.Option("--epochs", metavar="N", help="Passes over the examples.")
    ] = None,
    seed: Annotated[int | None, typer.Option("--seed", metavar="N", help="0 by default.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the models instead.")] = False,
    use: Annotated[
        int | None,
        typer.Option("--use", metavar="VERSION", help="Switch to that model instead; 0 is none."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Train the neural layer on what this space was taught, or roll back to an earlier model."""
    choosing = listing or use is not None
    if choosing and (engines, epochs, seed) != (None, None, None):
        raise UserError("--list and --use do not train, so they take no option of training.")
    agent = open_agent(context)
    if use is not None:
        agent.use_model(use or None)
    if choosing:
        (terminal.write_json if as_json else _show_models)(agent.models())
        return
    names = None if engines is None else [each.strip() for each in engines.split(",")]
    model = agent.train(engines=[] if names == ["none"] else names, epochs=epochs, seed=seed or 0)
    if as_json:
        terminal.write_json(model)
        return
    verdict = "is switched on" if model.active else "is no better, so it stays off"
    terminal.show(
        terminal.plain(f"Model {model.version} {verdict}.", "bold"),
        f"Examples: {model.examples:,} taught or from feedback, {model.generated:,} generated.",
        f"Of {model.held_out:,} held-out questions it reads {model.accuracy:.1%} rightly, against "
        f"{model.accuracy_before:.1%} before.",
    )
    terminal.show_unbroken([f"All versions: {command_line(context, 'train', '--list')}"], "dim")


def _show_models(models: Sequence[TrainedModel]) -> None:
    from clew.agent.interfaces.cli.views.layout import count, percent, table

    if not models:
        terminal.show("This space has no trained model. `clew train` makes one.")
        return
    rows = [
        (
            f"{each.version}{' (on)' * each.active}",
            f"{each.at.astimezone():%Y-%m-%d %H:%M}",
            ", ".join(each.engines) or "none",
            count(each.examples),
            percent(each.accuracy, 1),
            percent(each.accuracy_before, 1),
        )
        for each in models
    ]
    terminal.show(table(["Version", "Trained", "Engines", "Examples", "Held out", "Before"], rows))
