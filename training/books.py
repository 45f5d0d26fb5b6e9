"""Questions with their plans, linked to their graphs as Clew would link them."""

import json
import pickle
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from clew.agent.parser.anchors import anchored
from clew.agent.parser.focus import Focus
from clew.agent.parser.linking import link
from clew.agent.parser.mentions import Mention
from clew.cypher.catalog import Catalog
from clew.cypher.plan import Plan
from clew.cypher.reader import CypherError, read_cypher
from clew.graph_store.graph import Edge, Graph, Vertex
from training import noise, sketches
from training.cases import Case
from training.offline import Offline
from training.sketches import TODAY, Asked
from training.spider import lines

_QUOTES = re.compile(r"""(?<!\w)['"]|['"](?!\w)""")
_NO_QUESTIONS = ("I AM GPT", "* I have left the chat *")
"""What CoSQL has in place of some turns' words."""


@dataclass
class Book:
    """One graph's cases."""

    source: str
    name: str
    catalog: Catalog
    cases: list[Case] = field(default_factory=list)


def books(data: Path, work: Path) -> list[Book]:
    """Kept in the work folder once they are made."""
    path = work / "books.pickle"
    if not path.exists():
        found = [*_spider(data, work)]
        found += [book_of("written", x.name, x.surveyed(), x.questions) for x in sketches.written()]
        found += [
            book_of("text2cypher", x.name, x.surveyed(), x.questions)
            for x in sketches.text2cypher(data)
        ]
        path.write_bytes(pickle.dumps(found))
    return pickle.loads(path.read_bytes())


def graph_of(path: Path) -> Graph:
    graph = Graph()
    for line in lines(path):
        properties = line.get("properties", {})
        if line["type"] == "node":
            graph.nodes[line["id"]] = Vertex(tuple(sorted(line["labels"])), properties)
        else:
            graph.edges[line["id"]] = Edge(
                line["start"]["id"], line["label"], line["end"]["id"], properties
            )
    return graph


def _spider(data: Path, work: Path) -> Iterator[Book]:
    for folder in sorted((data / "spider" / "train").iterdir()):
        done = json.loads((work / "spider" / f"{folder.name}.json").read_text(encoding="utf-8"))
        asked, turns = [], []
        for each in lines(folder / "questions.jsonl.gz"):
            if cypher := done.get(each["sql"], {}).get("cypher"):
                asked += [
                    Asked(x, cypher)
                    for x in dict.fromkeys((each["question"], each.get("reworded")))
                    if x
                ]
        for conversation in lines(folder / "conversations.jsonl.gz"):
            for at, each in enumerate(conversation["turns"]):
                turns.append(
                    Asked(each["question"], done.get(each["sql"], {}).get("cypher", ""), at > 0)
                )
        space = Offline(graph_of(folder / "graph.jsonl.gz"))
        yield book_of("spider", folder.name, space, asked)
        yield book_of("conversations", folder.name, space, turns)


def book_of(source: str, name: str, space: Offline, questions: list[Asked]) -> Book:
    book, stems = Book(source, name, space.catalog), Focus(space.catalog).stems
    earlier: Plan | None = None
    rng, before = Random(name), list[Mention]()
    for asked in questions:
        try:
            plan = None if asked.cypher is None else read_cypher(asked.cypher, space.catalog)
        except CypherError:
            earlier = None
            continue
        text, before = " ".join(asked.text.split()), before * asked.follows
        rough = noise.roughen(_QUOTES.sub("", text) if rng.random() < 0.7 else text, rng)
        texts = [rough] if source == "text2cypher" else dict.fromkeys((rough, text))
        for question in (link(each, space, stems, TODAY) for each in texts):
            known = replace(question, mentions=(*question.mentions, *before))
            own = plan and anchored(plan, known, space.catalog)
            if (earlier or not asked.follows) and text not in _NO_QUESTIONS:
                book.cases.append(Case(question, own, earlier if asked.follows else None))
        earlier, before = own, [*known.mentions]
    return book
