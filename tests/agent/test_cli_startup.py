import importlib
import sys
from pathlib import Path

import pytest

from clew.agent.interfaces.cli.startup import defer


def test_a_deferred_package_runs_only_when_a_name_in_it_is_used(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    (folder := tmp_path / "bulky").mkdir()
    (folder / "__init__.py").write_text("from bulky.large import LARGE\n")
    (folder / "large.py").write_text("LARGE = 2\n")
    (folder / "small.py").write_text("SMALL = 1\n")
    monkeypatch.syspath_prepend(tmp_path)
    defer("bulky")
    defer("not_installed")
    assert importlib.import_module("bulky.small").SMALL == 1
    assert "bulky.large" not in sys.modules and "not_installed" not in sys.modules
    assert importlib.import_module("bulky").LARGE == 2
    assert not hasattr(sys.modules["bulky"], "absent")
