"""Checking what the name index says of one question's words against the graph."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from clew.cypher.labels import UNLABELLED
from clew.cypher.statements import statement
from clew.graph_store.folding import STROKED, dialled, fold
from clew.graph_store.live.mending import mend_nodes, mend_values
from clew.graph_store.names import NameHit
from clew.graph_store.space import Space
from clew.graph_store.survey.entries import MAX_NAME_LENGTH, Row, has_values, other_names, sayable

_GROUPS, _NAMESAKES, _ROUNDS = 40, 8, 3
_GAPS = [*" -_.,:;/@#&+'\u2019\"()[]"]
_PLAIN = [[chr(mark), ""] for mark in range(0x300, 0x370)]
_PLAIN += [[chr(letter), plain] for letter, plain in STROKED.items()] + [
    ["ß", "ss"],
    ["ς", "\u03c3"],
]


@dataclass(frozen=True)
class Said:
    """A question, folded."""

    phrases: Collection[str]
    words: Sequence[str]
    """Those that may be part of a name."""
    odd: Sequence[str]
    """Those of them that may be a misspelt one."""


@dataclass(frozen=True)
class Gone:
    """A name that the graph had."""

    folded: str
    name: str
    now: str | None
    """What the node is called, if it is still there."""

    def __str__(self) -> str:
        if self.now:
            return f'"{self.name}" is now called "{self.now}" in the graph.'
        return f'"{self.name}" is no longer in the graph.'


def look(space: Space, said: Said, scan: bool, timeout: float) -> bool:
    """Whether the index had to be mended. The nodes that it offers are always checked; to find
    what it lacks takes a `scan` of the graph."""
    phrases, words = said.phrases, said.words
    ids, values, is_whole = _scan(space, phrases, words, timeout) if scan else ([], {}, False)
    folded = {row[1] for row in values.values()}
    mended = False
    for _ in range(_ROUNDS):  # What is taken out makes room for other near matches.
        hits = space.names.exact([*phrases, *folded]) + space.names.similar(said.odd)
        held = {_value(hit): hit for hit in hits if hit.owner is not None}
        new = [row for value, row in values.items() if value not in held]
        gone = [
            [hit.text, hit.folded, *value[1:]]
            for value, hit in held.items()
            if is_whole and value not in values and {*words} & {*hit.folded.split()}
        ]
        if not mend_nodes(space, ids, (x.key for x in hits if x.key)) | mend_values(
            space, new, gone
        ):
            break
        mended = True
    return mended


def gone_names(space: Space, phrases: Collection[str]) -> list[Gone]:
    """Those among the phrases that no node has now."""
    if not (tombs := space.names.gone(phrases)):
        return []
    alive = {hit.folded for hit in space.names.exact(x.folded for x in tombs) if hit.key}
    names = {node.key: node.name for node in space.nodes.resolve(x.key or "" for x in tombs)}
    return [Gone(x.folded, x.text, names.get(x.key or "")) for x in tombs if x.folded not in alive]


def _value(hit: NameHit) -> tuple[object, ...]:
    return hit.text, hit.owner, hit.property, hit.on_edge


def _scan(
    space: Space, phrases: Collection[str], words: Sequence[str], timeout: float
) -> tuple[list[str], dict[tuple[object, ...], Row], bool]:
    """The nodes and the values that hold such words, and whether those are all that do."""
    catalog, profile = space.catalog, space.profile
    named = {name for held in other_names(catalog).values() for each in held for name in each}
    of_nodes = {x.name for each in catalog.labels for x in each.properties if x.kind == "text"}
    of_edges = {x.name for each in catalog.patterns for x in each.properties if x.kind == "text"}
    params = {
        "hidden": list(profile.hidden_labels),
        "keys": sorted(named | of_nodes | of_edges),
        "on_edges": bool(of_edges),
        "words": sorted({word.removesuffix("s") if len(word) > 3 else word for word in words}),
        "numbers": sorted({number[1:] for each in phrases if (number := dialled(each))}),
        "longest": MAX_NAME_LENGTH,
        "limit": _GROUPS,
        "namesakes": _NAMESAKES,
    }
    params |= {"plain": _PLAIN, "gaps": _GAPS}
    groups = space.domain.read(statement("live.look"), params, timeout=timeout)[0]["groups"]
    ids: list[str] = []
    values: dict[tuple[object, ...], Row] = {}
    for owners, on_edge, texts, count, holders in groups:
        ids += holders if any(key in named for key, _ in texts) else ()
        for owner in owners or (UNLABELLED,):
            for key, text in texts:
                info = catalog.property(owner, key, on_edge)
                is_open = info and info.kind == "text" and profile.options.visible(owners, {key: 0})
                if is_open and has_values(profile, owner, key, on_edge) and sayable({text: 1}):
                    values[text, owner, key, on_edge] = [
                        text,
                        fold(text),
                        owner,
                        key,
                        on_edge,
                        count,
                    ]
    return ids, values, len(groups) < _GROUPS
