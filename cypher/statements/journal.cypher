// A space's `pending` is false from just before a change commits, true until all its steps are
// taken, and otherwise null. Questions wait while it is set.

// name: add
CREATE (:ClewStep {space: $space, number: $number, kind: $kind, work: $work})

// name: hold
MATCH (s:ClewSpace {name: $space})
SET s.pending = false, s.changes = coalesce(s.changes, 0) + 1
RETURN s.changes AS changes

// name: decide
MATCH (s:ClewSpace {name: $space})
SET s.pending = CASE WHEN s.changes = $changes THEN true ELSE s.pending END
RETURN s.changes = $changes AS decided

// name: outcome
// The write waits for a commit that a dead process had sent, and bars one that it had not.
MATCH (s:ClewSpace {name: $space})
SET s.changes = coalesce(s.changes, 0) + 1
RETURN s.pending AS decided

// name: steps
MATCH (x:ClewStep {space: $space})
RETURN x.number AS number, elementId(x) AS id ORDER BY number

// name: step
MATCH (x:ClewStep {space: $space}) WHERE elementId(x) = $id
RETURN x.kind AS kind, x.work AS work

// name: done
MATCH (x:ClewStep {space: $space}) WHERE elementId(x) = $id
DELETE x
RETURN count(*) AS deleted

// name: release
MATCH (s:ClewSpace {name: $space}) SET s.pending = null

// name: changes
MATCH (s:ClewSpace {name: $space}) RETURN coalesce(s.changes, 0) AS changes
