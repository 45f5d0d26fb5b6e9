"""From a model's words to plans, and from those to readings of the question that can be learned."""

import math
import re
from collections.abc import Sequence

from clew.agent.dialogue.paraphrases import Paraphrase
from clew.agent.interpreting import Candidate, candidates, checked, extracted, parser_for
from clew.agent.knowledge import View
from clew.agent.learning.policy import Meaning
from clew.agent.parser.parser import Parser
from clew.agent.parser.readings import Reading, phrase_of
from clew.agent.parser.shapes import Shape
from clew.cypher.plan import Plan
from clew.cypher.shape import is_portrait
from clew.graph_store.errors import UserError

PLACEHOLDER = re.compile(r"#(\d{1,3})")
_PLAIN = 0.4
"""The share of the probability that makes a reading the plain one."""
_UNPARSED = -8.0
"""The log score of a plan that the parser cannot make of the question's own words."""


def plain_reading(text: str, view: View) -> Candidate | None:
    """The plan that the local parser readily makes of all of a text, if it makes one."""
    try:
        found = candidates(parser_for(extracted(checked(text), view)[0], view), view)
    except UserError:
        return None
    best, plan = found[0], found[0].reading.plan
    share = 1 / sum(math.exp(each.score - best.score) for each in found)
    is_whole = plan is not None and not is_portrait(plan) and not best.reading.unexplained
    return best if is_whole and share >= _PLAIN else None


def joined(parts: Sequence[str], view: View) -> Shape | None:
    """One plan for a chain of sub-questions. Each is read with one earlier answer standing in for
    its `#1`, whose place the earlier plan then takes."""
    earlier: list[tuple[Shape, str, str]] = []
    shape: Shape = ()
    for part in parts:
        needs = [earlier[int(number) - 1] for number in dict.fromkeys(PLACEHOLDER.findall(part))]
        found = plain_reading(PLACEHOLDER.sub(lambda m: earlier[int(m[1]) - 1][2], part), view)
        if found is None or found.reading.plan is None:
            return None
        shape, keys = found.reading.shape, [node.key for _, node in found.reading.names]
        places = [at for at, title in enumerate(shape) if title.startswith("@node")]
        if len(places) != len(keys) or any(key not in keys for _, key, _ in needs):
            return None
        grafts = {places[keys.index(key)]: subject for subject, key, _ in needs}
        shape = tuple(new for at, old in enumerate(shape) for new in grafts.get(at, (old,)))
        if len(earlier) < len(parts) - 1:
            nodes = view.run(found.reading.plan).nodes if shape[0] == "list" else ()
            if not nodes:
                return None
            earlier.append((shape[1:-1], nodes[0].key, nodes[0].name))
    return shape


def adopted(parser: Parser, view: View, shape: Shape, plan: Plan | None = None) -> Candidate | None:
    """The reading of the question itself that has this shape and, if one is given, this plan.

    It has the parser's own score, so a user's "right" teaches just what the parser lacked.
    """
    filled = [c for c in candidates(parser, view, shapes=[shape]) if c.reading.shape == shape]
    filled = [each for each in filled if each.reading.plan]
    if plan is None:
        return next(iter(filled), None)
    filled.sort(key=lambda each: each.reading.plan != plan)
    for each in filled[:3]:
        if each.reading.plan and set(view.run(each.reading.plan).names) == set(
            view.run(plan).names
        ):
            return each
    reading = Reading(plan, phrase_of(parser.question, ()), shape, (), _UNPARSED)
    meaning = Meaning(reading.phrase, shape, (), _UNPARSED)
    score, words = view.policy.score(meaning), Paraphrase(parser.question.text)
    return Candidate(reading, meaning, score, view.space.catalog, parser, words)
