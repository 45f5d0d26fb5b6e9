// The files of a space's graph. What one holds is kept in pieces, under its digest.

// name: all
MATCH (f:ClewSource) WHERE f.space = $space AND f.path IS NOT NULL
RETURN properties(f) AS file ORDER BY f.order

// name: contents
MATCH (c:ClewContent {space: $space}) WHERE c.digest IN $digests
RETURN c.digest, c.number, c.data

// name: add_content
UNWIND $rows AS row
CREATE (:ClewContent {space: $space, digest: row[0], number: row[1], data: row[2]})

// name: replace
CALL () {
  MATCH (f:ClewSource) WHERE f.space = $space AND f.path IS NOT NULL DELETE f
}
UNWIND $files AS file
CREATE (f:ClewSource) SET f = file, f.space = $space

// name: delete_unused
WITH COLLECT { MATCH (f:ClewSource {space: $space}) RETURN f.digest } AS used
MATCH (c:ClewContent {space: $space}) WHERE NOT c.digest IN used
WITH c LIMIT 20
DELETE c
RETURN count(*) AS done
