"""A model's search for a reading that the parser missed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from clew.agent.consulting.advice import Advice, a_few
from clew.agent.consulting.judging import judge_branch
from clew.agent.consulting.proposing import by_driving, by_rewording, by_splitting
from clew.agent.consulting.querying import write_cypher
from clew.agent.interpreting import Candidate
from clew.agent.models.chat.prompts import JUDGE_BRANCH
from clew.agent.results import Passage
from clew.agent.workflow.consult.hearing import Hearing
from clew.agent.workflow.replies.text import passages_of
from clew.agent.workflow.state import Perusal

TAUGHT = 1.0
"""A reading whose log score was moved by more than this has had a user's verdict."""
_ADOPTED, _SUGGESTED = 0.55, 0.01
"""The share of the probability that a reading gets. The first just leads, so that the reply says
how the question was read."""
_TURNS_SHOWN = 3


def search_further(hearing: Hearing) -> None:
    """A model that is not trusted gets one call in `auto`, and what it finds is only offered."""
    paraphrase = hearing.leader.paraphrase
    if paraphrase.among or paraphrase.without or paraphrase.recount:
        return  # Its words are not the whole of what it asks.
    trusted = hearing.trusts(JUDGE_BRANCH)
    thorough = trusted or hearing.always
    for advice in _proposals(hearing, thorough):
        if found := hearing.hear(advice):
            found = replace(found, paraphrase=paraphrase)
            if _settles_it(found, hearing, trusted):
                return
    if thorough:
        queried = hearing.hear(write_cypher(hearing.session, hearing.view, paraphrase.text))
        if queried and trusted and _is_right(queried.cypher, queried.names, hearing):
            hearing.change(queried=queried, helped=True)


def _proposals(hearing: Hearing, thorough: bool) -> Iterator[Advice[Candidate]]:
    session, view, parser = hearing.session, hearing.view, hearing.leader.parser

    def search(text: str) -> Sequence[Passage]:
        hits = view.library.search(text).hits
        return passages_of(Perusal(hits), cited=False)

    recent = [each.gist.text for each in hearing.state.window[:_TURNS_SHOWN]]
    yield from by_rewording(session, view, parser, recent)
    if thorough:
        yield from by_splitting(session, view, parser)
        yield from by_driving(session, view, parser, search if view.space.passages else None)


def _settles_it(found: Candidate, hearing: Hearing, trusted: bool) -> bool:
    assert found.reading.plan is not None
    outcome, leading = hearing.view.run(found.reading.plan), hearing.state.leading
    if not outcome.matched or found.score < found.meaning.prior - TAUGHT:
        return False
    if leading and set(outcome.names) == set(leading.outcome.names):
        return False
    if trusted and not _is_right(found.said, outcome.names, hearing):
        return False
    before, index = hearing.state, hearing.index_of(found)
    hearing.run([index])
    if trusted:
        hearing.give(index, _ADOPTED)
        return True
    hearing.give(index, _SUGGESTED)
    if hearing.state.leading:
        fields = "candidates", "leanings", "branches", "standing"
        hearing.change(**{name: getattr(before, name) for name in fields})
        return False
    hearing.session.warn(
        f"The chat model suggests {found.said} (reading {index + 1}, which gives "
        f"{a_few(outcome.names)}). If that is what you meant, give that reading as feedback."
    )
    return True


def _is_right(search: str, names: Sequence[str], hearing: Hearing) -> bool:
    question = hearing.leader.paraphrase.text
    return hearing.hear(judge_branch(hearing.session, question, search, names)) == "right"
