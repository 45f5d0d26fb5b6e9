"""All that a space holds, in a form that can be compared."""

import json

from clew.cypher.labels import is_reserved, marker


def graph_of(agent, *, keys=False):
    """Its nodes and relationships. A label that only marks them is left out."""

    def item(labels, properties):
        own = sorted(label for label in labels if not is_reserved(label))
        return own, sorted(each for each in properties.items() if keys or each[0] != "clew_key")

    agent.stats()
    rows = agent.cypher(
        f"MATCH (a:{marker(agent.settings.space)}) RETURN [labels(a), properties(a)] AS node, "
        "[(a)-[r]->(b) | [[type(r)], properties(r), labels(b), properties(b)]] AS edges"
    )
    return sorted(
        json.dumps(
            [item(*row["node"]), sorted(repr((item(*x[:2]), item(*x[2:]))) for x in row["edges"])]
        )
        for row in rows
    )


def records_of(agent):
    """Every record as text."""
    query = (
        f"MATCH (n {{space: {json.dumps(agent.settings.space)}}}) RETURN n {{.*, vector: 0}} AS n"
    )
    return json.dumps(agent.cypher(query, records=True), ensure_ascii=False)


def leftovers(agent):
    """How many nodes are of no current graph, edition or source."""
    name, own = json.dumps(agent.settings.space), marker(agent.settings.space)
    [row] = agent.cypher(
        f"MATCH (s:ClewSpace {{name: {name}}}) RETURN COUNT {{ (:{own}_Next|{own}_Last) }} "
        "+ COUNT { (:ClewStep {space: s.name}) } "
        "+ COUNT { (e:ClewEntry {space: s.name}) WHERE e.edition <> coalesce(s.edition, '') } "
        "+ COUNT { (c:ClewContent {space: s.name}) "
        "  WHERE NOT EXISTS { (:ClewSource {space: s.name, digest: c.digest}) } } AS n"
    )
    return row["n"]
