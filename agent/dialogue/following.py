"""The last turn's plan, which a follow-up may change: "only those in Oslo", "sort by price"."""

import json
from collections.abc import Sequence
from dataclasses import replace

from clew.agent.dialogue.gist import Before
from clew.agent.dialogue.paraphrases import Paraphrase
from clew.cypher.plan import Match, Node, Part, Plan
from clew.cypher.storing import dumped, loaded
from clew.cypher.traversal import find, rewritten
from clew.graph_store.space import Space


def follow_up(text: str, window: Sequence[Before]) -> Paraphrase | None:
    """A bare number does not say how the plan should change."""
    if not window or not window[0].gist.plan or not any(map(str.isalpha, text)):
        return None
    words = Paraphrase(text, earlier=window[0].gist.plan)
    return words.because("it goes on from the last question", 0.0, "pragmatic")


def stored(plan: Plan | None) -> str:
    return json.dumps(dumped(plan), ensure_ascii=False) if plan else ""


def restored(text: str, space: Space) -> Plan | None:
    """None if a node that it names is gone."""
    plan: Plan = loaded(json.loads(text))
    keys = {x.key for each in find(plan, Match) for x in (*(each.nodes or ()), *each.excluding)}
    nodes = {node.key: node for node in space.nodes.resolve(keys)}

    def found(own: tuple[Node, ...]) -> tuple[Node, ...]:
        return tuple(nodes[each.key] for each in own)

    def change(part: Part) -> Part:
        if not isinstance(part, Match):
            return part
        return replace(
            part, nodes=part.nodes and found(part.nodes), excluding=found(part.excluding)
        )

    return rewritten(plan, change) if len(nodes) == len(keys) else None
