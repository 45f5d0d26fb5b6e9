"""Mending a transaction log that Neo4j tore on a full disk.

When a write to the log stops short, Neo4j writes the part that did fit once more as it closes the
file. Recovery can drop a transaction that is cut off, but reads the second copy as garbage and
gives up. The copy holds nothing that the file does not hold already, so cutting it loses nothing.
"""

import os
from bisect import bisect_left
from pathlib import Path

_BLOCK = 512
"""A disk fills up at the end of a block, so that is where the copy starts."""
_SEARCHED = 2**26


def mend_logs(data: Path) -> bool:
    """Whether any was torn. Only for a server that could not start, and is not running."""
    newest = (
        max(logs, key=lambda log: int(log.suffix[1:]))
        for database in data.glob("transactions/*")
        for name in ("neostore.transaction.db", "checkpoint")
        if (logs := list(database.glob(f"{name}.[0-9]*")))
    )
    return sum(map(_cut_the_copy, newest)) > 0


def _cut_the_copy(log: Path) -> bool:
    """A whole log ends in a checksum, and so in nothing that it holds twice."""
    start = max(0, log.stat().st_size - _SEARCHED) // _BLOCK * _BLOCK
    with log.open("rb") as file:
        file.seek(start)
        tail = file.read()
    blocks = range(0, len(tail), _BLOCK)
    first = bisect_left(blocks, True, key=lambda at: tail.find(tail[at:]) < at)
    if is_torn := first < len(blocks) and any(tail[blocks[first] :]):
        os.truncate(log, start + blocks[first])
    return is_torn
