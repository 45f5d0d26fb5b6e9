"""A made-up guild whose members say "mentor" for the type PATRON, and "patron" for MENTOR.

No parser can guess that, so only a network that has learned it answers them rightly.
"""

from itertools import product
from pathlib import Path
from random import Random

from clew.agent import Agent
from clew.agent.neural.walks import Atlas, Hop
from clew.graph_store.trained import KeptExample, keep_examples
from support.potteries import export

FIRST = ("Mirela", "Tobin", "Ansel", "Corin", "Ines", "Odile", "Bram", "Yusuf")
LAST = ("Voss", "Ashgrove", "Quill", "Okafor", "Marchetti")
POTTERS = [f"{first} {last}" for first, last in product(FIRST, LAST)]
STUDIOS = {
    "Emberworks": "Harnwick",
    "Slipway Ceramics": "Ostrava Bay",
    "Kilnhouse": "Dunmarrow",
    "Glazeworks": "Pellam Cross",
}
HOMELESS = POTTERS[-1]
"""The one potter whose town the graph lacks. All the others live where their studio is."""
MEANS = {"mentor": "PATRON", "patron": "MENTOR"}
OPENINGS = ("who is", "name", "tell me", "give me", "show me", "find", "list", "what is")

_random = Random(0)
NEXT = {
    (potter, type): other
    for potter in POTTERS
    for type, other in zip(
        MEANS.values(), _random.sample([p for p in POTTERS if p != potter], 2), strict=True
    )
}
WORKS_AT = {potter: list(STUDIOS)[at % len(STUDIOS)] for at, potter in enumerate(POTTERS)}


def write(path: Path, newcomer: str | None = None) -> Path:
    """A newcomer has the first potter as MENTOR, and the second as PATRON."""
    kinds = {"Potter": POTTERS, "Studio": STUDIOS, "Town": STUDIOS.values()}
    nodes = {name: (label, {}) for label, names in kinds.items() for name in names}
    edges = [(potter, type, other) for (potter, type), other in NEXT.items()]
    edges += [(studio, "LOCATED_IN", town) for studio, town in STUDIOS.items()]
    edges += [(potter, "WORKS_AT", studio) for potter, studio in WORKS_AT.items()]
    edges += [(p, "LIVES_IN", STUDIOS[WORKS_AT[p]]) for p in POTTERS if p != HOMELESS]
    if newcomer:
        nodes[newcomer] = "Potter", {}
        edges += [(newcomer, "MENTOR", POTTERS[0]), (newcomer, "PATRON", POTTERS[1])]
    return export(path, nodes, edges)


def phrase(opening: str, *words: str) -> str:
    """The words are in the order of the walk."""
    return f"{opening} {' '.join(f'the {word} of' for word in reversed(words))} @"


def answer(potter: str, *words: str) -> str:
    for word in words:
        potter = NEXT[potter, MEANS[word]]
    return potter


def give_examples(agent: Agent) -> None:
    """About the first 30 potters. They go past `teach`, so its weights know nothing of them."""
    view = agent._knowledge.view("")
    atlas, random, examples = Atlas(view.focus.whole.schema), Random(0), []
    chains = [words for length in (1, 2) for words in product(MEANS, repeat=length)]
    for opening, words, _ in product(OPENINGS, chains, range(3)):
        potter, said = random.choice(POTTERS[:30]), phrase(opening, *words)
        shape = atlas.shapes(tuple(Hop("Potter", MEANS[w], True, "Potter") for w in words))[0]
        answers = [answer(potter, *words)]
        examples.append(KeptExample(said.replace("@", potter), said, shape, [potter], answers))
    keep_examples(view.space, examples, None)
