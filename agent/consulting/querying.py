"""Cypher written by a model, for what plans cannot express."""

import re
from dataclasses import dataclass
from typing import Any

from clew.agent.consulting.advice import STAGE, Advice, a_few, advice, no_reply, remark
from clew.agent.consulting.grounding import stems
from clew.agent.knowledge import View
from clew.agent.models.chat import Session
from clew.agent.models.chat.prompts import CYPHER
from clew.agent.results import Step
from clew.cypher.catalog import Catalog, PropertyInfo
from clew.cypher.describe import words
from clew.cypher.labels import OWN
from clew.cypher.statements import statement
from clew.cypher.text import identifier
from clew.graph_store.errors import ClewError
from clew.graph_store.profile import as_text

MAX_ROWS = 1_000
_THOUGHT = "Can a query answer what no plan can?"
_INERT = re.compile(
    r"""(`[^`]*`)|//[^\n\r]*|/\*.*?\*/|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""", re.DOTALL
)
_BEYOND_THE_GRAPH = re.compile(
    r"\bcall\b\s*(?:`|\w+\s*\.)|\bshow\s+(?:transaction|setting)"
    r"|(?:^|\{|\bunion|\ball|\bnext)\s*(?:use|show)\b\s*[\w`]",
    re.IGNORECASE,
)
"""The guard lets an operator call a few procedures and list what the server holds; not a model."""
_NAMED = re.compile(r"[(\[]\s*\w*\s*:\s*(?:`([^`]*)`|(\w+))")
_FENCE = re.compile(r"\A```(?:cypher)?|```\Z")


@dataclass(frozen=True)
class Queried:
    cypher: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Any, ...], ...]
    """JSON-safe, and never empty."""

    @property
    def names(self) -> tuple[str, ...]:
        """The answers: the first column's values."""
        cells = (row[0] if isinstance(row[0], list) else [row[0]] for row in self.rows)
        values = (value for cell in cells for value in cell if value is not None)
        said = (("yes" if v else "no") if isinstance(v, bool) else as_text(v) for v in values)
        return tuple(dict.fromkeys(said))


def cypher_is_allowed(view: View) -> str | None:
    """None where a model may write Cypher; else why not. A query sees the whole database."""
    space, options = view.space, view.space.profile.options
    if space.source != "attached" or space.domain is space.records:
        return "it needs an attached graph with CLEW_RECORDS=local, or it could read users' records"
    if options.exclude_labels or options.exclude_properties:
        return "it could read the labels and properties that were excluded"
    if view.refuted:
        return "it would use the facts that you marked as wrong"
    counts = "\nUNION ALL\n".join(statement("attach.discount_own", label=label) for label in OWN)
    if any(row["nodes"] for row in space.domain.read(counts)):
        return "the database also holds other spaces or their records"
    return None


def write_cypher(session: Session, view: View, question: str) -> Advice[Queried]:
    """A query that fails is repaired once. Where it is not allowed, the trace says why."""
    if reason := cypher_is_allowed(view):
        return advice(None, _THOUGHT, f"Cypher from the model is off: {reason}")
    schema, failed = _schema(view.space.catalog, question), ""
    steps: list[Step] = []
    for _ in range(2):
        reply = session.ask(CYPHER, schema=schema, question=question, failed=failed)
        if reply is None:
            return Advice(None, (*steps, *no_reply(_THOUGHT).steps))
        query = _FENCE.sub("", reply.cypher.strip()).strip().removesuffix(";")
        found = _run(query, view) if query else Queried("", (), ())
        seen = f"failed: {found}" if isinstance(found, str) else a_few(found.names)
        steps.append(Step(stage=STAGE, thought=_THOUGHT, action=query, observation=seen))
        if isinstance(found, Queried):
            return Advice(found if found.names else None, tuple(steps))
        failed = f"{query}\nError: {found}"
    session.warn(f"The model's Cypher was not used: {found}")
    return Advice(None, tuple(steps))


def _run(query: str, view: View) -> Queried | str:
    """The rows, or what is wrong with the query."""
    catalog, settings = view.space.catalog, view.settings
    code = _INERT.sub(lambda match: match[1] or " ", query)
    if "\\u" in query or _BEYOND_THE_GRAPH.search(code):
        return "Procedures, SHOW, USE and \\u escapes are not allowed."
    if not re.search(r"\bmatch\b", code, re.IGNORECASE):
        return "It must MATCH something in the graph."
    known = {label.name for label in catalog.labels} | {each.type for each in catalog.patterns}
    if unknown := {quoted or plain for quoted, plain in _NAMED.findall(code)} - known:
        return f"The graph has no label or type {remark(min(unknown))}."
    try:
        rows = view.space.domain.read_guarded(
            query, timeout=settings.query_seconds, max_rows=min(MAX_ROWS, settings.max_answers)
        )
    except ClewError as error:
        return remark(str(error), 300)
    if any(isinstance(next(iter(row.values())), dict) for row in rows):
        return "The first column must hold a name or a value, not a node or a map."
    return Queried(query, tuple(rows[0]) if rows else (), tuple(tuple(r.values()) for r in rows))


def _schema(catalog: Catalog, question: str) -> list[str]:
    """A line for each label and pattern; those that share a word with the question come first."""

    def node(label: str) -> str:
        return f":{identifier(label)}" if label else ""

    def fields(properties: tuple[PropertyInfo, ...]) -> str:
        said = (f"{identifier(p.name)}: {p.kind}{' list' * p.is_list}" for p in properties)
        return f" {{{', '.join(said)}}}" if properties else ""

    lines = [f"({node(label.name)}{fields(label.properties)})" for label in catalog.labels]
    lines += [
        f"({node(each.start)})-[{node(each.type)}{fields(each.properties)}]->({node(each.end)})"
        for each in catalog.patterns
    ]
    asked = stems(question)
    return sorted(lines, key=lambda line: not stems(words(line)) & asked)
