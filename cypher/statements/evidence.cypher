// name: details
// `$p.relationships` holds element ids, and `$p.reads` pairs of a node's id and a property.
CALL () {
  UNWIND $p.relationships AS id
  MATCH (start)-[r]->(end) WHERE elementId(r) = id
  RETURN collect([id, elementId(start), type(r), elementId(end), properties(r)]) AS relationships
}
CALL () {
  UNWIND $p.reads AS read
  MATCH (n) WHERE elementId(n) = read[0]
  RETURN collect([read[0], read[1], n[read[1]]]) AS reads
}
RETURN relationships, reads

// name: around
MATCH (n) WHERE elementId(n) = $id
MATCH (n)-[r]-(other) WHERE none(label IN labels(other) WHERE label IN $hidden)
WITH r LIMIT $limit
RETURN collect(elementId(r)) AS relationships

// name: properties
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id
RETURN collect(properties(n)) AS found
