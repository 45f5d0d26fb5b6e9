"""Each use of a chat model, with the check on what it returns. Nothing here writes or forgets."""

from clew.agent.consulting.advice import Advice
from clew.agent.consulting.communities import review_communities, summarise
from clew.agent.consulting.driving import Driven, drive
from clew.agent.consulting.facts import Quoted, extract_facts
from clew.agent.consulting.judging import Judgement, judge_branch, judge_step
from clew.agent.consulting.passages import Span, read_passages
from clew.agent.consulting.querying import Queried, cypher_is_allowed, write_cypher
from clew.agent.consulting.replying import Reply, write_reply
from clew.agent.consulting.rewording import reword, schema_words, split_question
from clew.agent.consulting.weighing import Weighing, weigh_readings

__all__ = [
    "Advice",
    "Driven",
    "Judgement",
    "Queried",
    "Quoted",
    "Reply",
    "Span",
    "Weighing",
    "cypher_is_allowed",
    "drive",
    "extract_facts",
    "judge_branch",
    "judge_step",
    "read_passages",
    "review_communities",
    "reword",
    "schema_words",
    "split_question",
    "summarise",
    "weigh_readings",
    "write_cypher",
    "write_reply",
]
