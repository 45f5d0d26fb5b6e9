"""What the graph offers the arbiter."""

from clew.agent.dialogue.gist import Gist
from clew.agent.knowledge import View
from clew.agent.results import Result
from clew.agent.workflow.arbiter import Offer
from clew.agent.workflow.confidence import confidence
from clew.agent.workflow.refusal import obstacle
from clew.agent.workflow.replies.asking import about_names, about_readings, doubted_names, rivals_in
from clew.agent.workflow.replies.graph import from_the_graph
from clew.agent.workflow.replies.queried import from_a_query
from clew.agent.workflow.replies.reply import Reply
from clew.agent.workflow.state import State


def sureness(state: State) -> float:
    """The probability that the graph's answer is right; 0 where it has none."""
    is_found = not state.queried.outcome.empty if state.queried else state.leading
    return confidence(state.candidates, state.standing) if is_found and state.standing else 0.0


def offer_of_the_graph(state: State, blank: Result, view: View) -> Offer | None:
    def reply() -> Reply:
        if state.queried:
            return from_a_query(state.queried, state, blank, sureness(state))
        if why := obstacle(state):
            asked = Gist("question", state.paraphrases[0].text)
            return Reply(blank, asked).but(text=why, confidence=1.0)
        if rivals := rivals_in(state):
            return about_readings(rivals, state, blank, view)
        if doubted := doubted_names(state):
            return about_names(doubted, state, blank)
        found = from_the_graph(state, blank, view)
        if found.result.status == "unknown" and view.settings.infer:
            from clew.agent.workflow.replies.inferred import with_inference

            return with_inference(found, state, view)
        return found

    return Offer(sureness(state), reply) if state.candidates or state.queried else None
