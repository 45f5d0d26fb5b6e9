"""A round of a whole attached graph, a batch at a time, to bring the name index in step with it.

Its place is stored, so a round that one process leaves is carried on by another.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from clew.cypher.statements import statement
from clew.graph_store.census import take_census
from clew.graph_store.connection import Connection
from clew.graph_store.folding import fold
from clew.graph_store.journal import exhaust
from clew.graph_store.live.counting import recount, revise
from clew.graph_store.live.mending import mend_nodes, mend_values
from clew.graph_store.progress import Progress
from clew.graph_store.space import Space
from clew.graph_store.survey.entries import MAX_NAME_LENGTH, MAX_VALUES, has_values, sayable

BATCH = 1_000
SOON_SECONDS, SELDOM_SECONDS = 60, 3_600
"""The least rest after a round, where the graph is known to have changed, and where it is not."""
SURVEYED = 100_000
"""With up to this many nodes and relationships, a round that found changes ends in a new survey."""
_RESTING = 10
"""A round rests for this many times as long as it took."""
_GONE_DAYS = 30

Stage = Callable[[int], Iterator[int]]
"""Given how much of it is done, it yields that after each batch."""


def go_round(space: Space, community_size: int, progress: Progress) -> None:
    """Does nothing unless a round is due. `progress` may raise, to leave it for later."""
    scope, began = {"space": space.name, "edition": space.edition}, time.monotonic()
    census = take_census(space.domain, space.profile.options.exclude_labels)
    rests = {"soon": SOON_SECONDS * 1000, "seldom": SELDOM_SECONDS * 1000}
    params = scope | rests | {"has_changed": census != space.stored.census}
    if not (rows := space.records.write(statement("live.begin_round"), params)):
        return

    def note(place: list[int] | None, later: float = 0) -> bool:
        params = scope | {"place": place, "later": int(later * 1000)}
        return any(
            row["mended"] for row in space.records.write(statement("live.note_round"), params)
        )

    place = rows[0]["place"]
    try:
        if place == [0, 0]:
            recount(space, None)
        for number, stage in islice(enumerate(_stages(space)), place[0], None):
            for done in stage(place[1] if number == place[0] else 0):
                note(place := [number, done])
                progress("catching up", done, None)
            place = [number + 1, 0]
    except BaseException:
        note(place, -SOON_SECONDS)
        raise
    old = scope | {"milliseconds": _GONE_DAYS * 86_400_000}
    exhaust(space.records, statement("live.forget_gone"), old)
    if not note(None, _RESTING * (time.monotonic() - began)):
        return
    if 0 < space.catalog.nodes <= SURVEYED - space.catalog.relationships:
        from clew.graph_store.resurveying import resurvey  # It is slow to import.

        resurvey(space, community_size, progress)
    else:
        revise(space, space.stored.graph, {"mended": None}, False)


def _stages(space: Space) -> Iterator[Stage]:
    def batches(source: Connection, name: str, field: str, done: int) -> Iterator[int]:
        params = {"hidden": list(space.profile.hidden_labels), "edition": space.edition}
        rows = source.stream(statement(name), params | {"done": done})
        while batch := [each for (each,) in islice(rows, BATCH)]:
            mend_nodes(space, **{field: batch})
            yield (done := done + len(batch))

    yield partial(batches, space.domain, "live.node_ids", "ids")
    yield partial(batches, space.records, "live.member_keys", "keys")
    owners = [(x.name, False, x.properties) for x in space.catalog.labels]
    owners += [(x.type, True, x.properties) for x in space.catalog.patterns]
    held = {(x, p.name, on_edge) for x, on_edge, each in owners for p in each if p.kind == "text"}
    for holder in sorted(held):
        if has_values(space.profile, *holder):
            yield partial(_values, space, *holder)


def _values(space: Space, owner: str, key: str, on_edge: bool, done: int) -> Iterator[int]:
    if done:
        return
    options = space.profile.options
    barred = [x.name for x in space.catalog.labels if not options.visible([x.name], {key: 0})]
    params: dict[str, object] = {"hidden": [*space.profile.hidden_labels], "barred": barred}
    params |= {"owner": owner, "key": key, "on_edge": on_edge}
    params |= {"longest": MAX_NAME_LENGTH, "limit": MAX_VALUES}
    name = "live.relationship_texts" if on_edge else "live.node_texts"
    [row] = space.domain.read(statement(name, labels=(owner,) if owner else ()), params)
    query = statement("live.indexed_texts", label=f"ClewNames_{space.edition}")
    found, indexed = dict(row["texts"]), set(space.records.read(query, params)[0]["texts"])
    new, gone = (
        [[text, fold(text), owner, key, on_edge, found.get(text)] for text in texts if fold(text)]
        for texts in (sayable(found).keys() - indexed, indexed - found.keys())
    )
    mend_values(space, new, gone)
    yield 1
