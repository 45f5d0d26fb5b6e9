"""Bringing a graph into a space, and removing it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from clew.agent.interfaces.cli import terminal
from clew.agent.interfaces.cli.session import Json, command_line, open_agent
from clew.graph_store.errors import UserError

if TYPE_CHECKING:
    from clew.agent.agent import Agent
    from clew.graph_store.sources import Skipped

SUGGESTED = 3

AllowShared = Annotated[
    bool, typer.Option("--allow-shared", help="Load beside nodes that Clew did not write.")
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Remove it without asking.")]


def load(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(help="Graph files, documents, folders, or an export.", readable=False),
    ],
    replace: Annotated[
        bool, typer.Option("--replace", help="Drop whatever these files do not hold.")
    ] = False,
    allow_shared: AllowShared = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show how the files would be read; load nothing.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Load graph files or documents into the space, or restore an export."""
    from clew.agent.interfaces.cli.views.graph import show_load
    from clew.agent.interfaces.cli.views.preview import show_foreign_keys, show_preview

    agent = open_agent(context)
    if dry_run:
        preview = agent.preview(*paths)
        if as_json:
            terminal.write_json(preview)
        else:
            show_preview(preview)
            terminal.warn(preview.warnings)
        _end_load(preview.skipped)
    report = agent.load(*paths, replace=replace, allow_shared=allow_shared)
    if report.changed and (report.nodes or report.relationships or not report.documents):
        agent.warm_up()
    if as_json:
        terminal.write_json(report)
    else:
        show_load(report, agent.settings.space, agent.stats())
        show_foreign_keys(report.foreign_keys if report.changed else ())
        terminal.warn(report.warnings)
        _show_suggestions(context, agent)
    _end_load(report.skipped)


def _end_load(skipped: tuple[Skipped, ...]) -> NoReturn:
    for each in skipped:
        terminal.error(f"Skipped. {each.reason}")
    raise typer.Exit(2 if skipped else 0)


def sources(
    context: typer.Context,
    remove: Annotated[
        str | None,
        typer.Option("--remove", metavar="NAME", help="Take out a file, or a folder's files."),
    ] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """List the files that the space holds, or take one out with all that it gave."""
    from clew.agent.interfaces.cli.views.graph import show_load
    from clew.agent.interfaces.cli.views.layout import count, table

    agent = open_agent(context)
    if remove is not None:
        if not yes:
            terminal.confirm(
                f"Remove {remove!r}, with all that it gave and the turns that show it?"
            )
        report = agent.remove_source(remove)
        if as_json:
            terminal.write_json(report)
        else:
            show_load(report, agent.settings.space, agent.stats(), "Removed.")
            terminal.warn(report.warnings)
    elif as_json:
        terminal.write_json(agent.sources())
    elif found := agent.sources():
        rows = ((each.name, each.format, count(each.items), each.user or "") for each in found)
        terminal.show(table(["Source", "Read as", "Items", "Uploaded by"], rows, ids=1))
    else:
        terminal.show("The space holds no files. `clew load` adds some.")


def export(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="The file to write.", readable=False)],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the file if it exists.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Write the whole space, with its memory and learning, for `clew load` to restore."""
    from clew.agent.interfaces.cli.views.backup import show_backup

    backup = open_agent(context).export(file, overwrite=overwrite)
    if as_json:
        terminal.write_json(backup)
    else:
        show_backup(f"Exported the space {backup.space!r} to {file}.", backup)
    terminal.warn(backup.warnings)


def embed(context: typer.Context, as_json: Json = False) -> None:
    """Embed the space's passages and turns again, after a change of embedding model."""
    embedded = open_agent(context).embed()
    if as_json:
        terminal.write_json({"embedded": embedded})
    else:
        terminal.show(f"Embedded {embedded:,} passages and turns.")


def attach(
    context: typer.Context,
    name: Annotated[
        list[str] | None,
        typer.Option(
            "--name", metavar="LABEL=PROP", help="What names a label's nodes. Join several by ,"
        ),
    ] = None,
    key: Annotated[
        list[str] | None,
        typer.Option("--key", metavar="LABEL=PROP", help="What tells a label's nodes apart."),
    ] = None,
    exclude_label: Annotated[
        list[str] | None,
        typer.Option("--exclude-label", metavar="LABEL", help="Hide the nodes with this label."),
    ] = None,
    exclude_property: Annotated[
        list[str] | None,
        typer.Option("--exclude-property", metavar="PROP", help="Hide PROP, or only LABEL.PROP."),
    ] = None,
    reset: Annotated[
        bool, typer.Option("--reset", help="Forget the options of earlier attaches.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Adopt the graph that your Neo4j already holds, or catch up with it."""
    from clew.agent.interfaces.cli.views import graph, layout

    names = {label: _properties(each) for label, each in _pairs("--name", name).items()}
    agent = open_agent(context)
    report = agent.attach(
        names=names,
        keys=_pairs("--key", key),
        exclude_labels=exclude_label or (),
        exclude_properties=exclude_property or (),
        reset=reset,
    )
    agent.warm_up()
    if as_json:
        terminal.write_json(report)
        return
    catalog, options = report.catalog, report.options
    holds = graph.size(catalog.nodes, catalog.relationships, report.communities)
    terminal.show(
        terminal.plain(f"Attached. The space {agent.settings.space!r} holds {holds}.", "bold")
    )
    if hidden := (*options.exclude_labels, *options.exclude_properties):
        terminal.show(layout.fields([("Excluded", ", ".join(hidden))]))
    graph.show_catalog(catalog, keys=True)
    if report.suggested_indexes:
        terminal.show("", terminal.plain("Indexes that you may want to create", "bold"))
        terminal.show_unbroken((f"  {each};" for each in report.suggested_indexes), "cyan")
    terminal.warn(report.warnings)
    _show_suggestions(context, agent)


def detach(context: typer.Context, yes: Yes = False, as_json: Json = False) -> None:
    """Remove all that Clew added for an attached graph. The graph stays."""
    agent = open_agent(context)
    space = agent.settings.space
    attached = any(each.name == space and each.source == "attached" for each in agent.spaces())
    if attached and not yes:
        terminal.confirm(f"Detach {space!r}, and forget its turns and what was learned on it?")
    agent.detach()
    if as_json:
        terminal.write_json({"space": space, "detached": attached})
    elif attached:
        terminal.show(f"Detached. Clew keeps nothing for the space {space!r}.")
    else:
        terminal.show(f"The space {space!r} was not attached.")


def spaces(
    context: typer.Context,
    drop: Annotated[
        str | None,
        typer.Option(
            "--drop", metavar="NAME", help="Remove a space, with what was loaded and learned."
        ),
    ] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """List the spaces, or drop one."""
    from clew.agent.interfaces.cli.views.layout import count, table

    agent = open_agent(context)
    found = agent.spaces()
    if drop is not None:
        if not yes and any(each.name == drop for each in found):
            terminal.confirm(f"Drop {drop!r}, with what was loaded into it and learned on it?")
        agent.drop_space(drop)
        if as_json:
            terminal.write_json({"dropped": drop})
        else:
            terminal.show(f"Dropped the space {drop!r}.")
    elif as_json:
        terminal.write_json(found)
    elif found:
        rows = (
            (
                terminal.plain(each.name, "bold" if each.name == agent.settings.space else ""),
                each.source,
                count(each.nodes),
                count(each.relationships),
                count(each.passages),
            )
            for each in found
        )
        terminal.show(table(["Space", "Graph", "Nodes", "Relationships", "Passages"], rows))
    else:
        terminal.show("There are no spaces yet. `clew load`, `attach` and `demo` each make one.")


def _pairs(flag: str, given: list[str] | None) -> dict[str, str]:
    pairs = {}
    for each in given or ():
        label, _, value = (part.strip() for part in each.partition("="))
        if not label or not value.strip(", "):
            raise UserError(f"{flag} takes LABEL=PROPERTY, not {each!r}.")
        pairs[label] = value
    return pairs


def _properties(listed: str) -> list[str]:
    return [name.strip() for name in listed.split(",") if name.strip()]


def _show_suggestions(context: typer.Context, agent: Agent) -> None:
    if questions := agent.suggest(SUGGESTED):
        terminal.show("", terminal.plain("Try", "bold"))
        terminal.show_unbroken(f"  {command_line(context, 'ask', each)}" for each in questions)
