"""The reply from a query that a chat model wrote."""

from clew.agent.dialogue.gist import Gist
from clew.agent.llm.queries import Query
from clew.agent.results import Answer, Result
from clew.agent.workflow.replies.graph import NAMES_SAID
from clew.agent.workflow.replies.reply import Reply
from clew.agent.workflow.state import State
from clew.cypher.describe.english import listed
from clew.graph_store.profile import as_text


def from_a_query(query: Query, state: State, blank: Result, confidence: float) -> Reply:
    """It lists no reading, as a verdict on it says nothing about any of the parser's."""
    outcome = query.outcome
    said = [f"{as_text(x[0])}: {', '.join(map(as_text, x[1:]))}" for x in outcome.rows]
    said = said or [*outcome.names]
    more = [f"{len(said) - NAMES_SAID:,} more"] * (len(said) > NAMES_SAID)
    reply = Reply(blank, Gist("question", state.paraphrases[0].text)).but(
        status="answered" if said else "unknown",
        text=listed([*said[:NAMES_SAID], *more], "and") if said else "The query found nothing.",
        answers=tuple(Answer(name=name) for name in outcome.names),
        columns=outcome.columns,
        rows=outcome.rows,
        confidence=round(confidence, 3),
        cypher=query.cypher,
        communities=state.communities,
    )
    return reply.warning(["No plan can say the chat model's query, so this answer has no path."])
