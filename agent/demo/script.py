"""What the demo asks. Every answer is Clew's own, and the remarks follow from the answers."""

from collections.abc import Iterator
from dataclasses import dataclass

from clew.agent.agent import Agent
from clew.agent.demo.bundled import GRAPH, bundled
from clew.agent.results import Result

THREE_HOPS = "In which countries were the discoverers of nuclear fission born?"
AMBIGUOUS = "Which institution is {} from?"
MEANINGS = {"WORKED_AT": "worked", "STUDIED_AT": "studied"}
CORRECTED, OTHER = "Rosalind Franklin", "Richard Feynman"
"""Neither worked where they studied, so an answer shows which meaning was taken."""


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Remark:
    text: str


@dataclass(frozen=True)
class Correction:
    turn: str
    answers: tuple[str, ...]
    text: str


Scene = Heading | Remark | Correction | Result


def play(agent: Agent, *, allow_shared: bool = False) -> Iterator[Scene]:
    """Empties the agent's space first, so it must be one that `choose_space` gave."""
    space = agent.settings.space
    if any(each.name == space and each.source == "loaded" for each in agent.spaces()):
        agent.drop_space(space)
    catalog = agent.load(GRAPH, allow_shared=allow_shared).catalog
    yield Remark(
        f"The space {space!r} now holds a graph of scientists: {catalog.nodes:,} nodes and "
        f"{catalog.relationships:,} relationships. Clew has been taught nothing about it."
    )

    yield Heading("1. A question that takes three hops")
    yield agent.ask(THREE_HOPS)

    yield Heading("2. A question with two meanings")
    yield Remark("One can be from the place where one studied, or from where one worked.")
    first = agent.ask(AMBIGUOUS.format(CORRECTED))
    yield first

    meant = next(type for type in MEANINGS if not _follows(first, CORRECTED, type))
    answers = bundled().neighbours(CORRECTED, meant)
    yield Heading("3. Teaching it")
    yield Remark(
        f"Say that you meant where {CORRECTED} {MEANINGS[meant]}. Give only the answer: "
        "Clew works out which reading leads to it."
    )
    yield Correction(first.turn, answers, agent.feedback(first.turn, answers=answers).text)

    yield Heading("4. The same words, about someone else")
    second = agent.ask(AMBIGUOUS.format(OTHER))
    yield second
    if _follows(second, OTHER, meant):
        yield Remark(f"Once was enough: that is where {OTHER} {MEANINGS[meant]}.")
    else:
        yield Remark(f"The lesson did not carry over: that is not where {OTHER} {MEANINGS[meant]}.")


def _follows(result: Result, name: str, type: str) -> bool:
    return {answer.name for answer in result.answers} == set(bundled().neighbours(name, type))
