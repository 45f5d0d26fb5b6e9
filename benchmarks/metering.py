"""The wall time and peak memory of a whole process.

A child's peak counts the memory of the parent that it was forked from. So this file is also a
script: a small process that stands between the benchmarks and the command.
"""

import json
import os
import resource
import subprocess
import sys
import sysconfig
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Metered(NamedTuple):
    seconds: float
    megabytes: float
    status: int
    errors: str


def metered_clew(home: Path, space: str, *arguments: str) -> Metered:
    command = [str(Path(sysconfig.get_path("scripts")) / "clew"), *arguments]
    environment = os.environ | {"CLEW_HOME": str(home), "CLEW_SPACE": space}
    launcher = [sys.executable, "-I", "-S", __file__]
    done = Metered(*json.loads(subprocess.check_output([*launcher, *command], env=environment)))
    if done.status:
        sys.exit(f"`clew {arguments[0]}` ended with status {done.status}: {done.errors}")
    return done


def _measure(command: Sequence[str]) -> Metered:
    began = time.perf_counter()
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    seconds = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    unit = 1 if sys.platform == "darwin" else 1024
    return Metered(seconds, peak * unit / 1e6, done.returncode, done.stderr)


if __name__ == "__main__":
    print(json.dumps(_measure(sys.argv[1:])))
