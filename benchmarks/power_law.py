"""A generated graph of any size, ten relationships a node, in which a few nodes get most links."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

_SHARES = {"person": 0.7, "product": 0.2, "company": 0.09, "city": 0.01}
_ONE_EACH = (
    ("product", "made_by", "company"),
    ("company", "located_in", "city"),
    ("person", "works_for", "company"),
)
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


@dataclass(frozen=True)
class PowerLaw:
    names: dict[str, list[str]]
    """By kind, the best connected first."""
    links: dict[str, tuple[str, str, np.ndarray]]
    """By type: the kinds at its ends, and a row of two positions for each relationship."""

    def write(self, path: Path) -> None:
        with path.open("w", encoding="utf-8") as file:
            for type, (start, end, rows) in self.links.items():
                starts, ends = self.names[start], self.names[end]
                for part in np.array_split(rows, 100):
                    file.writelines(f"{starts[a]}\t{type}\t{ends[b]}\n" for a, b in part.tolist())

    def reached(self, starts: list[int], *types: str, back: str = "") -> list[str]:
        """The names at the end of a walk, which begins against the direction of `back`."""
        if back:
            kind, _, rows = self.links[back]
            starts = rows[np.isin(rows[:, 1], starts), 0].tolist()
        for type in types:
            _, kind, rows = self.links[type]
            starts = np.unique(rows[np.isin(rows[:, 0], starts), 1]).tolist()
        return [self.names[kind][each] for each in starts]


def generate(relationships: int, seed: int) -> PowerLaw:
    chance = np.random.default_rng(seed)
    sizes = {kind: round(share * relationships / 10) for kind, share in _SHARES.items()}
    codes = iter(chance.choice(len(_SYLLABLES) ** 6, sum(sizes.values()), replace=False).tolist())
    names = {kind: [_name(next(codes)) for _ in range(size)] for kind, size in sizes.items()}

    def popular(kind: str, count: int) -> np.ndarray:
        """Zipf's law: the nth node is chosen in proportion to 1/n."""
        return ((sizes[kind] + 1) ** chance.random(count)).astype(np.int64) - 1

    links = {
        type: (start, end, np.stack([np.arange(sizes[start]), popular(end, sizes[start])], axis=1))
        for start, type, end in _ONE_EACH
    }
    left = relationships - sum(len(rows) for *_, rows in links.values())
    for type, end, count in (("bought", "product", left // 2), ("knows", "person", -(-left // 2))):
        drawn = chance.integers(sizes["person"], size=2 * count) << 32 | popular(end, 2 * count)
        drawn = np.sort(chance.permutation(np.unique(drawn))[:count])
        links[type] = "person", end, np.stack([drawn >> 32, drawn & 2**32 - 1], axis=1)
    return PowerLaw(names, links)


def _name(code: int) -> str:
    parts = [_SYLLABLES[code // len(_SYLLABLES) ** at % len(_SYLLABLES)] for at in range(6)]
    return f"{''.join(parts[:3])} {''.join(parts[3:])}".title()
