// Removing a user's records for good. `$turns` is null for all of them.

// name: take_events
// `erased` tells every worker to read the beliefs afresh, since some will be gone.
MATCH (s:ClewSpace {name: $space})
SET s.learning = s.learning + 1
SET s.erased = s.learning
WITH s
MATCH (e:ClewEvent {space: $space}) WHERE e.user = $user AND ($turns IS NULL OR e.turn IN $turns)
  AND NOT coalesce(e.turn IN $spared, false)
WITH e, e.changes AS changes, e.undone AS undone
DELETE e
RETURN collect(CASE WHEN NOT undone THEN changes END) AS changes

// name: beliefs
MATCH (b:ClewFact|ClewWording|ClewAlias) WHERE b.space = $space AND b.user = $user
  AND ($turns IS NULL OR (abs(b.weight) < 0.0001 AND b.wins <= 0))
DELETE b

// name: checkpoints
MATCH (c:ClewCheckpoint {space: $space}) WHERE c.user = $user
  AND ($turns IS NULL OR c.turn IN $turns)
DELETE c

// name: turns
MATCH (t:ClewTurn) WHERE t.space = $space AND t.user = $user AND t.at IS NOT NULL
  AND ($turns IS NULL OR t.id IN $turns)
DELETE t
RETURN count(*) AS deleted

// name: lessons
MATCH (n:ClewEvent|ClewFact|ClewWording|ClewAlias) WHERE n.space = $space
RETURN collect([n.id, n.text + ' ' + coalesce(n.changes, n.subject + ' ' + n.object)]) AS lessons

// name: unlearn
MATCH (s:ClewSpace {name: $space})
SET s.learning = s.learning + 1
SET s.erased = s.learning
WITH s
MATCH (n:ClewEvent|ClewFact|ClewWording|ClewAlias) WHERE n.space = $space AND n.id IN $ids
DELETE n

// name: labels_beside
MATCH (n:{{label}}) UNWIND labels(n) AS label
RETURN collect(DISTINCT label) AS labels

// name: values
// Each row has the owners of some properties, the labels that could hide them, and the properties.
MATCH (n) WHERE none(label IN labels(n) WHERE label IN $own)
RETURN labels(n) AS owners, labels(n) AS labels, properties(n) AS properties
UNION ALL
MATCH (a)-[r]->(b) WHERE size(keys(r)) > 0 AND none(label IN labels(a) WHERE label IN $own)
RETURN [type(r)] AS owners, labels(a) + labels(b) AS labels, properties(r) AS properties
