"""Every prompt, with the shape of its reply."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from clew.agent.llm.client.prompting import Prompt


def _asked(**limits: Any) -> Any:
    """Limits that a server is asked to keep. A reply that passes them is still read."""
    return Field(json_schema_extra=limits)


Remark = Annotated[str, _asked(maxLength=120)]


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


class Cited(_Reply):
    passage: int
    text: str


class Found(_Reply):
    parts: Annotated[list[Cited], _asked(maxItems=12)]


class Part(_Reply):
    number: int
    synonyms: Annotated[list[str], _asked(maxItems=4)]
    description: Remark


class Parts(_Reply):
    parts: list[Part]


class Ready(_Reply):
    word: Remark


CYPHER = Prompt(
    "write Cypher",
    "Answer the question with a read-only Neo4j 5 Cypher query, in a ```cypher block.\n"
    "- Use only the schema given, with no procedure, APOC or parameter. Prefer plain MATCH, WHERE, "
    "WITH, RETURN, ORDER BY and LIMIT.\n"
    "- Return what is asked for in the first columns, and after them any figure that it is ranked "
    "by. A node is shown by its name alone: return one where a thing is asked for, and return its "
    "properties, each in a column, where its details are.\n"
    "- `names` holds guesses at what the question's words are in the graph. Spell values as they "
    "are stored.\n"
    "- `verified` holds questions whose queries the graph's users confirmed. Follow their "
    "conventions.\n"
    "- The question may go on from the `conversation`. The query must stand alone.\n"
    "- Only if people would really disagree about what it asks, give a block for each reading, the "
    "likeliest first.\n"
    "In place of a query you may reply with one of these lines:\n"
    "FIND: some words, to look up names and values like them\n"
    "CANNOT: the reason, if the graph does not hold what is asked\n"
    "`tried` holds your earlier replies, and what came of them.",
    ("schema", "verified", "conversation", "names", "question", "tried"),
    str,
    listing="schema",
    strong=True,
)
READ = Prompt(
    "read the passages",
    "Answer from the passages alone, keeping to their words. If a few words answer, give one part "
    "with just those, copied exactly. For a how-to, a list or a summary, give a part for each "
    "step, item or point, with commands copied exactly. Give no part if they do not answer. Reply "
    'in JSON: {"parts": [{"passage": the number of the passage that it is from, "text": "..."}]}',
    ("passages", "question"),
    Found,
    listing="passages",
    strong=True,
)
EXTRACT = Prompt(
    "extract facts",
    "List the facts that the text states. Skip questions, wishes and commands. Copy each quote "
    'exactly, and take the subject and object from the quote. The writer is "I". Reply in JSON: '
    '{"facts": [{"quote": "...", "subject": "...", "relation": "...", "object": "..."}]}',
    ("text",),
    Facts,
)
REPLY = Prompt(
    "write the reply",
    "Reply to the question in one to three plain sentences. Give every answer first, spelt as "
    "given. Say only what the findings say, in their words. End each sentence with the numbers of "
    'its findings, like this: "Cook sailed the Endeavour [1]."',
    ("findings", "question", "answers"),
    str,
    listing="findings",
    strong=True,
)
SUMMARISE = Prompt(
    "summarise a community",
    "Say in one plain sentence what this theme is about. Use only the names given.",
    ("outline", "samples"),
    str,
    listing="samples",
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
    listing="parts",
    strong=True,
)
PROBE = Prompt(
    "answer a test call",
    'Repeat the word. Reply in JSON: {"word": "..."}',
    ("word",),
    Ready,
    strong=True,
)
