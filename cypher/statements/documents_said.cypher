// Users' remembered turns. `owner` stands for a space and a user.

// name: remember
MERGE (s:ClewSaid {key: $record.key})
SET s = $record

// name: search
// Cosines are exact, over the owner's recent turns: a shared index would filter after its top k.
CALL () {
  UNWIND $queries AS query
  CALL db.index.fulltext.queryNodes('clew_said_terms', query, {limit: $limit}) YIELD node, score
  RETURN node AS s, score AS words
  UNION ALL
  MATCH (s:ClewSaid)
  WHERE s.owner = $owner AND s.embedder = $embedder AND s.seconds IS NOT NULL
  WITH s ORDER BY s.owner DESC, s.embedder DESC, s.seconds DESC LIMIT $recent
  WITH s ORDER BY vector.similarity.cosine(s.vector, $vector) DESC LIMIT $limit
  RETURN s, 0.0 AS words
}
WITH s, max(words) AS words WHERE s.owner = $owner
RETURN collect([s.key, s.id, s.text, s.conversation, s.at, s.seconds,
  size([term IN $terms WHERE s.terms CONTAINS term]), words,
  CASE WHEN s.embedder = $embedder THEN vector.similarity.cosine(s.vector, $vector) END]) AS found

// name: embedders
CALL () {
  MATCH (s:ClewSaid)
  WHERE s.owner = $owner AND s.embedder IS NOT NULL AND s.seconds IS NOT NULL
  RETURN s.embedder AS name ORDER BY s.owner, s.embedder LIMIT 1
  UNION
  MATCH (s:ClewSaid)
  WHERE s.owner = $owner AND s.embedder IS NOT NULL AND s.seconds IS NOT NULL
  RETURN s.embedder AS name ORDER BY s.owner DESC, s.embedder DESC LIMIT 1
}
RETURN collect(name) AS embedders

// name: forget_turns
UNWIND $keys AS key
MATCH (s:ClewSaid {key: key})
DELETE s
RETURN count(*) AS deleted

// name: forget_owner
MATCH (s:ClewSaid {space: $space}) WHERE s.owner = $owner
DELETE s
RETURN count(*) AS deleted
