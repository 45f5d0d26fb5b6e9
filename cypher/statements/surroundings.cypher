// name: neighbours
// Each of `$p.asked` is an element id, the types to follow forwards, and those to follow backwards.
UNWIND $p.asked AS asked
MATCH (n) WHERE elementId(n) = asked[0]
CALL (n, asked) {
  UNWIND asked[1] AS type
  CALL (n, type) { MATCH (n)-[:$(type)]->(m) RETURN m LIMIT $most }
  RETURN type, true AS forward, m
  UNION ALL
  UNWIND asked[2] AS type
  CALL (n, type) { MATCH (n)<-[:$(type)]-(m) RETURN m LIMIT $most }
  RETURN type, false AS forward, m
}
WITH collect([asked[0], type, forward, elementId(m)]) AS links, collect(DISTINCT m) AS reached
RETURN links, [m IN reached | [elementId(m), labels(m), [p IN $p.properties | m[p]],
  CASE WHEN none(label IN labels(m) WHERE label IN $p.keyed) THEN properties(m) END]] AS nodes

// name: sample
// `$picks` are fractions of the way through the first `$pool` relationships.
MATCH (a{{start}})-[:{{type}}]->(b{{end}})
WITH a, b LIMIT $pool
WITH collect([a, b]) AS pairs WHERE size(pairs) > 0
RETURN [pick IN $picks | [n IN pairs[toInteger(pick * size(pairs))] | elementId(n)]] AS pairs
