// Users' remembered turns. `owner` stands for a space and a user.

// name: search
// Cosines are exact, over the owner's recent turns: a shared index would filter after its top k.
CALL () {
  UNWIND $queries AS query
  CALL db.index.fulltext.queryNodes('clew_said_terms', query, {limit: $limit}) YIELD node
  RETURN node AS s
  UNION
  MATCH (s:ClewSaid)
  WHERE s.owner = $owner AND s.embedder = $embedder AND s.seconds IS NOT NULL
  WITH s ORDER BY s.owner DESC, s.embedder DESC, s.seconds DESC LIMIT $recent
  WITH s ORDER BY vector.similarity.cosine(s.vector, $vector) DESC LIMIT $limit
  RETURN s
}
WITH s WHERE s.owner = $owner
RETURN collect([s.id, s.text, s.conversation, s.at, s.seconds,
  size([term IN $terms WHERE s.terms CONTAINS term]), s.embedder IS NOT NULL]) AS found

// name: around
CALL () {
  UNWIND $keys AS key
  MATCH (s:ClewSaid {key: key})
  RETURN null AS middle, s
  UNION ALL
  UNWIND $middles AS key
  MATCH (m:ClewSaid {key: key})
  CALL (m) {
    MATCH (s:ClewSaid) WHERE s.owner = m.owner AND s.embedder = m.embedder AND s.seconds < m.seconds
    RETURN s ORDER BY s.owner DESC, s.embedder DESC, s.seconds DESC LIMIT 1
    UNION ALL
    MATCH (s:ClewSaid) WHERE s.owner = m.owner AND s.embedder = m.embedder AND s.seconds > m.seconds
    RETURN s ORDER BY s.owner, s.embedder, s.seconds LIMIT 1
  }
  WITH m, s WHERE s.conversation = m.conversation
  RETURN m.id AS middle, s
}
RETURN collect([middle, s.id, s.text, s.conversation, s.at, s.seconds, 0, s.embedder IS NOT NULL])
  AS found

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
