"""Clew beside two text-to-Cypher libraries, on one database with one model.

The peers get their stock prompts and the schema in their own format. They are right if any one
column of their rows is the answer set, and are spared the second call that words a reply.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from importlib.metadata import version
from importlib.util import find_spec
from statistics import fmean
from typing import Any

import neo4j

from benchmarks.attaching import attached, own_database
from benchmarks.bench import Bench, view_of
from benchmarks.models import Turn, timed_turn
from benchmarks.report import amount, log, paragraph, table
from clew.agent import Agent
from clew.agent.evaluating import compare
from clew.agent.llm.client import endpoint
from clew.agent.readers.questions import Question
from clew.agent.settings import Settings
from clew.cypher.catalog import Catalog, PropertyInfo
from clew.cypher.guard import objection
from clew.graph_store.connection import Connection
from clew.graph_store.credentials import Credentials
from clew.graph_store.profile import as_text

GRAPH = "movies"
_TOKENS = 300
_TYPES = {"text": "STRING", "number": "INTEGER", "date": "DATE", "boolean": "BOOLEAN"}

Rows = Sequence[Mapping[str, Any]]
Peer = Callable[[str], Rows]


def run(bench: Bench) -> None:
    if not (bench.model and find_spec("neo4j_graphrag") and find_spec("langchain_neo4j")):
        paragraph("Not run: it needs CLEW_MODEL, neo4j-graphrag and langchain-neo4j.")
        return
    questions = bench.data.questions(GRAPH, bench.options.compared)
    with own_database() as database:
        database.fill(bench.data.graph(GRAPH))
        credentials = Credentials(*database.settings.values())
        with attached(bench, database, "local") as alone:
            own = alone.settings.model_dump(exclude_defaults=True)
            with Agent(**own | bench.model) as helped:
                runs = {
                    name: [timed_turn(agent, question) for question in questions]
                    for name, agent in (("Clew, no model", alone), ("Clew, `auto`", helped))
                }
                schema = _schema(view_of(alone).space.catalog)
                runs |= _peers(credentials, helped.settings, schema, questions)
    paragraph(f"Model {bench.model['model']}; {len(questions)} questions of `{GRAPH}`.")
    table(
        ("system", "right", "calls a question", "seconds a question"),
        (
            (
                name,
                f"{sum(turn.right for turn in turns)} of {len(turns)}",
                amount(fmean(turn.calls for turn in turns), digits=2),
                amount(fmean(turn.seconds for turn in turns), digits=1),
            )
            for name, turns in runs.items()
        ),
    )


def _peers(
    credentials: Credentials, settings: Settings, schema: dict[str, Any], asked: list[Question]
) -> dict[str, list[Turn]]:
    login = credentials.username, credentials.password
    with (
        neo4j.GraphDatabase.driver(
            credentials.uri, auth=login, notifications_min_severity="OFF"
        ) as driver,
        closing(Connection(credentials)) as connection,
    ):
        peers = {
            ("neo4j-graphrag", "Text2CypherRetriever"): _graphrag(driver, settings, schema),
            ("langchain-neo4j", "GraphCypherQAChain"): _langchain(connection, settings, schema),
        }
        return {
            f"{package} {version(package)}, `{name}`": [_attempt(peer, each) for each in asked]
            for (package, name), peer in peers.items()
        }


def _graphrag(driver: neo4j.Driver, settings: Settings, schema: dict[str, Any]) -> Peer:
    from neo4j_graphrag.llm import OpenAILLM
    from neo4j_graphrag.retrievers import Text2CypherRetriever
    from neo4j_graphrag.retrievers.text2cypher import extract_cypher
    from neo4j_graphrag.schema import format_schema

    class Guarded(OpenAILLM):
        """The retriever refuses writes, but would run LOAD CSV."""

        def invoke(self, *arguments: Any, **options: Any) -> Any:
            reply = super().invoke(*arguments, **options)
            if reason := objection(extract_cypher(reply.content)):
                raise ValueError(reason)
            return reply

    params = {"temperature": settings.temperature, "max_tokens": _TOKENS}
    model = Guarded(settings.model, params, **_connection(settings))
    retriever = Text2CypherRetriever(driver, model, format_schema(schema, is_enhanced=False))
    return lambda text: [record.data() for record in retriever.get_search_results(text).records]


def _langchain(connection: Connection, settings: Settings, schema: dict[str, Any]) -> Peer:
    from langchain_neo4j import GraphCypherQAChain, Neo4jGraph
    from langchain_openai import ChatOpenAI

    class Guarded(Neo4jGraph):
        """The chain would run whatever the model writes."""

        def __init__(self) -> None:
            self.structured_schema = schema

        def query(self, query: str, *_: Any) -> Rows:
            return connection.read_guarded(query)

    model = ChatOpenAI(
        model=settings.model,
        temperature=settings.temperature,
        max_tokens=_TOKENS,
        **_connection(settings),
    )
    chain = GraphCypherQAChain.from_llm(
        model,
        graph=Guarded(),
        validate_cypher=True,
        return_direct=True,
        top_k=settings.max_answers,
        allow_dangerous_requests=True,
    )
    return lambda text: chain.invoke({"query": text})["result"]


def _connection(settings: Settings) -> dict[str, Any]:
    return endpoint.connection(settings) | {"timeout": settings.request_seconds}


def _attempt(peer: Peer, question: Question) -> Turn:
    """Each makes one call. Where there is no answer, an error counts as finding none."""
    began = time.perf_counter()
    try:
        rows = peer(question.text)
    except Exception as error:  # either library's, on whatever the model wrote
        log(f"{type(error).__name__}: {' '.join(str(error).split())[:200]}")
        rows = []
    seconds = time.perf_counter() - began
    columns = [_names([row[key] for row in rows]) for key in (rows[0] if rows else ())]
    right = any(compare(names, question)[1] for names in columns)
    return Turn(right if question.answers else not any(columns), 1, 0, seconds)


def _names(value: Any) -> list[str]:
    if isinstance(value, list):
        return [name for item in value for name in _names(item)]
    if isinstance(value, dict):
        node = value.get("properties", value)
        return _names(node.get("name", node.get("title")))
    if isinstance(value, bool):
        return ["yes" if value else "no"]
    return [] if value is None else [as_text(value)]


def _schema(catalog: Catalog) -> dict[str, Any]:
    """As both would read it through APOC, which the managed server lacks."""

    def typed(properties: Sequence[PropertyInfo]) -> list[dict[str, str]]:
        return [
            {"property": each.name, "type": "LIST" if each.is_list else _TYPES[each.kind]}
            for each in properties
        ]

    patterns = catalog.patterns
    return {
        "node_props": {label.name: typed(label.properties) for label in catalog.labels},
        "rel_props": {each.type: typed(each.properties) for each in patterns if each.properties},
        "relationships": [{"start": p.start, "type": p.type, "end": p.end} for p in patterns],
    }
