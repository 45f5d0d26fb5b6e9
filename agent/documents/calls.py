"""Walking from one passage of code to another, along the names that they define and use."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from clew.graph_store.documents.finder import CodeLink, Finder

_LAYERS = 4
"""From each end."""
_WIDTH = 40
_DEPTH = 3
_AGAINST = 2.5
"""What it costs, in hops, to go from a definition to something that uses it."""
_SURE = 0.5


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
            if not link.siblings:
                self._add_use(link)
            elif link.same_file:
                self._hops[link.start][Hop(link.end, link.start, "", "beside")] = _AGAINST
                self._hops[link.end][Hop(link.start, link.end, "", "beside")] = _AGAINST

    def _add_use(self, link: CodeLink) -> None:
        user, used = (link.start, link.end) if link.forward else (link.end, link.start)
        sureness = link.weight / (1 if link.same_file else link.definitions)
        cost, hop = 1 - math.log(sureness), Hop(used, user, link.name)
        self._hops[user][hop] = cost
        self._hops[used][Hop(user, used, link.name, "uses")] = cost + _AGAINST
        if link.forward and sureness >= _SURE and link.weight == 1:
            self._sure[user].append(hop)
