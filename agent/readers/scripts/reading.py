"""The scripts of a space. Those of one folder make one graph, in which each finds what is there."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from clew.agent.readers.building import Builder, blamed
from clew.agent.readers.decoding import malformed
from clew.agent.readers.scripts.statements import Statements
from clew.agent.readers.scripts.things import Thing, Things
from clew.cypher.syntax import CypherError, parse_script
from clew.graph_store.errors import UserError
from clew.graph_store.graph import Export, FileReading, GraphData
from clew.graph_store.loading.triples import label_the_unlabelled
from clew.graph_store.profile import digest
from clew.graph_store.sources import GraphFile

_STEPS, _STEPS_A_CHARACTER = 2_000_000, 5
_MAKES = [re.compile(rf"\b(CREATE|MERGE)\s*\({node}", re.I) for node in (r"\s*\w*\s*:", "")]


def turn_of(file: GraphFile) -> tuple[object, ...]:
    """Those that make nodes go first, then those that join them, and otherwise by name."""
    text, name = file.text, re.sub(r"\d+", lambda number: number[0].zfill(20), file.path)
    return *(not each.search(text) for each in _MAKES), name


class ScriptReader:
    def __init__(self, data: GraphData) -> None:
        self._data = data
        self._folders: dict[Path, Things] = defaultdict(Things)
        self._paths: dict[Path, list[Path]] = defaultdict(list)

    def add(self, path: Path, text: str) -> None:
        things = self._folders[path.parent]
        self._paths[path.parent].append(path)
        budget = _STEPS + _STEPS_A_CHARACTER * len(text)
        statements, before = Statements(things, budget), things.made
        try:
            for query in parse_script(text):
                statements.run(query)
        except ValueError as error:
            line = error.line if isinstance(error, CypherError) else statements.line
            raise malformed(path, line, str(error)) from None
        except RecursionError:
            raise UserError(f"{path} has an expression that is too long.") from None
        self._data.files.append(FileReading(str(path), "Cypher script", things.made - before))
        if idle := statements.idle:
            more = f", nor did {len(idle) - 1:,} later ones" * (len(idle) > 1)
            self._data.warnings.append(
                f"{path}, line {idle[0]}: the statement matched nothing and so made nothing{more}. "
                "A script finds only what the scripts of its folder make."
            )
        if left_out := sorted(statements.values.left_out):
            self._data.warnings.append(
                f"{path}: {', '.join(f'{name}()' for name in left_out)} would give another value "
                "at each load, so the properties set from that are left out."
            )

    def finish(self) -> None:
        for folder, things in self._folders.items():
            first, *others = self._paths[folder]
            self._data.exports.append(self._export(folder if others else first, things))

    def _export(self, path: Path, things: Things) -> Export:
        """A node's id comes from what it holds, so that it is the same when lines are added."""
        builder, ids, seen = Builder(str(path)), dict[Thing, str](), Counter[str]()
        with blamed(path):
            for node in things.nodes:
                content = digest(sorted(node.labels), node.properties)
                ids[node] = content + f"-{seen[content]}" * bool(seen[content])
                seen[content] += 1
                builder.node(ids[node], node.labels, node.properties)
            for link in dict.fromkeys(link for node in things.nodes for link in node.links):
                assert link.ends
                start, end = link.ends
                builder.edge(ids[start], min(link.labels), ids[end], link.properties)
        label_the_unlabelled(builder.export)
        return builder.finish(self._data.warnings)
