"""The coarse level: reviewing the choice of communities, and describing one."""

from collections.abc import Sequence

from clew.agent.consulting.advice import Advice, advice, no_reply, rejected, remark
from clew.agent.consulting.grounding import departure
from clew.agent.documents.findings import Theme
from clew.agent.models.chat import Session
from clew.agent.models.chat.prompts import REVIEW, SUMMARISE
from clew.agent.results import SelectedCommunity

_SAMPLE = 300
"""In characters."""
_OWN_WORDS = 8
"""A summary has to generalise, so it may use more plain words of its own than a reply."""


def review_communities(
    session: Session, question: str, offered: Sequence[SelectedCommunity], wanted: int
) -> Advice[tuple[SelectedCommunity, ...]]:
    """Up to `wanted` of those offered, the model's choice first. Offer more than are wanted, best
    first: the local best is always kept."""
    thought = "Are these the right communities?"
    if len(offered) < 2:
        return Advice(None, ())
    lines = [remark(each.description) for each in offered]
    reply = session.ask(REVIEW, question=question, communities=lines)
    if reply is None:
        return no_reply(thought)
    if not reply.keep or not all(1 <= number <= len(offered) for number in reply.keep):
        return rejected(thought, "it chose none of them, or one that was not offered")
    picked = [number - 1 for number in dict.fromkeys(reply.keep)]
    order = picked[:wanted] if 0 in picked[:wanted] else [*picked[: wanted - 1], 0]
    chosen = tuple(
        offered[at].model_copy(update={"why": f"{offered[at].why}; the model chose it"})
        if at in picked
        else offered[at]
        for at in order
    )
    return advice(chosen, f"{thought} {remark(reply.reason)}", ", ".join(str(c.id) for c in chosen))


def summarise(session: Session, theme: Theme) -> Advice[str]:
    thought = f"What is community {theme.id} about?"
    outline = f"{theme.title}: {theme.summary}"
    samples = [remark(hit.text, _SAMPLE) for hit in theme.hits]
    text = session.write(SUMMARISE, outline=outline, samples=samples)
    if text is None:
        return no_reply(thought)
    text = " ".join(text.split())
    source = " ".join([outline, *samples, "theme part about"])
    fault = departure(text, source, _OWN_WORDS)
    if fault := fault or (None if text.rstrip('"”').endswith(".") else "it is unfinished"):
        return rejected(thought, fault)
    return advice(text, thought, text)
