"""All that the parser's model is shown for one question."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from clew.agent.parser.actions import Actions, Pointed, Token
from clew.agent.parser.drafts import Draft
from clew.agent.parser.features import SchemaFeatures, encode, with_hinted
from clew.agent.parser.mentions import Mention, Question
from clew.agent.parser.schema import Schema
from clew.agent.parser.sources import Earlier, Unspellable
from clew.agent.parser.transcription import transcribed
from clew.cypher.plan import Plan, PlanError


def earlier_tokens(plan: Plan | None, schema: Schema) -> list[Token]:
    """The actions of the plan before a follow-up; none for one that the grammar cannot build."""
    with suppress(Unspellable, PlanError):
        return transcribed(plan, schema, Earlier()) if plan else []
    return []


def titles_in(tokens: Sequence[Token]) -> set[str]:
    """Of the schema's elements that these actions need."""
    found = {each.title for each in tokens if isinstance(each, Pointed)}
    for each in (each for each in tokens if isinstance(each, Mention)):
        found.add(
            f"{each.holder.owner}.{each.holder.property}" if each.holder else each.label or ""
        )
    return found


def completed(question: Question, schema: Schema, earlier: Sequence[Token]) -> Question:
    """With the mentions that no words spell: the earlier plan's, and values hinted at."""
    before = dict.fromkeys(each for each in earlier if isinstance(each, Mention))
    return with_hinted(replace(question, mentions=(*question.mentions, *before)), schema)


class Setting:
    """The question with every mention that a plan may use, the model's input, and its actions."""

    def __init__(self, question: Question, known: SchemaFeatures, earlier: Sequence[Token]) -> None:
        self.question = completed(question, known.schema, earlier)
        self.input = encode(self.question, known, earlier)
        self.actions = Actions(self.question, known.schema, self.input.kept)
        self.earlier = [x for token in earlier if (x := self.actions.number(token)) is not None]

    def draft(self, max_hops: int, quote: Callable[[int], Mention] | None = None) -> Draft:
        quote = quote or (lambda start: self.question.quoting(start, start + 1))
        return Draft(self.actions, max_hops, quote, self.earlier)
