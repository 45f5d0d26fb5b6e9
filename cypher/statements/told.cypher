// `$owner` stands for one user in one space, and a cue's key is made from it.
// Times come back as text, which is far quicker to decode than the driver's own type.

// name: lock
// The lock on a node outlasts the node, until the transaction ends.
MERGE (lock:ClewLock {space: $owner})
DELETE lock

// name: cued
// The index gives each cue's newest facts in order, so older ones are never read.
UNWIND $keys AS key
CALL (key) {
  MATCH (c:ClewCue) USING INDEX c:ClewCue(key, order)
  WHERE c.key = key AND c.order > 0
  WITH c ORDER BY c.key DESC, c.order DESC LIMIT $limit
  MATCH (c)-[:CLEW_RECALLS]->(f)
  RETURN collect(f) AS found
}
WITH collect(CASE WHEN size(found) = $limit THEN key END) AS capped, collect(found) AS lists
CALL (lists) {
  UNWIND lists AS found
  UNWIND found AS f
  WITH DISTINCT f WHERE f.owner = $owner
  RETURN collect(f {.*, since: toString(f.since), until: toString(f.until),
    learned: toString(f.learned)}) AS facts
}
RETURN capped, facts

// name: newest
MATCH (f:ClewTold) USING INDEX f:ClewTold(owner, order)
WHERE f.owner = $owner AND f.order > 0
WITH f ORDER BY f.owner DESC, f.order DESC LIMIT $limit
RETURN collect(f {.*, since: toString(f.since), until: toString(f.until),
  learned: toString(f.learned)}) AS facts

// name: by_id
MATCH (f:ClewTold) USING INDEX f:ClewTold(id) WHERE f.id IN $ids AND f.owner = $owner
RETURN collect(f {.*, since: toString(f.since), until: toString(f.until),
  learned: toString(f.learned)}) AS facts

// name: remove
MATCH (f:ClewTold) USING INDEX f:ClewTold(id) WHERE f.id IN $ids AND f.owner = $owner
CALL (f) { MATCH (c:ClewCue)-[:CLEW_RECALLS]->(f) DETACH DELETE c }
DETACH DELETE f

// name: add
UNWIND $facts AS fact
CREATE (f:ClewTold) SET f = fact.properties, f.owner = $owner, f.space = $space, f.user = $user
FOREACH (key IN fact.keys |
  CREATE (:ClewCue {space: $space, key: key, order: f.order})-[:CLEW_RECALLS]->(f))
