// name: format
MATCH (store:ClewStore) RETURN store.format AS format

// name: set_format
MERGE (store:ClewStore {id: 1})
SET store.format = CASE WHEN store.format > $format THEN store.format ELSE $format END

// name: await_index
CALL db.awaitIndex($index, 86400)

// name: state
// The catalog and the profile travel only when the caller's copy is stale.
MATCH (store:ClewStore)
OPTIONAL MATCH (s:ClewSpace {name: $space})
RETURN store.format AS format, s.graph AS graph, coalesce(s.learning, 0) AS learning,
  s.model AS model, s.restoring AS restoring, s.busy AS busy, s.pending AS pending,
  coalesce(s.changes, 0) AS changes,
  EXISTS { (f:ClewTold) WHERE f.owner = $owner AND f.order > 0 } AS told,
  CASE WHEN s.embedder IS NOT NULL
    THEN [s.documents, s.passages, s.embedder, s.dimensions, coalesce(s.themes, 0)] END AS shelved,
  CASE WHEN s.graph <> $known
    THEN s {.source, .edition, .catalog, .profile, .census, .communities, .dictionary}
    END AS stored

// name: create_space
MERGE (s:ClewSpace {name: $space})
ON CREATE SET s.space = $space, s.graph = 0, s.learning = 0, s.source = 'empty',
  s.nodes = 0, s.relationships = 0, s.communities = 0

// name: spaces
MATCH (s:ClewSpace)
RETURN s.name AS name, s.source AS source, s.nodes AS nodes, s.relationships AS relationships,
  s.communities + coalesce(s.themes, 0) AS communities, coalesce(s.passages, 0) AS passages
ORDER BY name

// name: database_id
CALL db.info() YIELD id RETURN id

// name: lock
MERGE (:ClewLock {space: $space})

// name: still_locked
RETURN 1

// name: mark_busy
// It outlasts a change that dies, which tells the next holder of the lock.
MATCH (s:ClewSpace {name: $space}) SET s.busy = $busy

// name: stage
// Only a space that is marked so, or is loaded, may have nodes to delete beside the user's.
MATCH (s:ClewSpace {name: $space}) SET s.staged = true

// name: source
MATCH (s:ClewSpace {name: $space})
RETURN s.source AS source, coalesce(s.edition, '') AS edition, s.staged AS staged,
  s.mended AS mended

// name: swept
MATCH (s:ClewSpace {name: $space})
SET s.staged = null,
  s.source = CASE WHEN coalesce(s.edition, '') = '' THEN 'empty' ELSE s.source END

// name: unpublish
MATCH (s:ClewSpace {name: $space})
SET s.edition = null, s.graph = 0, s.pending = null, s.busy = true,
  s.changes = coalesce(s.changes, 0) + 1

// name: publish
// The revision follows the clock, so a space that is dropped and made again never repeats one.
MATCH (s:ClewSpace {name: $space})
SET s += $properties,
  s.graph = CASE WHEN timestamp() > s.graph THEN timestamp() ELSE s.graph + 1 END

// name: delete_records
MATCH (n:{{label}} {space: $space})
WITH n LIMIT $batch
DETACH DELETE n
RETURN count(*) AS done

// name: delete_editions
MATCH (n:{{label}} {space: $space}) WHERE n.edition <> $edition
WITH n LIMIT $batch
DELETE n
RETURN count(*) AS done

// name: delete_store
MATCH (store:ClewStore) WHERE NOT EXISTS { (:ClewSpace) }
DELETE store
RETURN count(*) AS deleted

// name: constraints
SHOW CONSTRAINTS YIELD name, labelsOrTypes
WHERE name STARTS WITH 'clew_' AND toLower(labelsOrTypes[0]) STARTS WITH 'clew'
RETURN name, labelsOrTypes[0] AS label

// name: indexes
SHOW INDEXES YIELD name, labelsOrTypes, owningConstraint
WHERE name STARTS WITH 'clew_' AND toLower(labelsOrTypes[0]) STARTS WITH 'clew'
  AND owningConstraint IS NULL
RETURN name, labelsOrTypes[0] AS label

// name: failed_indexes
SHOW INDEXES YIELD name, labelsOrTypes, state, owningConstraint, createStatement
WHERE name STARTS WITH 'clew_' AND toLower(labelsOrTypes[0]) STARTS WITH 'clew' AND state = 'FAILED'
RETURN name, owningConstraint, createStatement

// name: unset_format
// Should a constraint be dropped and not made again, the next process migrates, which makes it.
MATCH (store:ClewStore)
WITH store, store.format AS format
SET store.format = 0
RETURN format

// name: drop_constraint
DROP CONSTRAINT {{name}} IF EXISTS

// name: drop_index
DROP INDEX {{name}} IF EXISTS
