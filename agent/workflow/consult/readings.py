"""A model's opinion of the readings that the parser found."""

from clew.agent.consulting.judging import judge_branch, judge_step
from clew.agent.consulting.weighing import weigh_readings
from clew.agent.models.chat.prompts import JUDGE_BRANCH, JUDGE_STEP, WEIGH
from clew.agent.workflow.confidence import AGREED, confidence
from clew.agent.workflow.consult.communities import review
from clew.agent.workflow.consult.hearing import Hearing
from clew.agent.workflow.consult.searching import TAUGHT, search_further

SWAY = 20.0
"""The most by which weighing multiplies the odds between two readings."""
_WEIGHED = 4
_FAINT = 0.01
"""A reading with less probability is not run for the model's sake."""


def reconsider(hearing: Hearing) -> None:
    state = hearing.state
    if state.standing is None:
        return
    leader, before = hearing.leader, state.leading
    if confidence(state.candidates, state.standing) > AGREED:
        is_taught = leader.score > leader.meaning.prior + TAUGHT
        if is_taught or (before and not hearing.always):
            return
    if hearing.always:
        review(hearing)
    _weigh(hearing)
    if not (hearing.state.leading and _holds_up(hearing)):
        search_further(hearing)
    after = hearing.state.leading
    if after and (before is None or after.outcome.names != before.outcome.names):
        hearing.change(helped=True)
        hearing.session.warn(
            "The chat model chose this reading. If it is right, say so, and Clew will learn it."
        )


def _weigh(hearing: Hearing) -> None:
    """Only the user can choose between namesakes, or say what a pronoun meant."""
    trusted = hearing.trusts(WEIGH)
    if not (trusted or hearing.always):
        return
    candidates, leader = hearing.state.candidates, hearing.leader
    alike = [i for i, each in enumerate(candidates) if each.paraphrase == leader.paraphrase]
    if trusted:
        chances = hearing.standing.probabilities
        likeliest = sorted(alike, key=lambda index: -chances[index])[:_WEIGHED]
        hearing.run(i for i in likeliest if candidates[i].reading.plan and chances[i] > _FAINT)
    groups = {
        candidates[group[0]].reading.shape: group
        for group in reversed(hearing.standing.groups)
        if group[0] in alike
    }
    weighed = [group for group in hearing.standing.groups if group in groups.values()][:_WEIGHED]
    found = {branch.index: branch.outcome.names for branch in hearing.state.branches}
    readings = [(candidates[group[0]].said, found.get(group[0])) for group in weighed]
    weighing = hearing.hear(weigh_readings(hearing.session, leader.paraphrase.text, readings))
    if weighing and trusted:
        nudges = zip(weighed, weighing.nudges(SWAY), strict=True)
        by_shape = {candidates[i].reading.shape: nudge for group, nudge in nudges for i in group}
        hearing.lean({i: by_shape.get(candidates[i].reading.shape, 0.0) for i in alike})


def _holds_up(hearing: Hearing) -> bool:
    """False where a model that can be trusted finds the leading branch, or a step of it, wrong."""
    trusted, branch, leader = hearing.trusts(JUDGE_BRANCH), hearing.state.leading, hearing.leader
    if branch is None or not (trusted or hearing.always):
        return True
    session, question = hearing.session, leader.paraphrase.text
    verdicts = []
    for hop in branch.solution.hops[:-1] if hearing.always else ():
        verdict = hearing.hear(judge_step(session, question, hop.question.text, hop.names))
        if verdict == "wrong" and hearing.trusts(JUDGE_STEP):
            verdicts.append(verdict)
    whole = hearing.hear(judge_branch(session, question, leader.said, branch.outcome.names))
    if whole == "right" or not trusted or "wrong" not in (whole, *verdicts):
        return True
    session.warn(f"The chat model doubts that the question asks {leader.said}.")
    return False
