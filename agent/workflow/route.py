"""route: score the communities for the question, and let them order the search.

A reading leans towards the front when its nodes lie in a well-scored community, as a namesake does
that lies near the other things named. No reading is ever excluded.
"""

from collections.abc import Collection, Sequence

from langgraph.runtime import Runtime

from clew.agent.interpreting import Candidate
from clew.agent.knowledge import View
from clew.agent.results import SelectedCommunity, Step
from clew.agent.workflow.beam import next_to_explore, standing_of
from clew.agent.workflow.listing import announce
from clew.agent.workflow.state import Context, State, Update
from clew.graph_store.communities import Nearby

LEANING = 0.3
"""The most that routing adds to a reading's log score."""
_READINGS_ROUTED = 10

Ranked = dict[SelectedCommunity, Collection[str]]
"""Communities, best first, each with the keys of the named nodes that it holds."""


def route(state: State, runtime: Runtime[Context]) -> Update:
    view = runtime.context.view
    wanted = view.settings.communities_selected
    ranked = ranked_communities(state.candidates, view, wanted)
    leanings, selected = leanings_for(state.candidates, ranked), tuple(ranked)[:wanted]
    found = ", ".join(str(each.id) for each in selected) or "none, as no node is named"
    standing = standing_of(state.candidates, leanings, [])
    announce(state.candidates, standing, [], runtime.context)
    return {
        "leanings": leanings,
        "communities": selected,
        "chosen": next_to_explore(state.candidates, standing, [], (), view.settings),
        "steps": [Step(stage="route", thought="Which communities matter?", observation=found)],
    }


def ranked_communities(candidates: Sequence[Candidate], view: View, wanted: int) -> Ranked:
    named = [name for c in candidates[:_READINGS_ROUTED] for name in c.reading.names]
    mentions = {node.key: mention for mention, node in named}
    names = {node.key: node.name for _, node in named}
    words = [word.folded for word in candidates[0].parser.question.words if word.is_content]

    def score(community: Nearby) -> float:
        held = len({mentions[key] for key in community.anchors})
        return held + community.share + 0.1 * len(community.words)

    nearby = view.space.communities.around(mentions, words, wanted)
    return {
        SelectedCommunity(
            id=each.id,
            score=round(score(each), 3),
            description=each.description,
            why=_why(each, names),
        ): each.anchors
        for each in sorted(nearby, key=score, reverse=True)
    }


def leanings_for(candidates: Sequence[Candidate], ranked: Ranked) -> tuple[float, ...]:
    best = max((each.score for each in ranked), default=1)
    homes = {key: each.score / best for each, anchors in ranked.items() for key in anchors}
    return tuple(
        LEANING * (min((homes.get(node.key, 0) for _, node in c.reading.names), default=1) - 1)
        for c in candidates
    )


def _why(community: Nearby, names: dict[str, str]) -> str:
    if community.anchors:
        why = "holds " + ", ".join(names[key] for key in community.anchors)
    else:
        why = f"takes {community.share:.0%} of the relationships of a named node's community"
    return why + (f"; its description has {', '.join(community.words)}" if community.words else "")
