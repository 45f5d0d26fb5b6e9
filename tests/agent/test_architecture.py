import ast
import re
from pathlib import Path

from clew.agent.workflow.graph import workflow

ROOT = Path(__file__).parents[2]


def imports(package):
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module or ""


def test_the_drawing_is_that_of_the_compiled_workflow():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    [drawn] = re.findall(r"```mermaid\n(.*?)```", page, re.DOTALL)
    assert drawn.split() == workflow().get_graph().draw_mermaid(with_styles=False).split()


def test_imports_run_one_way():
    barred = {
        "cypher": ("clew.agent", "clew.graph_store", "neo4j"),
        "graph_store": ("clew.agent",),
        "agent": ("neo4j",),
    }
    for package, prefixes in barred.items():
        assert [name for name in imports(package) if name.startswith(prefixes)] == []
