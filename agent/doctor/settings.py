"""Settings that are valid, but not what was meant."""

import os
from collections.abc import Iterator
from difflib import get_close_matches

from clew.agent.doctor.checks import Check
from clew.agent.settings import FILE, Settings, variable

_VARIABLES_ONLY = ("CLEW_CACHE", "CLEW_MAVEN_REPOSITORY")


def check_settings(settings: Settings) -> Iterator[Check]:
    home = settings.home
    nearest = next(folder for folder in (home, *home.parents) if os.access(folder, os.F_OK))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        text = f"The home {home} cannot be written. Set CLEW_HOME to a folder of your own."
        yield Check("Settings", "failed", text)
    else:
        file = f"its {FILE} was read" if (home / FILE).exists() else f"it has no {FILE}"
        yield Check("Settings", "ok", f"The home is {home}, and {file}.")
    known = [*map(variable, Settings.model_fields), *_VARIABLES_ONLY]
    for name in sorted(os.environ.keys() - set(known)):
        if name.startswith("CLEW_") and (near := get_close_matches(name, known, 1, 0.85)):
            yield Check("Settings", "warning", f"{name} is no setting. Did you mean {near[0]}?")
    if settings.cheap_model and not settings.model:
        yield Check("Settings", "warning", "CLEW_CHEAP_MODEL does nothing until CLEW_MODEL is set.")
