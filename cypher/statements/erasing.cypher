// Removing a user's records for good. `$turns` is null for all of them.

// name: take_events
// `erased` tells every worker to read the beliefs afresh, since some will be gone.
MATCH (s:ClewSpace {name: $space})
SET s.learning = s.learning + 1
SET s.erased = s.learning
WITH s
MATCH (e:ClewEvent {space: $space}) WHERE e.user = $user AND ($turns IS NULL OR e.turn IN $turns)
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
