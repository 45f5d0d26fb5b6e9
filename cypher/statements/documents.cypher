// Writing documents. A passage also has its space's label, on which its two indexes stand.

// name: stored
MATCH (d:ClewDocument {space: $space})
RETURN collect([d.path, d.key, d.digest, COUNT { (d)-[:CLEW_HOLDS]->() }, d.name, d.kind])
  AS documents

// name: passage_keys
MATCH (:ClewDocument {key: $document})-[:CLEW_HOLDS]->(p)
RETURN collect(p.key) AS keys

// name: surviving
// Which of these texts a document holds, other than those that are to go.
MATCH (d:ClewDocument {space: $space})-[:CLEW_HOLDS]->(p) WHERE NOT d.key IN $gone AND p.text IN $texts
RETURN collect(DISTINCT p.text) AS texts

// name: begin
UNWIND $documents AS row
MERGE (d:ClewDocument {key: row.key})
SET d = row, d.space = $space

// name: add_passages
UNWIND $passages AS row
MATCH (d:ClewDocument {key: row.document})
CREATE (d)-[:CLEW_HOLDS]->(p:ClewPassage:{{label}})
SET p = row.properties, p.space = $space, p.theme = -1
WITH p, row
CALL db.create.setNodeVectorProperty(p, 'vector', row.vector)

// name: add_entities
UNWIND $entities AS row
MERGE (e:ClewEntity {key: row[0]})
ON CREATE SET e.space = $space, e.name = row[1]

// name: add_mentions
UNWIND $mentions AS row
MATCH (p:ClewPassage {key: row[0]})
UNWIND row[1] AS mention
MATCH (e:ClewEntity {key: mention[0]})
FOREACH (_ IN CASE WHEN mention[1] THEN [1] ELSE [] END |
  CREATE (p)-[:CLEW_ABOUT {weight: mention[2]}]->(e))
FOREACH (_ IN CASE WHEN mention[1] THEN [] ELSE [1] END |
  CREATE (p)-[:CLEW_MENTIONS {weight: mention[2]}]->(e))

// name: move_passages
UNWIND $places AS place
MATCH (p:ClewPassage {key: place.key})
SET p += place

// name: remove_passages
UNWIND $keys AS key
MATCH (p:ClewPassage {key: key})
WITH p, [(p)-->(e:ClewEntity) | e] AS entities
DETACH DELETE p
WITH entities UNWIND entities AS e
WITH collect(DISTINCT e) AS entities UNWIND entities AS e
WITH e WHERE NOT EXISTS { (e)<--() }
DELETE e

// name: remove_document
MATCH (d:ClewDocument {key: $document}) DETACH DELETE d

// name: entities
MATCH (e:ClewEntity) WHERE e.key STARTS WITH $prefix RETURN collect(e.key) AS keys

// name: set_embedder
MATCH (s:ClewSpace {name: $space})
SET s.embedder = $embedder, s.dimensions = $dimensions,
  s.documents = coalesce(s.documents, 0), s.passages = coalesce(s.passages, 0)

// name: publish
MATCH (s:ClewSpace {name: $space})
SET s.documents = COUNT { (:ClewDocument {space: $space}) },
  s.passages = COUNT { (:{{label}}) }, s.themes = COUNT { (:ClewTheme {space: $space}) }

// name: count_passages
MATCH (p:{{label}}) RETURN count(p) AS passages

// name: create_text_index
CREATE FULLTEXT INDEX {{index}} IF NOT EXISTS FOR (p:{{label}}) ON EACH [p.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}}

// name: create_vector_index
CREATE VECTOR INDEX {{index}} IF NOT EXISTS FOR (p:{{label}}) ON p.vector
OPTIONS {indexConfig: {`vector.dimensions`: $dimensions, `vector.similarity_function`: 'cosine'}}

// name: texts
MATCH (p:{{label}}) WHERE p.key > $after AND p.key STARTS WITH $prefix AND p.vector IS NOT NULL
WITH p ORDER BY p.key LIMIT $batch
RETURN collect([p.key, p.context, p.text]) AS texts

// name: set_vectors
UNWIND $rows AS row
MATCH (p:{{label}} {key: row[0]})
SET p += $properties
WITH p, row
CALL db.create.setNodeVectorProperty(p, 'vector', row[1])

// name: without_facts
// A passage in which a chat model found none has an empty list.
MATCH (p:{{label}}) WHERE p.facts IS NULL AND p.kind <> 'code'
WITH p ORDER BY p.key
RETURN collect(p.key) AS keys

// name: clear_facts
MATCH (p:ClewPassage {key: $passage}) WHERE p.space = $space
SET p.facts = $facts
WITH p
OPTIONAL MATCH (p)-[old:CLEW_STATES]->(e)
DELETE old
RETURN count(p) > 0 AS found, collect(DISTINCT e.key) AS entities

// name: state_facts
MATCH (p:ClewPassage {key: $passage})
UNWIND $ends AS end
MATCH (e:ClewEntity {key: end[0]})
CREATE (p)-[:CLEW_STATES {weight: 1.0, role: end[1], relation: end[2], other: end[3]}]->(e)

// name: remove_unused
UNWIND $entities AS key
MATCH (e:ClewEntity {key: key}) WHERE NOT EXISTS { (e)<--() }
DELETE e

// name: unlinked
MATCH (e:ClewEntity) WHERE e.key > $after AND e.key STARTS WITH $prefix
  AND coalesce(e.edition, '') <> $edition
WITH e ORDER BY e.key LIMIT $batch
RETURN collect(e.key) AS keys

// name: link
UNWIND $keys AS key
MATCH (e:ClewEntity {key: key})
SET e.edition = $edition, e.nodes = $nodes[key]

// name: count_linked
MATCH (e:ClewEntity) WHERE e.key STARTS WITH $prefix AND e.nodes IS NOT NULL
RETURN count(e) AS entities
