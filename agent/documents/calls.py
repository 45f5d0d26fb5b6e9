"""Walking from one passage of code to another, along the names that they define and use."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from clew.graph_store.documents.finder import CodeLink, Finder
from clew.graph_store.folding import fold

_LAYERS = 4
"""From each end."""
_WIDTH = 40
_DEPTH = 3
_AGAINST = 3.0
"""What it costs, in hops, to go from a definition to something that uses it."""
_BESIDE = 5.0
_SURE = 0.5
_DOUBTFUL = 0.25


class Hop(NamedTuple):
    key: str
    source: str = ""
    """The passage that it was reached from."""
    name: str = ""
    how: Literal["used", "uses", "beside"] = "used"


class Calls:
    """It reads only the neighbourhoods that it is asked about."""

    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._read: set[str] = set()
        self._hops: dict[str, dict[Hop, float]] = defaultdict(dict)
        self._sure: dict[str, list[Hop]] = defaultdict(list)

    def path(self, starts: Mapping[str, float], ends: Mapping[str, float]) -> list[Hop]:
        """The cheapest, counting the cost of its two ends. Empty if there is none."""
        for _ in range(_LAYERS if ends else 0):
            sides = [[k for k in self._reach(s) if k not in self._read] for s in (starts, ends)]
            self._learn(key for side in sides for key in side[:_WIDTH])
        first = min(starts, key=starts.__getitem__)
        ends = {key: cost for key, cost in ends.items() if key != first}
        reached = self._reach({key: cost for key, cost in starts.items() if key not in ends})
        costs = {key: reached[key][0] + cost for key, cost in ends.items() if key in reached}
        path, key = [], min(costs, key=costs.__getitem__, default="")
        while key:
            path.append(reached[key][1])
            key = path[-1].source
        return path[::-1]

    def helpers(self, keys: Sequence[str]) -> dict[str, Hop]:
        """What these passages use, directly or not, by names that leave no doubt."""
        found: dict[str, Hop] = {}
        layer = list(keys)
        for _ in range(_DEPTH):
            self._learn(layer)
            known = len(found)
            for hop in (hop for key in layer for hop in self._sure[key] if hop.key not in keys):
                found.setdefault(hop.key, hop)
            layer = list(found)[known:][:_WIDTH]
        return found

    def _reach(self, starts: Mapping[str, float]) -> dict[str, tuple[float, Hop]]:
        """Dijkstra's search of what has been read; nearest first."""
        reached: dict[str, tuple[float, Hop]] = {}
        waiting = sorted((cost, Hop(key)) for key, cost in starts.items())
        while waiting:
            cost, hop = heapq.heappop(waiting)
            if hop.key not in reached:
                reached[hop.key] = cost, hop
                for onward, more in self._hops[hop.key].items():
                    heapq.heappush(waiting, (cost + more, onward))
        return reached

    def _learn(self, keys: Iterable[str]) -> None:
        new = set(keys) - self._read
        self._read |= new
        for link in self._finder.code_links(sorted(new)) if new else ():
            self._add(link)

    def _add(self, link: CodeLink) -> None:
        user, used = link.user, link.used
        spelt = [n for n in link.identifiers if _letters(n) == _letters(link.entity)]
        sureness = _sureness(link, spelt[0]) if spelt else _by_file(link)
        if sureness:
            cost, hop = 1 - math.log(sureness), Hop(used, user, link.entity)
            self._offer(hop, cost)
            self._offer(Hop(user, used, link.entity, "uses"), cost + _AGAINST)
            if spelt and sureness >= _SURE and link.used_title and link.use_weight == 1:
                self._sure[user].append(hop)
        elif link.both_about and link.same_file:
            self._offer(Hop(used, user, "", "beside"), _BESIDE)

    def _offer(self, hop: Hop, cost: float) -> None:
        self._hops[hop.source][hop] = min(cost, self._hops[hop.source].get(hop, cost))


def _sureness(link: CodeLink, identifier: str) -> float:
    """That a passage which has this identifier means this definition of it."""
    if link.same_file:
        return link.use_weight
    if identifier.startswith("_"):
        return 0.0
    # Any object may have a method `get`, and the top of a file imports more than it calls.
    is_common = link.used_title.endswith(f".{identifier}") and " " not in link.entity.strip()
    doubt = (_DOUBTFUL if is_common else 1.0) * (1.0 if link.user_title else _SURE)
    return doubt * link.use_weight / max(1, link.definitions + link.both_about)


def _by_file(link: CodeLink) -> float:
    """An import or a route may name a file, or a definition in another spelling."""
    if link.both_about or link.same_file or link.use_weight == 1:
        return 0.0
    return _DOUBTFUL * link.use_weight * link.about_weight / max(1, link.definitions)


def _letters(name: str) -> str:
    return fold(name).replace(" ", "")
