"""Whether a model's judgement is worth more than Clew's own.

A weak model calls nearly any search right, and nothing in the graph can check a judgement. So a
model first judges pairs whose verdicts are known. The reply is cached, so it costs one call.
"""

from dataclasses import replace
from typing import Any

from clew.agent.consulting.advice import Advice, advice, no_reply
from clew.agent.models.chat import Session
from clew.agent.models.chat.prompting import Prompt
from clew.agent.models.chat.prompts import EXAMINE

PAIRS = (
    ("What is Ada's salary?", "the age of Ada", False),
    ("Who penned Dune?", "the people who wrote Dune", True),
    ("Who manages Tom?", "the people that Tom manages", False),
    ("Which rivers cross Peru but not Chile?", "the rivers that cross Peru", False),
    ("What does Tom's dad do for a living?", "the occupation of the father of Tom", True),
    ("Which ship is the oldest?", "the ship with the latest launch date", False),
    ("How many pupils has Eva?", "the number of people that Eva teaches", True),
    ("Where was Eva's husband born?", "the birthplace of Eva", False),
)
"""Each wrong search is one of the parser's own kinds of mistake."""
_THOUGHT = "Can the model tell a right search from a near miss?"


def examine(session: Session, use: Prompt[Any]) -> Advice[bool]:
    """Whether the model that `use` goes to may change an answer."""
    if session.settings.model_trust == "full":
        return Advice(True, ())
    lines = [f"Question: {question} Search: {search}" for question, search, _ in PAIRS]
    reply = session.ask(replace(EXAMINE, strong=use.strong), pairs=lines)
    if reply is None:
        return no_reply(_THOUGHT)
    right = sum(given == pair[2] for given, pair in zip(reply.verdicts, PAIRS, strict=False))
    if right < len(PAIRS):
        session.warn(
            f"The model judged only {right} of {len(PAIRS)} test cases rightly, so it may suggest "
            "an answer but not change one. CLEW_MODEL_TRUST=full lifts that.",
            "examined",
        )
    return advice(right == len(PAIRS), _THOUGHT, f"{right} of {len(PAIRS)} test cases right")
