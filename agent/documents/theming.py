"""Keeping the themes in step with the passages.

New passages are clustered among themselves, and each cluster joins the theme that it resembles or
becomes one. Only when much has come or gone are all clustered again, and then a community takes
the id of the theme with which it shares most of its members.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from clew.agent.documents.grouping import centre, groups, matrix
from clew.agent.documents.summaries import summarise
from clew.graph_store.documents.themes import UNPLACED, Member, StoredTheme, Themes
from clew.graph_store.profile import digest
from clew.graph_store.space import Space

_DRIFT = 0.3
"""The share of the passages that may come or go before all are clustered again."""
_RESEMBLES = 0.6
_FITS = 0.35
_SMALLEST = 3
"""Fewer new passages make no theme of their own, unless they fit nowhere."""
_SAME = 0.5


def follow(space: Space, anew: bool = False) -> int:
    """How many themes there are afterwards. With `anew`, the vectors have all changed."""
    store = Themes(space)
    known, sizes = {theme.id: theme for theme in store.all()}, store.sizes()
    moved = {id: abs(sizes.get(id, 0) - known[id].size) if id in known else sizes[id]
             for id in {*known, *sizes}}  # fmt: skip
    if not anew and not any(moved.values()):
        return len(known)
    drift = sum(moved.values()) + sum(theme.drift for theme in known.values())
    whole = anew or drift > _DRIFT * sum(sizes.values())
    if whole:
        themes = _numbered(store, groups(store.members(sizes)), sizes)
    else:
        changed = [id for id, count in moved.items() if count and id != UNPLACED]
        themes = _extended(store, [known[id] for id in known if id in sizes], changed)
    store.place({m.key: id for id, members in themes.items() for m in members if m.theme != id})
    for id, members in themes.items():
        if members:
            drift = 0 if whole else moved.get(id, 0) + sum(m.theme == UNPLACED for m in members)
            store.write(_described(space, id, members, known.get(id), drift, whole))
    gone = {id for id in known if not themes.get(id, not whole)}
    store.remove(gone)
    return len({*known, *themes} - gone)


def _numbered(
    store: Themes, found: Sequence[list[Member]], sizes: Mapping[int, int]
) -> dict[int, list[Member]]:
    themes, new = {}, []
    for group in found:
        before = Counter(member.theme for member in group if member.theme != UNPLACED)
        id, shared = next(iter(before.most_common(1)), (UNPLACED, 0))
        if shared and shared > _SAME * sizes[id] and shared >= _SAME * before.total():
            themes[id] = group
        else:
            new.append(group)
    return themes | dict(zip(store.new_ids(len(new)), new, strict=True))


def _extended(
    store: Themes, known: Sequence[StoredTheme], changed: Sequence[int]
) -> dict[int, list[Member]]:
    """All the members of each theme that gains or has lost some."""
    centres = np.array([theme.centre for theme in known], np.float32)
    joining: dict[int, list[Member]] = {id: [] for id in changed}
    new = []
    for group in groups(store.members([UNPLACED])):
        likeness = float((centres @ centre(group)).max()) if known else 0.0
        if likeness < (_RESEMBLES if len(group) >= _SMALLEST else _FITS):
            new.append(group)
            continue
        for member, best in zip(group, (matrix(group) @ centres.T).argmax(axis=1), strict=True):
            joining.setdefault(known[best].id, []).append(member)
    themes = {id: [*store.members([id]), *members] for id, members in joining.items()}
    return themes | dict(zip(store.new_ids(len(new)), new, strict=True))


def _described(
    space: Space, id: int, members: list[Member], old: StoredTheme | None, drift: int, whole: bool
) -> StoredTheme:
    content, middle = digest(*sorted(member.key for member in members)), centre(members)
    drift += old.drift if old and not whole else 0
    if old and old.digest == content:
        return old._replace(drift=drift, centre=middle.tolist())
    title, summary, exemplars = summarise(space, members, middle)
    described = title, summary, None, exemplars
    return StoredTheme(id, len(members), drift, content, *described, middle.tolist())
