"""The reply from a query that a chat model wrote."""

from clew.agent.consulting.querying import Queried
from clew.agent.dialogue.gist import Gist
from clew.agent.results import Answer, Result
from clew.agent.workflow.consult.hearing import FOUND
from clew.agent.workflow.replies.graph import NAMES_SAID
from clew.agent.workflow.replies.reply import Reply
from clew.agent.workflow.state import State
from clew.cypher.describe.english import listed


def from_a_query(queried: Queried, state: State, blank: Result) -> Reply:
    """It lists no reading, as a verdict on it says nothing about any of the parser's."""
    names, is_table = queried.names, len(queried.columns) > 1
    more = [f"{len(names) - NAMES_SAID:,} more"] * (len(names) > NAMES_SAID)
    reply = Reply(blank, Gist("question", state.paraphrases[0].text)).but(
        status="answered",
        text=listed([*names[:NAMES_SAID], *more], "and"),
        answers=tuple(Answer(name=name) for name in names),
        columns=queried.columns if is_table else (),
        rows=queried.rows if is_table else (),
        confidence=FOUND,
        cypher=queried.cypher,
        communities=state.communities,
    )
    return reply.warning(["The chat model wrote the query for this answer, so it has no paths."])
