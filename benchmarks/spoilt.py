"""Five graphs' questions, on the clean graph, on a spoilt one, and with a drafted dictionary."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.bench import Bench, answerable, new_user
from benchmarks.report import at_most, percent, table, targets
from benchmarks.spoiling import spoil
from clew.agent import Agent
from clew.agent.evaluating import Mark, evaluate, score

DRAFTS = Path(__file__).parent / "graphs" / "drafts"
"""What `clew schema --draft` made of a large model's recorded replies, for the graphs as they are
spoilt with seed 0."""
WAYS = "clean", "spoilt", "spoilt, with a drafted dictionary"


def run(bench: Bench) -> None:
    graphs = {path.stem: _marks(bench, path) for path in sorted(DRAFTS.glob("*.yaml"))}
    graphs["all"] = [[x for own in graphs.values() for x in own[at]] for at in range(len(WAYS))]
    right = {name: [score(answerable(x)).exact or 0 for x in own] for name, own in graphs.items()}
    table(("graph", *WAYS), ((name, *map(percent, own)) for name, own in right.items()))
    clean, *others = right["all"]
    targets(
        at_most(f"{way}: loss", 100 * (clean - share), 5, "points", 1)
        for way, share in zip(WAYS[1:], others, strict=True)
    )


def _marks(bench: Bench, draft: Path) -> list[list[Mark]]:
    graph, space = draft.stem, f"spoilt by {new_user()}"
    questions = bench.questions(graph)
    with TemporaryDirectory() as folder, Agent(home=bench.home, space=space) as agent:
        agent.load(spoil(bench.data.graph(graph), Path(folder) / "graph.jsonl", 0))
        spoilt = evaluate(agent, questions)
        agent.apply_schema(draft)
        drafted = evaluate(agent, questions)
        agent.drop_space(space)
    return [bench.untaught(graph, questions), spoilt, drafted]
