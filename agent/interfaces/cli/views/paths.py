"""A turn's evidence as trees that grow from the nodes which the question names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from rich.text import Text
from rich.tree import Tree

from clew.agent.interfaces.cli.terminal import plain
from clew.agent.interfaces.cli.views.layout import written
from clew.agent.results import Answer, Evidence, Fact

ANSWER = "bold green"


@dataclass
class _Branch:
    """Paths that begin alike share their branches."""

    label: Text
    children: dict[object, _Branch] = field(default_factory=dict)

    def child(self, key: object, label: Text) -> _Branch:
        return self.children.setdefault(key, _Branch(label))


def trees(evidence: Sequence[Evidence], reading: str, *, verbose: bool) -> list[Tree]:
    """`reading` is the question as Clew says it back, which spells its nodes as they are stored."""
    ground = _Branch(Text())
    for trail in evidence:
        _plant(ground, trail, reading, verbose)
    return [_tree(root) for root in ground.children.values()]


def _plant(ground: _Branch, trail: Evidence, reading: str, verbose: bool) -> None:
    reached: dict[Answer, _Branch] = {}
    here: Answer | None = None
    nodes = [end for fact in trail.facts for end in (fact.start, fact.end)]
    if not any(node.name in reading for node in nodes):
        # With no named node to start from, the tree grows from the answer.
        trail = trail.model_copy(update={"facts": trail.facts[::-1]})
        here = next((node for node in nodes if node.name == trail.answer), None)
        if here is not None:
            reached[here] = ground.child(here, _node(here, trail))
    for index, fact in enumerate(trail.facts):
        ends = (fact.start, fact.end)
        arrived = here is not None and here.name == trail.answer
        named = any(end != here and end.name in reading for end in ends)
        if here is None or here not in ends or (arrived and named):
            met = [end for end in ends if end in reached and end != here]
            here = met[0] if met else _origin(trail, index, reading)
        branch = reached.get(here) or ground.child(here, _node(here, trail))
        reached[here] = branch
        here = fact.end if here == fact.start else fact.start
        reached[here] = branch.child(fact.id, _step(fact, here, trail, verbose))
    for read in trail.values:
        branch = reached.get(read.node) or ground.child(read.node, _node(read.node, trail))
        value = written(read.value)
        label = plain(f"{read.property}: ", "cyan")
        label = Text.assemble(label, plain(value, ANSWER if value == trail.answer else ""))
        branch.child((read.property, value), label)


def _origin(trail: Evidence, index: int, reading: str) -> Answer:
    """The end of a fact at which a path begins."""
    fact, later = trail.facts[index], trail.facts[index + 1 : index + 2]
    onward = {end for each in later for end in (each.start, each.end)}
    return max(
        (fact.start, fact.end),
        key=lambda end: (
            end.name != trail.answer,
            len(end.name) * (end.name in reading),
            end not in onward,
        ),
    )


def _node(node: Answer, trail: Evidence) -> Text:
    return plain(node.name, ANSWER if node.name == trail.answer else "")


def _step(fact: Fact, to: Answer, trail: Evidence, verbose: bool) -> Text:
    arrow = f"{fact.type} → " if to == fact.end else f"{fact.type} ← "
    notes = [f"{name}: {written(value)}" for name, value in fact.properties.items()]
    if verbose:
        notes.append(f"{fact.confidence:.0%}, {fact.source}")
    aside = f" ({'; '.join(notes)})" if notes else ""
    return Text.assemble(
        plain(arrow, "cyan"), _node(to, trail), plain(f"{aside} [{fact.id}]", "dim")
    )


def _tree(branch: _Branch) -> Tree:
    tree = Tree(branch.label, guide_style="dim")
    tree.children = [_tree(child) for child in branch.children.values()]
    return tree
