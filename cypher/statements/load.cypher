// name: foreign_node
MATCH (n) WHERE none(label IN labels(n) WHERE label IN $own)
RETURN 1 AS found LIMIT 1

// name: own_node
MATCH (n:{{marker}}) RETURN 1 AS found LIMIT 1

// name: read_nodes
MATCH (n:{{marker}}) RETURN elementId(n), labels(n), properties(n)

// name: read_relationships
// Rows are dear, so each holds all that leaves one node.
MATCH (a:{{marker}}) WHERE EXISTS { (a)-->() }
RETURN a.clew_key, [(a)-[r]->(b:{{marker}}) | [type(r), b.clew_key, properties(r)]]

// name: create_key_constraint
CREATE CONSTRAINT {{name}} IF NOT EXISTS FOR (n:{{marker}}) REQUIRE n.clew_key IS UNIQUE

// name: create_nodes
// Labels and types travel as data, so that the server plans one statement and not one for each.
UNWIND $rows AS row
CREATE (n:$(row[0])) SET n = row[1]
RETURN collect(elementId(n)) AS created

// name: update_nodes
UNWIND $rows AS row
MATCH (n) WHERE elementId(n) = row[0]
REMOVE n{{before}}
SET n{{after}}, n = row[1]

// name: delete_nodes
UNWIND $rows AS id
MATCH (n) WHERE elementId(n) = id
DETACH DELETE n

// name: create_bare_relationships
// Element ids are safe here: under the space's lock nothing else deletes its nodes.
UNWIND $rows AS row
MATCH (a) WHERE elementId(a) = row[0]
MATCH (b) WHERE elementId(b) = row[2]
CREATE (a)-[:$(row[1])]->(b)

// name: create_relationships
UNWIND $rows AS row
MATCH (a) WHERE elementId(a) = row[0]
MATCH (b) WHERE elementId(b) = row[2]
CREATE (a)-[r:$(row[1])]->(b) SET r = row[3]

// name: update_relationships
// WITH makes the planner find both ends first, and so search from the one with fewer neighbours.
UNWIND $rows AS row
MATCH (a) WHERE elementId(a) = row[0]
MATCH (b) WHERE elementId(b) = row[2]
WITH DISTINCT a, b, row
MATCH (a)-[r]->(b) WHERE type(r) = row[1] AND coalesce(r.clew_key, '') IN row[3]
SET r = row[4]

// name: delete_relationships
UNWIND $rows AS row
MATCH (a) WHERE elementId(a) = row[0]
MATCH (b) WHERE elementId(b) = row[2]
WITH DISTINCT a, b, row
MATCH (a)-[r]->(b) WHERE type(r) = row[1] AND coalesce(r.clew_key, '') IN coalesce(row[3], [''])
DELETE r

// name: delete_all_relationships
MATCH (:{{marker}})-[r]->()
WITH r LIMIT $batch
DELETE r
RETURN count(*) AS done

// name: delete_all_nodes
MATCH (n:{{marker}})
WITH n LIMIT $batch
DETACH DELETE n
RETURN count(*) AS done

// name: relabel
MATCH (n:{{old}})
WITH n LIMIT $batch
REMOVE n:{{old}} SET n:{{new}}
RETURN count(*) AS done
