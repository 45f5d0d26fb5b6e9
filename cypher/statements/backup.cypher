// Exporting a space and restoring it. Labels and types from a file travel as data.

// name: hold_learning
// Turns, verdicts and trainings all lock this node first.
MATCH (s:ClewSpace {name: $space}) SET s.learning = s.learning + 1

// name: holds_records
RETURN EXISTS { (n:{{label}} {space: $space}) } AS found

// name: read_nodes
MATCH (n:{{marker}})
RETURN [label IN labels(n) WHERE NOT label IN $own], properties(n)

// name: read_relationships
MATCH (a:{{marker}})-[r]->(b:{{marker}})
RETURN a.clew_key, type(r), b.clew_key, properties(r)

// name: read_records
MATCH (n:{{label}} {space: $space})
RETURN $label, properties(n)

// name: read_edition
MATCH (n:{{label}} {space: $space}) WHERE n.edition = $edition
RETURN $label, properties(n)

// name: tellers
MATCH (f:ClewTold {space: $space}) RETURN collect(DISTINCT f.owner) AS owners

// name: read_told
MATCH (f:ClewTold) WHERE f.owner = $owner AND f.order IS NOT NULL
RETURN 'ClewTold', properties(f)

// name: read_links
MATCH (a:{{label}} {space: $space})-[r]->(b)
RETURN a.key, type(r), b.key, properties(r)

// name: is_restoring
MATCH (s:ClewSpace {name: $space}) RETURN s.restoring AS restoring

// name: taken_ids
UNWIND $ids AS id
WITH id WHERE EXISTS { (t:ClewTurn {id: id}) WHERE t.space <> $space }
  OR EXISTS { (e:ClewEvent {id: id}) WHERE e.space <> $space }
  OR EXISTS { (f:ClewTold {id: id}) WHERE f.space <> $space }
RETURN collect(id) AS ids

// name: write_nodes
UNWIND $rows AS row
CREATE (n:$(row[0])) SET n = row[1]
RETURN count(*) AS written

// name: write_relationships
UNWIND $rows AS row
MATCH (a:{{marker}} {clew_key: row[0]})
MATCH (b:{{marker}} {clew_key: row[2]})
CREATE (a)-[r:$(row[1])]->(b) SET r = row[3]
RETURN count(*) AS written

// name: write_passages
UNWIND $rows AS row
CREATE (p:$(row[0])) SET p = row[1]
WITH p, row
CALL db.create.setNodeVectorProperty(p, 'vector', row[2])
RETURN count(*) AS written

// name: write_told
UNWIND $rows AS row
CREATE (f:ClewTold) SET f = row[0]
FOREACH (key IN row[1] |
  CREATE (:ClewCue {space: f.space, key: key, order: f.order})-[:CLEW_RECALLS]->(f))
RETURN count(*) AS written

// name: write_links
UNWIND $rows AS row
MATCH (a:{{start}} {key: row[0]})
MATCH (b:{{end}} {key: row[2]})
CREATE (a)-[r:$(row[1])]->(b) SET r = row[3]
RETURN count(*) AS written

// name: finish
// A new revision of the graph makes every worker drop its caches.
MATCH (s:ClewSpace {name: $space})
WITH s, s {.busy, .pending, .changes, .staged} AS underway,
  CASE WHEN timestamp() > s.graph THEN timestamp() ELSE s.graph + 1 END AS revision
SET s = $properties
SET s += underway, s.graph = CASE WHEN $properties.edition IS NULL THEN 0 ELSE revision END
