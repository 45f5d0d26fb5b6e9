"""What training learns from: taught examples, feedback, and questions made from the graph."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from clew.agent.comparing import normal
from clew.agent.dialogue.gist import read_gist
from clew.agent.english.words import split
from clew.agent.knowledge import View
from clew.agent.neural.retrieval import Subgraph, retrieve
from clew.agent.neural.sampling import WIDTH
from clew.agent.neural.walks import Atlas, Hop, Walk, plan_of
from clew.agent.parser.shapes import Shape
from clew.cypher.describe import describe
from clew.cypher.plan import Node
from clew.graph_store.beliefs import Belief
from clew.graph_store.progress import Progress
from clew.graph_store.surroundings import Surroundings, sample_facts
from clew.graph_store.trained import KeptExample, kept_examples, verdicts

MOST_EXAMPLES = 5_000
_PATTERNS = 30
FACTS, _FACTS_EACH = 2_700, 300
GENERATED, _GENERATED_EACH = 240, 3
_OPENINGS = ("list {}.", "what are {}?", "name {}.", "{}?")

Fact = tuple[Node, Hop, Node]


@dataclass(frozen=True)
class Case:
    question: str
    phrase: str
    shape: Shape
    graph: Subgraph | None
    """None, like the next, where the reading is no walk. Such a case only serves to validate."""
    right: tuple[Walk, ...] = ()
    """The reading's walk, and any other that gives the same answers."""


def facts_of(view: View, atlas: Atlas, random: Random) -> list[Fact]:
    """A sample of the commonest patterns' relationships, each in both directions."""
    patterns = sorted(view.space.catalog.patterns, key=lambda pattern: -pattern.count)
    hops = {Hop(p.start, p.type, True, p.end): p for p in patterns}
    chosen = [hop for hop in hops if hop in atlas.index][:_PATTERNS]
    facts: list[Fact] = []
    for hop in chosen:
        count = min(FACTS // len(chosen), _FACTS_EACH)
        back = Hop(hop.end, hop.type, False, hop.start)
        for start, end in sample_facts(view.space, hops[hop], count, random):
            facts += [(start, hop, end), (end, back, start)]
    return facts


def given_cases(
    view: View, around: Surroundings, atlas: Atlas, random: Random, progress: Progress
) -> list[Case]:
    """From `teach`, and from the verdicts of this user, which come later and so outrank it."""
    latest = {each.question: each for each in (*kept_examples(view.space), *confirmed(view))}
    examples = random.sample([*latest.values()], min(len(latest), MOST_EXAMPLES))
    nodes = view.space.nodes.resolve({key for each in examples for key in each.keys})
    anchors, depth, cases = {node.key: node for node in nodes}, view.settings.max_hops, []
    for done, each in enumerate(examples):
        progress("Reading the examples' subgraphs", done, len(examples))
        shape = tuple(each.shape)
        route = atlas.route(shape)
        if not route or len(route.walks[0]) > depth:
            cases.append(Case(each.question, each.phrase, shape, None))
        elif each.keys and each.keys[0] in anchors:
            graph = retrieve(around, atlas, anchors[each.keys[0]], depth=depth, width=WIDTH)
            right = dict.fromkeys((*route.walks, *walks_giving(graph, each.answers)))
            cases.append(Case(each.question, each.phrase, shape, graph, tuple(right)))
    progress("Reading the examples' subgraphs", len(examples), len(examples))
    return cases


def generated_cases(
    view: View, facts: Sequence[Fact], around: Surroundings, atlas: Atlas, random: Random
) -> list[Case]:
    """Clew's own English for walks that the graph holds, one of each length in turn."""
    depth, cases = view.settings.max_hops, list[Case]()
    for start, _, _ in random.sample(facts, min(len(facts), GENERATED // _GENERATED_EACH)):
        graph = retrieve(around, atlas, start, depth=depth, width=WIDTH)
        for number in range(len(cases), len(cases) + _GENERATED_EACH):
            if walks := [walk for walk in graph.walks if len(walk) == 1 + number % depth]:
                walk = random.choice(walks)
                said = describe(plan_of(walk, Node(start.key, "\0")), view.space.catalog)
                before, _, after = random.choice(_OPENINGS).format(said).partition("“\0”")
                words = [*(w.folded for w in split(before)), "@", *(w.folded for w in split(after))]
                question, phrase = before + start.name + after, " ".join(filter(None, words))
                cases.append(Case(question, phrase, atlas.shapes(walk)[0], graph, (walk,)))
    return cases


def walks_giving(graph: Subgraph, answers: Sequence[str]) -> Iterator[Walk]:
    wanted = set(map(normal, answers))
    for walk, reach in graph.walks.items() if wanted else ():
        if reach.whole and len(reach.ends) - len(answers) in (0, 1):
            names = {normal(graph.nodes[key].name) for key in reach.ends}
            if wanted in (names, names - {normal(graph.anchor.name)}):
                yield walk


def confirmed(view: View) -> Iterator[KeptExample]:
    for row in verdicts(view.space, view.user):
        changes = [Belief(*fields) for fields in json.loads(row["changes"])]
        raised = [change for change in changes if change.weight > 0]
        named = [change.object for change in raised if change.kind == "name"]
        question = read_gist(row["gist"], row["question"]).text
        meanings = json.loads(row["readings"])["meanings"].values()
        for change in [each for each in raised if each.kind == "wording"][:1]:
            if view.snapshot.beliefs.get(change.key, change).weight > 0:
                alike = (each["names"] for each in meanings if each["phrase"] == change.subject)
                keys = named or [key for _, key, _ in next(filter(None, alike), ())]
                yield KeptExample(question, change.subject, json.loads(change.object), keys)
