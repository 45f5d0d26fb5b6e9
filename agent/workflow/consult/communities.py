"""A model's review of the communities that routing scored."""

from clew.agent.consulting.communities import review_communities
from clew.agent.models.chat.prompts import REVIEW
from clew.agent.workflow.consult.hearing import Hearing
from clew.agent.workflow.route import leanings_for, ranked_communities

_OFFERED = 2
"""The model is shown this many times as many as are selected."""


def review(hearing: Hearing) -> None:
    """Its choice orders the readings as routing's did, and so excludes none."""
    state, wanted = hearing.state, hearing.view.settings.communities_selected
    ranked = ranked_communities(state.candidates, hearing.view, _OFFERED * wanted)
    offered, question = list(ranked)[: _OFFERED * wanted], hearing.leader.paraphrase.text
    chosen = hearing.hear(review_communities(hearing.session, question, offered, wanted))
    if not chosen:
        return
    hearing.change(communities=chosen)
    if hearing.trusts(REVIEW):
        ids = {each.id for each in chosen}
        kept = {each: anchors for each, anchors in ranked.items() if each.id in ids}
        hearing.change(leanings=leanings_for(state.candidates, kept))
        hearing.lean({})
