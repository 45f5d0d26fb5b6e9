"""The reference pages against the real commands, settings and result."""

import re
from dataclasses import fields
from pathlib import Path

from typer.core import TyperGroup

from clew.agent.evaluating import Scores
from clew.agent.interfaces.cli.app import build
from clew.agent.results import Result
from clew.agent.settings import Settings, variable
from support.command_line import clew

DOCS = Path(__file__).parents[2] / "docs"
COMMANDS = (DOCS / "commands.md").read_text(encoding="utf-8")
EVERYWHERE = {"--space", "--user", "--json"}


def real_commands(group, above=()):
    for name, command in group.commands.items():
        if isinstance(command, TyperGroup):
            yield from real_commands(command, (*above, name))
        else:
            flags = (flag for each in command.params for flag in each.opts + each.secondary_opts)
            yield " ".join((*above, name)), {flag for flag in flags if flag.startswith("--")}


def first_cells(text, heading):
    section = text.split(f"# {heading}\n")[1].split("\n#")[0]
    cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    return {name for cell in cells for name in re.findall(r"`(\w+)`", cell)}


def test_every_command_is_documented_with_just_its_flags():
    documented = {}
    for name, rest in re.findall(
        r"^\| `clew ([a-z]+(?: [a-z]+)?)(.*?)` \|", COMMANDS, re.MULTILINE
    ):
        documented.setdefault(name, set(EVERYWHERE)).update(re.findall(r"--[a-z-]+", rest))
    assert documented == dict(real_commands(build()))


def test_every_command_has_help():
    for name, flags in real_commands(build()):
        ran = clew(*name.split(), "--help")
        assert ran.status == 0
        assert all(flag in ran.out for flag in flags), name


def test_every_field_of_a_result_and_a_score_is_documented():
    assert first_cells(COMMANDS, "A turn's result") == Result.model_fields.keys()
    assert first_cells(COMMANDS, "Scores") == {field.name for field in fields(Scores)}


def test_every_setting_is_documented_with_its_default():
    text = (DOCS / "settings.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([a-z0-9_]+)` \| `(\w+)` \| (.*?) \|", text, re.MULTILINE)
    assert {row[:2] for row in rows} == {(name, variable(name)) for name in Settings.model_fields}
    for name, _, default in rows:
        real = Settings.model_fields[name].default
        if isinstance(real, str | int | float):
            assert default == f"`{real}`", name
