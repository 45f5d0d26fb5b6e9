"""Every prompt, with the shape of its reply. They are short, as a small model reads slowly."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from clew.agent.models.chat.prompting import Prompt


def _asked(**limits: Any) -> Any:
    """Limits that a server is asked to keep. A reply that passes them is still read."""
    return Field(json_schema_extra=limits)


Remark = Annotated[str, _asked(maxLength=120)]
Percent = Annotated[float, Field(ge=0, le=100)]


class _Reply(BaseModel):
    model_config = ConfigDict(
        frozen=True, coerce_numbers_to_str=True, json_schema_extra={"additionalProperties": False}
    )


class Stated(_Reply):
    quote: str
    subject: str
    relation: str
    object: str


class Facts(_Reply):
    facts: Annotated[list[Stated], _asked(maxItems=8)]


class Weights(_Reply):
    intent: Remark
    choice: int
    percents: list[Percent]
    reaction: Remark


class Questions(_Reply):
    questions: Annotated[list[str], _asked(maxItems=4)]


class Kept(_Reply):
    keep: Annotated[list[int], _asked(maxItems=8)]
    reason: Remark


class Move(_Reply):
    thought: Remark
    choice: int
    text: Remark


class Judged(_Reply):
    reason: Remark
    verdict: Literal["right", "unsure", "wrong"]


class Verdicts(_Reply):
    verdicts: list[bool]


class Found(_Reply):
    choice: int
    answer: str


class Query(_Reply):
    cypher: str


class Part(_Reply):
    number: int
    synonyms: Annotated[list[str], _asked(maxItems=4)]
    description: Remark


class Parts(_Reply):
    parts: list[Part]


class Ready(_Reply):
    word: Remark


EXTRACT = Prompt(
    "extract facts",
    "List the facts that the text states. Skip questions, wishes and commands. Copy each quote "
    'exactly, and take the subject and object from the quote. The writer is "I". Reply in JSON: '
    '{"facts": [{"quote": "...", "subject": "...", "relation": "...", "object": "..."}]}',
    ("text",),
    Facts,
    tokens=400,
)
WEIGH = Prompt(
    "weigh the readings",
    "Which reading means just what the question asks? Reply in JSON: "
    '{"intent": what the asker wants, in a few words, "choice": the number of the best reading, '
    '"percents": [the chance of each reading, in order], '
    '"reaction": how the asker may react, in a few words}',
    ("question", "readings"),
    Weights,
    tokens=140,
    listing="readings",
)
REWORD = Prompt(
    "reword the question",
    "Rewrite the question in one or two plain ways that stand alone and mean exactly the same. "
    "Use the graph's words where they mean the same. Keep names and numbers as written. Do not "
    'answer it. Reply in JSON: {"questions": ["..."]}',
    ("graph_words", "earlier_turns", "question"),
    Questions,
    tokens=120,
    listing="earlier_turns",
)
SPLIT = Prompt(
    "split the question",
    "Split the question into two to four simple questions, in order, so that the last gives the "
    'answer. Write #1 for the answer to the first, and so on. For "Who built the ship that Cook '
    'sailed?" reply in JSON: {"questions": ["Which ship did Cook sail?", "Who built #1?"]}',
    ("question",),
    Questions,
    tokens=140,
)
REVIEW = Prompt(
    "review the communities",
    "Which communities of the graph are likely to hold the answer? Reply in JSON: "
    '{"keep": [their numbers, best first], "reason": a few words}',
    ("question", "communities"),
    Kept,
    tokens=80,
    listing="communities",
)
DRIVE = Prompt(
    "explore the graph",
    "You answer a question by walking a graph, one action at a time. Pick the next action. Reply "
    'in JSON: {"thought": a few words, "choice": the number of the action, '
    '"text": its TEXT if it takes one, else ""}',
    ("question", "so_far", "actions"),
    Move,
    tokens=100,
    listing="actions",
)
JUDGE_STEP = Prompt(
    "judge a step",
    "Is the step a right move towards answering the question? Reply in JSON: "
    '{"reason": a few words, "verdict": "right", "unsure" or "wrong"}',
    ("question", "step", "found"),
    Judged,
    tokens=70,
)
JUDGE_BRANCH = Prompt(
    "judge an answer",
    "Does the search ask just what the question asks, no more and no less? Do not judge by your "
    "own knowledge. Reply in JSON: "
    '{"reason": a few words, "verdict": "right", "unsure" or "wrong"}',
    ("question", "search", "found"),
    Judged,
    tokens=70,
    strong=True,
)
EXAMINE = Prompt(
    "take the test of its judgement",
    "For each pair, does the search ask just what the question asks, no more and no less? Reply "
    'in JSON: {"verdicts": [true or false for each pair, in order]}',
    ("pairs",),
    Verdicts,
    tokens=60,
    listing="pairs",
)
READ = Prompt(
    "read the passages",
    "Answer from the passages alone. Reply in JSON: "
    '{"choice": the number of the passage that holds the answer, '
    '"answer": the fewest words of it that answer, copied exactly, or "" if none does}',
    ("passages", "question"),
    Found,
    tokens=80,
    listing="passages",
    strong=True,
)
REPLY = Prompt(
    "write the reply",
    "Reply to the question in one to three plain sentences. Give every answer first, spelt as "
    "given. Say only what the findings say, in their words. End each sentence with the numbers of "
    'its findings, like this: "Cook sailed the Endeavour [1]."',
    ("findings", "question", "answers"),
    str,
    tokens=200,
    listing="findings",
    strong=True,
)
SUMMARISE = Prompt(
    "summarise a community",
    "Say in one plain sentence what this theme is about. Use only the names given.",
    ("outline", "samples"),
    str,
    tokens=80,
    listing="samples",
)
CYPHER = Prompt(
    "write Cypher",
    "Write one Neo4j Cypher query that answers the question, with the answer in its first column. "
    "Use only the schema given. Only read, and call no procedure. Return properties, not nodes. If "
    'a failed query is shown, mend it. Reply in JSON: {"cypher": "MATCH ..."}, or with "" if the '
    "schema cannot answer.",
    ("schema", "question", "failed"),
    Query,
    tokens=300,
    listing="schema",
    strong=True,
)
DESCRIBE = Prompt(
    "describe the schema",
    "These are parts of a graph's schema, some with sample values. For each, give up to four "
    "everyday words or short phrases that someone who has not seen the schema would use for it in "
    "a question, the commonest first, and a description of at most eight words. Spell out "
    'abbreviations. Reply in JSON: {"parts": [{"number": 1, "synonyms": ["..."], '
    '"description": "..."}]}',
    ("labels", "parts"),
    Parts,
    tokens=900,
    listing="parts",
    strong=True,
)
PROBE = Prompt(
    "answer a test call",
    'Repeat the word. Reply in JSON: {"word": "..."}',
    ("word",),
    Ready,
    tokens=40,
    strong=True,
)
