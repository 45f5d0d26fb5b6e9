"""One query of a model's, run as a plan or, where no plan can say it, confined to the space."""

import re
from dataclasses import dataclass, field
from typing import Any

from clew.agent.knowledge import View
from clew.agent.llm.advice import remark
from clew.agent.llm.confining import confined
from clew.agent.parser.anchors import anchored
from clew.agent.parser.mentions import Question
from clew.agent.parser.shapes import titles_of
from clew.cypher.plan import Match, Measure, Plan
from clew.cypher.reader import MAX_CHARACTERS, CypherError, read_cypher
from clew.cypher.traversal import find
from clew.graph_store.errors import ClewError
from clew.graph_store.excluded import excluded_properties
from clew.graph_store.failures import Interrupted, StatementError
from clew.graph_store.profile import as_text, joined
from clew.graph_store.running import Outcome

_FENCED = re.compile(r"```(?:\w*[ \t]*\n|cypher\b)?(.*?)```", re.DOTALL)
_BARE = re.compile(r"^\s*(?:MATCH|OPTIONAL|WITH|UNWIND|CALL|RETURN)\b.*", re.DOTALL | re.MULTILINE)
_LONGEST_PROBLEM = 300


@dataclass(frozen=True)
class Query:
    cypher: str
    """For one that ran with no plan, as it was confined."""
    plan: Plan | None = None
    outcome: Outcome = field(default_factory=Outcome)
    problem: str = ""
    """Why it did not run."""


def queries_in(reply: str) -> list[str]:
    fenced = [each.strip() for each in _FENCED.findall(reply) if each.strip()]
    return [*dict.fromkeys(fenced or (each.strip() for each in _BARE.findall(reply)))]


def run_query(cypher: str, question: Question, view: View) -> Query:
    catalog, excluded = view.space.catalog, excluded_properties(view.space)
    try:
        try:
            plan = anchored(read_cypher(cypher, catalog), question, catalog)
        except CypherError as error:
            # A name that the graph lacks is the model's to mend: Neo4j would give null for it.
            if re.search("has no (label|property|relationship)", str(error)):
                raise
            return _unplanned(cypher[: MAX_CHARACTERS + 1], view, excluded)
        if (
            not any(find(plan, Measure))
            and set(find(plan, Match)) <= {Match(None)}
            and plan.columns
        ):
            raise CypherError("it does not read the graph")
        if unowned := [x for x in excluded if f"None.{x}" in titles_of(plan)]:
            raise CypherError(f"it reads {unowned[0]!r} of something that has no label")
        return Query(cypher, plan, view.run(plan))
    except CypherError as error:
        return Query(cypher, problem=remark(str(error), _LONGEST_PROBLEM))
    except Interrupted:
        raise
    except ClewError:  # The server's words could quote a value from outside the space.
        return Query(cypher, problem="it failed on a value, took too long or gave too many rows")


def _unplanned(cypher: str, view: View, excluded: set[str]) -> Query:
    if len(cypher) > MAX_CHARACTERS:
        raise CypherError(f"it has more than {MAX_CHARACTERS:,} characters")
    space, settings = view.space, view.settings
    cypher = confined(cypher, space.catalog, excluded, {type for _, type, _ in view.refuted})
    try:
        space.domain.read(f"EXPLAIN {cypher}", timeout=settings.query_seconds)
    except StatementError as error:
        raise CypherError(error.detail.partition("\n")[0]) from None
    found = space.domain.read_guarded(
        cypher, timeout=settings.query_seconds, max_rows=settings.max_answers
    )
    rows = [tuple(_cell(each, view) for each in row.values()) for row in found]
    rows = [row for row in rows if any(each is not None for each in row)]
    columns = tuple(found[0]) if rows and len(rows[0]) > 1 else ()
    values = tuple(dict.fromkeys(row[0] for row in rows if row[0] is not None))
    outcome = Outcome((), values, columns, tuple(rows) if columns else (), matched=len(rows))
    return Query(cypher, None, outcome)


def _cell(value: Any, view: View) -> Any:
    """A node is its name and a relationship its type, so neither brings its properties along."""
    match value:
        case {"labels": [*labels], "properties": dict(held)}:
            held = view.space.profile.options.visible([*map(str, labels)], held)
            own = [each for each in view.space.catalog.labels if each.name in labels]
            names = (joined(held, each.name_properties or each.caption) for each in own)
            return next(filter(None, names), own[0].name if own else "a node")
        case {"type": str(type), "properties": dict()}:
            return type
        case dict():
            return ", ".join(f"{key}: {as_text(_cell(each, view))}" for key, each in value.items())
        case list():
            return ", ".join(as_text(_cell(x, view)) for x in value if x is not None) or None
    return ("yes" if value else "no") if isinstance(value, bool) else value
