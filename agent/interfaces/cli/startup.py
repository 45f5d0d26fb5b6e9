"""What a process does to answer its one command sooner. A library would leave all this alone."""

import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec, module_from_spec

_LARGE_PACKAGES = ("langsmith.types", "langgraph_sdk", "snowballstemmer")
"""Each imports all of its modules, when only one of them is wanted."""


def trim_imports() -> None:
    for name in _LARGE_PACKAGES:
        defer(name)


def defer(package: str) -> None:
    """Let a package's modules be imported singly. Its `__init__` runs when a name in it is used."""
    spec = None if package in sys.modules else find_spec(package)
    if spec is None or spec.loader is None:
        return
    module, loader = module_from_spec(spec), spec.loader

    def finish(name: str) -> object:
        del vars(module)["__getattr__"]
        loader.exec_module(module)
        return getattr(module, name)

    vars(module)["__getattr__"] = finish
    sys.modules[package] = module
    parent, _, child = package.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, module)


def load_model_meanwhile() -> None:
    """Use another core while the workflow is imported. A failure recurs where the model is used."""
    from clew.agent.english import analyse
    from clew.agent.parser.searching import session

    pool = ThreadPoolExecutor(1)
    for name in ("encoder", "decoder"):
        pool.submit(session, name)
    pool.submit(analyse, "Who?")
    pool.shutdown(wait=False)
