// Finding passages. `$terms` have a space on each side, as they have in a passage's `terms`.

// name: frequencies
UNWIND $words AS word
CALL (word) {
  CALL db.index.fulltext.queryNodes($terms_index, word, {limit: $most}) YIELD score
  RETURN count(*) AS holders, max(score) AS best
}
RETURN collect([word, holders, best]) AS words

// name: nearest
CALL () {
  UNWIND $queries AS query
  CALL db.index.fulltext.queryNodes($terms_index, query, {limit: $limit}) YIELD node, score
  RETURN node AS p, score AS words
  UNION ALL
  UNWIND $vectors AS vector
  CALL db.index.vector.queryNodes($vector_index, $limit, vector) YIELD node
  RETURN node AS p, 0.0 AS words
  UNION ALL
  UNWIND $entities AS key
  MATCH (e:ClewEntity {key: key})
  CALL (e) { MATCH (e)<-[r:CLEW_ABOUT]-(p) RETURN p ORDER BY r.weight DESC, p.key LIMIT 5 }
  RETURN p, 0.0 AS words
  UNION ALL
  UNWIND $keys AS key
  MATCH (p:ClewPassage {key: key})
  RETURN p, 0.0 AS words
}
WITH p, max(words) AS words, p.terms AS terms
RETURN collect([p.key, vector.similarity.cosine(p.vector, $vector),
  [term IN $terms WHERE terms CONTAINS term], p.length,
  [(p)-[r:CLEW_ABOUT]->(e) WHERE e.key IN $entities | [e.key, r.weight]],
  words, p.kind, p.context, p.text, p.previous, p.next]) AS found

// name: onward
// From each start: along its entities, to its neighbours in the file, and by its sub-question.
// A hub leads only to the passages that are about it, or that the sub-question finds.
UNWIND range(0, size($starts) - 1) AS number
WITH number, $starts[number] AS start
MATCH (s:ClewPassage {key: start.key})
WITH number, start, s, [(s)-->(e:ClewEntity) | e] AS entities
CALL (start, s, entities) {
  CALL (start, s, entities) {
    UNWIND entities AS e
    CALL (e) { MATCH (e)<-[r:CLEW_ABOUT]-(p) RETURN r, p ORDER BY r.weight DESC LIMIT $hub }
    RETURN p, r
    UNION ALL
    UNWIND entities AS e
    WITH e WHERE COUNT { (e)<--() } <= $hub
    MATCH (e)<-[r:CLEW_MENTIONS|CLEW_STATES]-(p)
    RETURN p, r
    UNION ALL
    CALL (start, s) {
      UNWIND start.queries AS query
      CALL db.index.fulltext.queryNodes($terms_index, query, {limit: $limit}) YIELD node
      RETURN node AS p
      UNION
      CALL db.index.vector.queryNodes($vector_index, $limit, start.vector) YIELD node
      RETURN node AS p
      UNION
      UNWIND [s.previous, s.next] + $keys AS key
      MATCH (p:ClewPassage {key: key})
      RETURN p
    }
    OPTIONAL MATCH (p)-[r]->(e) WHERE e IN entities
    RETURN p, r
  }
  WITH p, collect(DISTINCT r) AS links WHERE p <> s AND p.kind <> 'chat'
  WITH p, links, p.terms AS terms, p.vector AS vector
  RETURN collect([p.key, vector.similarity.cosine(vector, $vector),
    [term IN $terms WHERE terms CONTAINS term], p.length,
    vector.similarity.cosine(vector, start.vector), p.key IN [s.previous, s.next],
    [r IN links | [endNode(r).key, type(r) = 'CLEW_ABOUT', r.weight]]]) AS found
}
RETURN number, s.text AS text, found,
  [(s)-[r]->(e:ClewEntity) |
    [e.key, e.name, COUNT { (e)<--() }, type(r) = 'CLEW_ABOUT', r.weight]] AS entities
ORDER BY number

// name: passages
UNWIND $keys AS key
MATCH (p:ClewPassage {key: key}) WHERE p.space = $space
RETURN collect(p {.key, .id, .text, .title, .document, .kind, .page, .lines, .speaker, .at, .facts,
  .context,
  nodes: [(p)-[r]->(e:ClewEntity) WHERE r.weight > 0.5 AND e.nodes IS NOT NULL | e.nodes]})
  AS passages

// name: code_links
// What each passage of code uses, and with `$backward` what uses it.
UNWIND $keys AS key
MATCH (s:ClewPassage {key: key})-[a]->(e:ClewEntity)
CALL (e, a) {
  WITH e, a WHERE type(a) = 'CLEW_MENTIONS' OR a.weight < 1
  MATCH (e)<-[b:CLEW_ABOUT]-(p) RETURN b, p, true AS forward LIMIT $hub
  UNION ALL
  WITH e, a WHERE type(a) = 'CLEW_ABOUT'
  MATCH (e)<-[b:CLEW_MENTIONS]-(p) RETURN b, p, false AS forward LIMIT $hub
}
WITH * WHERE p <> s AND p.kind = 'code'
RETURN collect([key, p.key, e.name, forward, a.weight * b.weight,
  COUNT { (e)<-[d:CLEW_ABOUT]-() WHERE d.weight >= CASE WHEN forward THEN b ELSE a END.weight },
  type(a) = type(b), p.document = s.document]) AS links
