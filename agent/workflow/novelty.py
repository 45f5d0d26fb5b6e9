"""Puts first the answers that tell the user something new.

A walk can come back to the node that it left: the books by a book's author include that book. What
is reached only that way is a true answer, but the least wanted one.
"""

from dataclasses import replace

from clew.agent.knowledge import View
from clew.agent.parser.readings import Reading
from clew.agent.workflow.decomposition import map_nested
from clew.agent.workflow.state import Branch
from clew.cypher.earlier import Earlier
from clew.cypher.plan import Match
from clew.graph_store.running import Outcome


def newest_first(view: View, reading: Reading, branch: Branch) -> Outcome:
    outcome, last = branch.outcome, branch.solution.hops[-1].plan
    if last is None or last.kind != "list" or last.subject.rank or len(outcome.nodes) < 2:
        return outcome
    named = {node for _, node in reading.names}

    def without_named(match: Match) -> Match:
        if not isinstance(match, Earlier) or named.isdisjoint(match.nodes or ()):
            return match
        kept = [
            pair
            for pair in zip(match.nodes or (), match.support, strict=True)
            if pair[0] not in named
        ]
        return replace(match, nodes=tuple(n for n, _ in kept), support=tuple(s for _, s in kept))

    narrower = map_nested(last, without_named)
    new = set(outcome.nodes if narrower == last else view.run(narrower).nodes) - named
    pairs = sorted(zip(outcome.nodes, outcome.support, strict=True), key=lambda p: p[0] not in new)
    return replace(outcome, nodes=tuple(n for n, _ in pairs), support=tuple(s for _, s in pairs))
