"""The wall time and peak memory of a whole process.

A child's peak counts the memory of the parent that it was forked from. So this file is also a
script: a small process that stands between the benchmarks and the command.
"""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Metered(NamedTuple):
    seconds: float
    megabytes: float
    status: int
    errors: str


def metered(command: Sequence[str], environment: Mapping[str, str]) -> Metered:
    launcher = [sys.executable, "-I", "-S", __file__]
    return Metered(*json.loads(subprocess.check_output([*launcher, *command], env=environment)))


def _measure(command: Sequence[str]) -> Metered:
    began = time.perf_counter()
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    seconds = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    unit = 1 if sys.platform == "darwin" else 1024
    return Metered(seconds, peak * unit / 1e6, done.returncode, done.stderr)


if __name__ == "__main__":
    print(json.dumps(_measure(sys.argv[1:])))
