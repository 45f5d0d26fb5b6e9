"""Showing the demo as it runs."""

from functools import partial

import typer

from clew.agent.interfaces.cli import terminal
from clew.agent.interfaces.cli.commands.graphs import AllowShared
from clew.agent.interfaces.cli.session import Json, Verbose, command_line, given, open_agent


def demo(
    context: typer.Context,
    allow_shared: AllowShared = False,
    verbose: Verbose = False,
    as_json: Json = False,
) -> None:
    """See Clew answer, ask, learn and do better, on a bundled graph."""
    from clew.agent.demo import script, stage
    from clew.agent.interfaces.cli.views.turn import show_turn
    from clew.agent.results import Result

    wanted = given(context, "space") or stage.SPACE
    space = stage.choose_space(open_agent(context), wanted)
    if space != wanted:
        terminal.warn([f"The space {wanted!r} holds a graph of yours, so the demo uses {space!r}."])
    scenes = script.play(open_agent(context, space=space), allow_shared=allow_shared)
    if as_json:
        played = [{type(scene).__name__.lower(): scene} for scene in scenes]
        terminal.write_json({"space": space, "scenes": played})
        return
    typed = partial(command_line, context, space=space)
    for scene in scenes:
        match scene:
            case script.Heading():
                terminal.show("", "", terminal.plain(scene.text, "bold magenta"))
            case script.Remark():
                terminal.show("", scene.text)
            case script.Correction():
                _show_command(typed("feedback", scene.turn, "--answer", *scene.answers))
                terminal.show(f"Noted. {scene.text}")
            case Result():
                _show_command(typed("ask", scene.question))
                show_turn(scene, verbose=verbose)
    terminal.show("", "", terminal.plain("Your turn", "bold magenta"))
    for purpose, command in (
        ("Ask this graph your own questions:", typed("chat")),
        ("Or do so in a browser:", typed("serve")),
        ("See what it has learned:", typed("learned")),
        ("Load a graph or documents of your own:", "clew load FILE"),
        ("Or use the one in your Neo4j, with NEO4J_URI and NEO4J_PASSWORD set:", "clew attach"),
    ):
        terminal.show(purpose)
        terminal.show_unbroken([f"  {command}"], "bold")


def _show_command(command: str) -> None:
    terminal.show("")
    terminal.show_unbroken([f"$ {command}"], "bold")
