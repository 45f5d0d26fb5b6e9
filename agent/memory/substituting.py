"""The phrases of a question for the domain graph that stand for told names."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from clew.agent.english.analysis import Analysis
from clew.agent.memory import meanings
from clew.agent.memory.clauses import phrases_in
from clew.agent.memory.frames import Phrase
from clew.agent.memory.notebook import Notebook, cues_for
from clew.agent.memory.results import Substitution
from clew.agent.memory.solving import Solver

_FIRST_PERSON = ("my", "our", "i", "we")
_SURE = 0.7


def substitutions(notebook: Notebook, analysis: Analysis, now: datetime) -> list[Substitution]:
    if not any(token.text.lower() in _FIRST_PERSON for token in analysis.tokens):
        return []
    phrases = [each for each in phrases_in(analysis, now) if _is_personal(each)]
    notebook.read(cues_for(inner for each in phrases for inner in each.walk()))
    solver = Solver(notebook, now)
    return [found for each in phrases if notebook for found in _outermost(solver, each)]


def _is_personal(phrase: Phrase) -> bool:
    return not phrase.pronoun and any(each.pronoun == "i" for each in phrase.walk())


def _outermost(solver: Solver, phrase: Phrase) -> Iterator[Substitution]:
    """In "the director of my favourite film", only the film may be known."""
    found = [each for each in solver.things(phrase) if each.path and each.score > _SURE]
    named = {(solver.notebook.names(each.thing) or [each.thing.name])[0]: each for each in found}
    said = meanings.stems([*phrase.text.split(), "your"])
    named = {
        n: each for n, each in named.items() if not meanings.stems(n.split()) <= said or phrase.name
    }
    if named:
        facts = {fact.id: fact for each in named.values() for fact in each.path}
        yield Substitution(phrase.start, phrase.end, tuple(named), tuple(facts.values()))
    elif phrase.owner and _is_personal(phrase.owner):
        yield from _outermost(solver, replace(phrase.owner))
