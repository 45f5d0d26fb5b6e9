"""A database as a user would have it: filled and inspected with plain Cypher, not through Clew."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import neo4j

from clew.agent.readers import read_graph
from clew.cypher.text import identifier
from clew.graph_store.credentials import Credentials

_DUMP = (
    "MATCH (n) RETURN elementId(n), labels(n), properties(n)",
    "MATCH (a)-[r]->(b) RETURN elementId(r), elementId(a), type(r), properties(r), elementId(b)",
    "SHOW INDEXES YIELD createStatement",
    "SHOW CONSTRAINTS YIELD createStatement",
)


class OwnDatabase:
    def __init__(self, credentials: Credentials) -> None:
        self.settings = {
            "neo4j_uri": credentials.uri,
            "neo4j_username": credentials.username,
            "neo4j_password": credentials.password,
        }
        """Those that point an `Agent` at it."""
        login = credentials.username, credentials.password
        self._driver = neo4j.GraphDatabase.driver(credentials.uri, auth=login)

    def fill(self, path: Path) -> None:
        """Make it hold this export's graph and nothing else."""
        [export] = read_graph([path]).exports
        self.run("MATCH (n) DETACH DELETE n")
        nodes, edges, created = defaultdict(list), defaultdict(list), {}
        for id, node in export.nodes.items():
            nodes[node.labels].append({"id": id, "properties": node.properties})
        for labels, rows in nodes.items():
            pattern = "".join(f":{identifier(label)}" for label in labels)
            query = (
                f"UNWIND $rows AS row CREATE (n{pattern}) SET n = row.properties "
                "RETURN row.id, elementId(n)"
            )
            created.update(self.run(query, rows=rows))
        for _, edge, _ in export.edges:
            edges[edge.type].append([created[edge.start], created[edge.end], edge.properties])
        for type, rows in edges.items():
            query = (
                "UNWIND $rows AS row MATCH (a) WHERE elementId(a) = row[0] "
                "MATCH (b) WHERE elementId(b) = row[1] "
                f"CREATE (a)-[r:{identifier(type)}]->(b) SET r = row[2]"
            )
            self.run(query, rows=rows)

    def dump(self) -> list[list[list[Any]]]:
        """Its nodes, relationships, indexes and constraints."""
        return [sorted(self.run(query), key=lambda row: row[0]) for query in _DUMP]

    def last_commit(self) -> frozenset[str]:
        """The bookmark of a read, which names the last write transaction that was committed."""
        with self._driver.session() as session:
            session.execute_read(lambda transaction: transaction.run("RETURN 1").consume())
            return session.last_bookmarks().raw_values

    def close(self) -> None:
        self._driver.close()

    def run(self, query: str, **parameters: Any) -> list[list[Any]]:
        return [record.values() for record in self._driver.execute_query(query, parameters).records]
