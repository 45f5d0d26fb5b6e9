// name: neighbours
// Each of `$p.asked` is an element id, the types to follow forwards, and those to follow backwards.
// Both statements choose by key, since the order of the store differs from one load to the next.
UNWIND $p.asked AS asked
MATCH (n) WHERE elementId(n) = asked[0]
CALL (n, asked) {
  UNWIND asked[1] AS type
  CALL (n, type) {
    MATCH (n)-[:$(type)]->(m) WITH m LIMIT $pool
    RETURN m ORDER BY m.clew_key LIMIT $most
  }
  RETURN type, true AS forward, m
  UNION ALL
  UNWIND asked[2] AS type
  CALL (n, type) {
    MATCH (n)<-[:$(type)]-(m) WITH m LIMIT $pool
    RETURN m ORDER BY m.clew_key LIMIT $most
  }
  RETURN type, false AS forward, m
}
WITH collect([asked[0], type, forward, elementId(m)]) AS links, collect(DISTINCT m) AS reached
RETURN links, [m IN reached | [elementId(m), labels(m), [p IN $p.properties | m[p]],
  CASE WHEN none(label IN labels(m) WHERE label IN $p.keyed) THEN properties(m) END]] AS nodes

// name: sample
// `$picks` are fractions of the way through the first `$pool` relationships.
MATCH (a{{start}})-[:{{type}}]->(b{{end}})
WITH a, b LIMIT $pool
WITH a, b ORDER BY a.clew_key, b.clew_key
WITH collect([a, b]) AS pairs WHERE size(pairs) > 0
RETURN [pick IN $picks | [n IN pairs[toInteger(pick * size(pairs))] | elementId(n)]] AS pairs
