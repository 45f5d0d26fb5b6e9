"""All that a database holds, in a form that can be compared."""

import json


def dump(database):
    queries = (
        "MATCH (n) RETURN elementId(n), labels(n), properties(n)",
        "MATCH (a)-[r]->(b) RETURN elementId(a), type(r), properties(r), elementId(b)",
        "SHOW INDEXES YIELD createStatement",
        "SHOW CONSTRAINTS YIELD createStatement",
    )
    return [sorted(map(json.dumps, database.read_guarded(query))) for query in queries]
