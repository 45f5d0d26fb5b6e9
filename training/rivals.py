"""The checker's examples: a question's right plan beside the wrong ones that the parser finds."""

from collections import Counter
from dataclasses import replace
from random import Random

from clew.agent.parser.actions import Pointed, Token
from clew.agent.parser.building import built
from clew.agent.parser.checking import Arrays, pair_of
from clew.agent.parser.focus import Focus
from clew.agent.parser.mentions import Mention
from clew.agent.parser.parser import Parse, Parser
from clew.agent.parser.schema import Sort
from clew.agent.parser.sources import Unspellable
from clew.cypher.catalog import Catalog
from clew.cypher.describe.abbreviations import spelt_out
from clew.cypher.plan import PlanError
from training.cases import Case, Unusable
from training.examples import spelt

Group = list[tuple[Arrays, bool]]
_WRONG = 3
_NAMES = (Sort.NAME, Sort.NAME_PART)
_SILENT = ("show", "group", "from", "here", "all", "optional")


def group_of(catalog: Catalog, case: Case, rng: Random) -> Group:
    catalog = _described(catalog) if rng.random() < 0.08 else catalog
    try:
        return _group(Parser(case.question, Focus(catalog), 5, case.earlier), case, rng)
    except (Unspellable, PlanError, KeyError) as error:
        raise Unusable(str(error)) from error


def _described(catalog: Catalog) -> Catalog:
    def own(part, name: str):
        held = tuple(replace(x, description=spelt_out(x.name)) for x in part.properties)
        return replace(part, description=spelt_out(name), properties=held)

    labels = tuple(own(each, each.name) for each in catalog.labels)
    return replace(catalog, labels=labels, patterns=tuple(own(x, x.type) for x in catalog.patterns))


def _group(parser: Parser, case: Case, rng: Random) -> Group:
    question, schema = parser.setting.question, parser.schema
    gold = spelt(case, question, schema)
    history = tuple(map(parser.setting.actions.number, gold))
    group: Group = []
    if case.plan:
        draft = parser.setting.draft(6, lambda at: _quoted(gold, at))
        for action in history:
            if action not in draft.options:
                raise Unusable("grammar")
            draft.take(action)
        plan = parser.widened(built(draft.plan, schema.catalog))
        group.append((pair_of(parser, Parse(plan, (), 0, tuple(draft.builder.used))), True))
    wrong = []
    for parse in (each for each in parser.search(5, 12.0) if each.plan and each.history != history):
        own = spelt(replace(case, plan=parse.plan), question, schema) if case.plan else []
        if not case.plan or not _says(own, gold, parser):
            wrong.append(parse)
    chosen = wrong[:1] + rng.sample(wrong[1:5], min(len(wrong[1:5]), _WRONG - 1))
    return group + [(pair_of(parser, each), False) for each in chosen[: _WRONG if group else 2]]


def _quoted(tokens: list[Token], start: int) -> Mention:
    return next(
        x for x in tokens if isinstance(x, Mention) and (x.kind, x.start) == ("quoted", start)
    )


def _says(tokens: list[Token], gold: list[Token], parser: Parser) -> bool:
    """Whether it has the same conditions and all of the columns. A node stands for its name."""

    def halves(own: list[Token]) -> tuple[Counter[Token], list[Token]]:
        elements, titled = parser.schema.elements, parser.schema.titled
        at = own.index("where") if "where" in own else 0
        columns: Counter[Token] = Counter()
        for token in (each for each in own[:at] if each not in _SILENT):
            element = elements[titled[token.title]] if isinstance(token, Pointed) else None
            is_name = element and element.sort in _NAMES
            columns[Pointed(elements[element.first].title) if is_name else token] = 1
        return columns, [each for each in own[at:] if each not in _SILENT]

    (columns, body), (wanted, conditions) = halves(tokens), halves(gold)
    return body == conditions and columns >= wanted
