"""Spider's SQL as Cypher that reads into plans, kept where the plan gives the gold rows.

`python -m training.spider DATA WORK` loads each training database into a space of the usual
server, and writes `WORK/spider/NAME.json`: for each query that was converted, its Cypher.
"""

import gzip
import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clew.agent import Agent
from clew.agent.comparing import same_rows
from clew.cypher.reader import CypherError, read_cypher
from clew.graph_store.errors import ClewError
from clew.graph_store.evidence import properties_of
from clew.graph_store.running import run
from clew.graph_store.space import Space
from training.options import options_of
from training.sql.tables import Table, Untranslatable, read_tables
from training.sql.translation import translations

OTHER_ROWS = "other rows"


def lines(path: Path) -> list[dict[str, Any]]:
    if not path.exists():
        return []
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def asked_of(folder: Path) -> Iterator[dict[str, Any]]:
    yield from lines(folder / "questions.jsonl.gz")
    for conversation in lines(folder / "conversations.jsonl.gz"):
        yield from conversation["turns"]


def converted(
    sql: str, rows: list[list[Any]], tables: dict[str, Table], space: Space
) -> dict[str, str]:
    """Its `cypher`, or the `problem` with its last translation."""
    problem, tried = "", set()
    try:
        for cypher in translations(sql, tables):
            try:
                plan = read_cypher(cypher, space.catalog)
                if plan not in tried:
                    tried.add(plan)
                    outcome = run(space, plan, limit=100_000)
                    found = outcome.rows or [(name,) for name in outcome.names]
                    if same_rows(found, rows, lambda: properties_of(space, outcome.nodes)):  # noqa: B023
                        return {"cypher": cypher}
                problem = OTHER_ROWS
            except (CypherError, ClewError) as error:
                problem = str(error)
    except Untranslatable as error:
        problem = str(error)
    return {"problem": problem}


def convert(folder: Path, work: Path) -> dict[str, dict[str, str]]:
    """What is in the work folder already is not converted again."""
    path = work / "spider" / f"{folder.name}.json"
    done = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    wanted = {
        x["sql"]: x["rows"] for x in asked_of(folder) if x.get("rows") and x["sql"] not in done
    }
    if wanted:
        with Agent(space=f"spider {folder.name}") as agent:
            if not agent.stats().nodes:
                agent.load(folder / "graph.jsonl.gz")
            space = agent._knowledge.space
            tables = read_tables(folder / "tables.json", space.catalog)
            done |= {sql: converted(sql, rows, tables, space) for sql, rows in wanted.items()}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(done, indent=0), encoding="utf-8")
    return done


def main(data: Path, work: Path) -> None:
    problems: Counter[str] = Counter()
    for folder in sorted((data / "spider" / "train").iterdir()):
        done = convert(folder, work)
        questions = (x for x in lines(folder / "questions.jsonl.gz") if x.get("rows"))
        problems.update(done[x["sql"]].get("problem", "") for x in questions)
        print(folder.name, f"{problems[''] / problems.total():.1%}", file=sys.stderr)
    print(f"{problems.pop(''):,} questions give their rows. The other {problems.total():,} have:")
    for problem, number in problems.most_common():
        print(f"{number:6,} {problem}")


if __name__ == "__main__":
    given = options_of()
    main(given.data, given.work)
