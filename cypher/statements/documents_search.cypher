// Finding passages. `$terms` have a space on each side, as they have in a passage's `terms`.

// name: frequencies
UNWIND $words AS word
CALL (word) {
  CALL db.index.fulltext.queryNodes($terms_index, word, {limit: $most}) YIELD score
  RETURN count(*) AS holders, max(score) AS best
}
RETURN collect([word, holders, best]) AS words

// name: nearest
// The vector index searches only as widely as it is asked to, and misses near ones otherwise.
CALL () {
  UNWIND $entities AS key
  MATCH (e:ClewEntity {key: key})
  RETURN collect(e) AS named
}
CALL (named) {
  UNWIND $queries AS query
  CALL db.index.fulltext.queryNodes($terms_index, query, {limit: $limit}) YIELD node, score
  RETURN node AS p, score AS words
  UNION ALL
  UNWIND $vectors AS vector
  CALL db.index.vector.queryNodes($vector_index, 4 * $limit, vector) YIELD node, score
  RETURN node AS p, 0.0 AS words ORDER BY score DESC LIMIT $limit
  UNION ALL
  UNWIND named AS e
  CALL (e) { MATCH (e)<-[r:CLEW_ABOUT]-(p) RETURN p ORDER BY r.weight DESC, p.key LIMIT $about }
  RETURN p, 0.0 AS words
  UNION ALL
  UNWIND $keys AS key
  MATCH (p:ClewPassage {key: key})
  RETURN p, 0.0 AS words
}
WITH named, p, max(words) AS words
WITH named, p, words, p.terms AS terms
RETURN collect([p.key, vector.similarity.cosine(p.vector, $vector),
  [term IN $terms WHERE terms CONTAINS term], p.length,
  [(p)-[r]->(e) WHERE e IN named | [e.key, type(r) = 'CLEW_ABOUT', r.weight]],
  words, p.kind, p.context, CASE p.kind WHEN 'chat' THEN p.text ELSE '' END, p.previous, p.next,
  p.at, p.document + coalesce(p.conversation, '') + coalesce(left(p.at, 10), '')]) AS found

// name: onward
// From each start: along its entities, to its neighbours in the file, and by its sub-question.
// A hub leads only to the passages that are about it, or that the sub-question finds.
UNWIND $starts AS start
MATCH (s:ClewPassage {key: start.key})
WITH start, s, [s.previous, s.next] AS beside,
  [(s)-->(e:ClewEntity) WHERE COUNT { (e)<--() } > 1 AND NOT e.key IN $named | e] AS entities
CALL (start, s, beside, entities) {
  CALL (start, s, beside, entities) {
    UNWIND entities AS e
    CALL (e) { MATCH (e)<-[r:CLEW_ABOUT]-(p) RETURN p ORDER BY r.weight DESC, p.key LIMIT $about }
    RETURN p
    UNION
    UNWIND entities AS e
    WITH e, COUNT { (e)<--() } AS degree WHERE degree <= $hub
    MATCH (s)-[a]->(e)<-[b]-(p)
    WITH p, sum(a.weight * b.weight / degree) AS bond ORDER BY bond DESC, p.key LIMIT $shared
    RETURN p
    UNION
    UNWIND start.queries AS query
    CALL db.index.fulltext.queryNodes($terms_index, query, {limit: $limit}) YIELD node
    RETURN node AS p
    UNION
    CALL db.index.vector.queryNodes($vector_index, $limit, start.vector) YIELD node
    RETURN node AS p
    UNION
    UNWIND beside + $keys AS key
    MATCH (p:ClewPassage {key: key})
    RETURN p
  }
  WITH p WHERE p <> s AND p.kind <> 'chat'
  WITH p, p.key AS key, p.terms AS terms, p.vector AS vector
  RETURN collect([key, vector.similarity.cosine(vector, start.vector),
    [term IN $terms WHERE terms CONTAINS term], p.length,
    vector.similarity.cosine(vector, s.vector), key IN beside,
    [(p)-[r]->(e) WHERE e IN entities | [e.key, type(r) = 'CLEW_ABOUT', r.weight]]]) AS found
}
RETURN start.key AS start, found,
  [(s)-[r]->(e) WHERE e IN entities | [e.key, e.name, COUNT { (e)<--() }, r.weight]] AS entities

// name: passages
UNWIND $keys AS key
MATCH (p:ClewPassage {key: key}) WHERE p.space = $space
RETURN collect(p {.key, .id, .text, .title, .document, .kind, .page, .lines, .speaker, .at, .facts,
  .context, nodes: CASE WHEN $linked
    THEN [(p)-[r]->(e:ClewEntity) WHERE r.weight > 0.5 AND e.nodes IS NOT NULL | e.nodes]
    ELSE [] END}) AS passages

// name: code_links
// Pairs of passages of code, where the second is about something that the first names.
UNWIND $keys AS key
MATCH (s:ClewPassage {key: key})-[a]->(e:ClewEntity)
CALL (s, e, a) {
  MATCH (e)<-[b:CLEW_ABOUT]-(p)
  RETURN s AS user, a AS use, p AS used, b AS about LIMIT $hub
  UNION ALL
  WITH s, e, a WHERE type(a) = 'CLEW_ABOUT'
  MATCH (e)<-[b]-(p)
  RETURN p AS user, b AS use, s AS used, a AS about LIMIT $hub
}
WITH * WHERE user <> used AND user.kind = 'code' AND used.kind = 'code'
RETURN collect(DISTINCT [user.key, used.key, e.name,
  [name IN used.defines WHERE name IN user.uses], use.weight, about.weight,
  COUNT { (e)<-[other:CLEW_ABOUT]-() WHERE other.weight >= about.weight AND other <> use },
  type(use) = 'CLEW_ABOUT', user.document = used.document, user.title, used.title]) AS links

// name: section
MATCH (s:ClewPassage {key: $key})<-[:CLEW_HOLDS]-(d:ClewDocument)
MATCH (d)-[:CLEW_HOLDS]->(p)
WHERE p.title = s.title AND p.text CONTAINS $words
RETURN p.key AS key ORDER BY p.page, p.lines, size(p.id), p.id
