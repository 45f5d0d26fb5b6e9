// name: read_nodes
MATCH (n) WHERE none(label IN labels(n) WHERE label IN $hidden)
RETURN elementId(n), labels(n), properties(n)

// name: read_relationships
// Rows are dear, so each holds all that leaves one node.
MATCH (a) WHERE none(label IN labels(a) WHERE label IN $hidden) AND EXISTS { (a)-->() }
RETURN elementId(a), [(a)-[r]->(b) | [type(r), elementId(b), properties(r)]]

// name: labels
CALL db.labels() YIELD label RETURN collect(label) AS labels

// name: indexes
SHOW INDEXES YIELD type, entityType, labelsOrTypes, properties, owningConstraint
WHERE type = 'RANGE' AND entityType = 'NODE'
RETURN labelsOrTypes[0] AS label, properties, owningConstraint IS NOT NULL AS unique

// name: suggest_index
CREATE INDEX IF NOT EXISTS FOR (n:{{label}}) ON (n.{{property}})

// name: count_all
// The census is the sum of the rows of this and the next two, joined by UNION ALL.
MATCH (n) WITH count(n) AS nodes RETURN nodes, 0 AS relationships
UNION ALL
MATCH ()-[r]->() WITH count(r) AS found RETURN 0 AS nodes, found AS relationships

// name: discount_own
MATCH (n:{{label}}) WITH count(n) AS found RETURN -found AS nodes, 0 AS relationships
UNION ALL
MATCH (:{{label}})-[r]->() WITH count(r) AS found RETURN 0 AS nodes, -found AS relationships

// name: discount_excluded
MATCH (n:{{label}}) WITH count(n) AS found RETURN -found AS nodes, 0 AS relationships
UNION ALL
MATCH (:{{label}})-[r]->() WITH count(r) AS found RETURN 0 AS nodes, -found AS relationships
UNION ALL
MATCH ()-[r]->(:{{label}}) WITH count(r) AS found RETURN 0 AS nodes, -found AS relationships
