// An attached graph as it is now, and the writes that bring Clew's records in step with it.

// name: count_nodes
// The empty key counts the nodes themselves.
MATCH (n) WHERE none(label IN labels(n) WHERE label IN $hidden)
UNWIND keys(n) + '' AS key
WITH labels(n) AS labels, key, count(*) AS found
RETURN collect([labels, key, found]) AS counts

// name: count_relationships
MATCH (a)-[r]->(b) WHERE none(label IN labels(a) + labels(b) WHERE label IN $hidden)
UNWIND coalesce(nullIf(labels(a), []), ['']) AS first
UNWIND coalesce(nullIf(labels(b), []), ['']) AS last
UNWIND keys(r) + '' AS key
WITH first, type(r) AS type, last, key, count(*) AS found,
  count(DISTINCT a) AS starts, count(DISTINCT b) AS ends
RETURN collect([first, type, last, key, found, starts, ends]) AS counts

// name: sample_nodes
MATCH (n{{labels}}) WHERE none(label IN labels(n) WHERE label IN $hidden)
  AND ($owner <> '' OR labels(n) = []) AND ($keys = [] OR any(key IN keys(n) WHERE key IN $keys))
RETURN labels(n) AS owners, properties(n) AS properties LIMIT $limit

// name: sample_relationships
MATCH (a)-[r{{labels}}]->(b) WHERE none(label IN labels(a) + labels(b) WHERE label IN $hidden)
  AND any(key IN keys(r) WHERE key IN $keys)
RETURN [type(r)] AS owners, properties(r) AS properties LIMIT $limit

// name: look
// The texts in which some word begins with one of $words, grouped by what holds the same ones.
// Those that the words cover best come first. $plain folds what is not ASCII; $gaps part words.
CALL () {
  MATCH (n) WHERE none(label IN labels(n) WHERE label IN $hidden)
  RETURN n AS holder, labels(n) AS owners, false AS on_edge
  UNION ALL
  MATCH (a)-[r]->(b) WHERE $on_edges AND none(x IN labels(a) + labels(b) WHERE x IN $hidden)
  RETURN r AS holder, [type(r)] AS owners, true AS on_edge
}
UNWIND [key IN keys(holder) WHERE key IN $keys] AS key
UNWIND [] + holder[key] AS value
WITH holder, owners, on_edge, key, toStringOrNull(value) AS text WHERE size(text) <= $longest
WITH *, CASE WHEN text =~ '\\p{ASCII}*' THEN toLower(text)
  ELSE reduce(t = toLower(normalize(text, NFKD)), x IN $plain | replace(t, x[0], x[1])) END AS low
WITH *, [word IN $words WHERE low CONTAINS word] AS found, any(number IN $numbers
  WHERE reduce(t = low, gap IN $gaps | replace(t, gap, '')) ENDS WITH number) AS is_dialled
WHERE is_dialled OR found <> []
WITH *, reduce(t = ' ' + low, gap IN $gaps | replace(t, gap, ' ')) AS spaced
WITH holder, owners, on_edge, key, text, CASE WHEN is_dialled THEN size(text) ELSE
  reduce(n = 0, word IN [x IN found WHERE spaced CONTAINS ' ' + x] | n + size(word)) END AS covered
WHERE covered > 0
WITH holder, owners, on_edge, collect([key, text]) AS texts,
  max(toFloat(covered) / size(text)) AS share, sum(covered) AS covered
WITH owners, on_edge, texts, share, covered, count(*) AS found,
  collect(CASE WHEN NOT on_edge THEN elementId(holder) END)[-$namesakes..] AS ids
ORDER BY share DESC, covered DESC, found LIMIT $limit
RETURN collect([owners, on_edge, texts, found, ids]) AS groups

// name: read_nodes
UNWIND $p.ids AS id
MATCH (n) WHERE elementId(n) = id
RETURN collect([id, labels(n), [p IN $p.properties | n[p]],
  CASE WHEN none(label IN labels(n) WHERE label IN $p.keyed) THEN properties(n) END,
  [p IN $p.others | n[p]], COUNT { (n)--() }]) AS nodes

// name: members
UNWIND $keys AS key
MATCH (e:ClewEntry {edition: $edition, member: key})
RETURN collect([key, e.element_id, e.text, e.folded, e.labels, e.also, e.community]) AS members

// name: claim_edition
// The write holds off any other mending. No row: another edition has taken this one's place.
MATCH (s:ClewSpace {name: $space})
SET s.mended = true
WITH s WHERE s.edition = $edition
RETURN s.graph AS graph

// name: delete_members
UNWIND $keys AS key
MATCH (m:ClewEntry {edition: $edition, member: key})
CALL (m) {
  UNWIND m.also AS folded
  MATCH (e:ClewEntry {edition: $edition, folded: folded}) WHERE e.key = m.key AND e.member IS NULL
  DELETE e
}
DELETE m

// name: note_gone
// No phrase folds to a hyphen, so these are found only by those who ask for them.
UNWIND $rows AS row
MERGE (e:ClewEntry {edition: $edition, folded: '-' + row[1]})
SET e.space = $space, e.text = row[0], e.key = row[2], e.gone = timestamp()

// name: carry_gone
MATCH (s:ClewSpace {name: $space}), (e:ClewEntry {edition: $edition}) WHERE e.folded STARTS WITH '-'
SET e.edition = s.edition

// name: forget_gone
MATCH (e:ClewEntry {edition: $edition}) WHERE e.folded STARTS WITH '-'
  AND e.gone < timestamp() - $milliseconds
WITH e LIMIT $batch
DELETE e
RETURN count(*) AS done

// name: delete_values
UNWIND $rows AS row
MATCH (e:ClewEntry {edition: $edition, folded: row[1]})
WHERE e.text = row[0] AND e.owner = row[2] AND e.property = row[3] AND e.on_edge = row[4]
DELETE e

// name: revise
// Only over the revision that was read. A turn under way starts again if `reshaped`.
MATCH (s:ClewSpace {name: $space})
SET s.mended = true
WITH s WHERE s.graph = $graph AND s.pending IS NULL
SET s += $properties, s.changes = coalesce(s.changes, 0) + toInteger($reshaped),
  s.graph = CASE WHEN timestamp() > s.graph THEN timestamp() ELSE s.graph + 1 END

// name: node_ids
MATCH (n) WHERE none(label IN labels(n) WHERE label IN $hidden)
RETURN elementId(n) SKIP $done

// name: member_keys
MATCH (e:ClewEntry {edition: $edition}) WHERE e.member IS NOT NULL
RETURN e.member SKIP $done

// name: node_texts
MATCH (n{{labels}}) WHERE none(label IN labels(n) WHERE label IN $hidden + $barred)
  AND ($owner <> '' OR labels(n) = [])
UNWIND [] + n[$key] AS text
WITH text WHERE text IS :: STRING NOT NULL
WITH left(text, $longest + 1) AS text, count(*) AS found ORDER BY found DESC, text LIMIT $limit
RETURN collect([text, found]) AS texts

// name: relationship_texts
MATCH (a)-[r{{labels}}]->(b) WHERE none(label IN labels(a) + labels(b) WHERE label IN $hidden)
UNWIND [] + r[$key] AS text
WITH text WHERE text IS :: STRING NOT NULL
WITH left(text, $longest + 1) AS text, count(*) AS found ORDER BY found DESC, text LIMIT $limit
RETURN collect([text, found]) AS texts

// name: indexed_texts
MATCH (e:{{label}}) WHERE e.owner = $owner AND e.property = $key AND e.on_edge = $on_edge
RETURN collect(e.text) AS texts

// name: begin_round
// `rounded` is when a round last showed life or ended, so one process goes round at a time.
MATCH (s:ClewSpace {name: $space, source: 'attached'})
SET s.rounded = coalesce(s.rounded, s.graph)
WITH s, $has_changed OR s.mended IS NOT NULL OR s.round IS NOT NULL AS is_behind
WHERE timestamp() >= s.rounded + CASE WHEN is_behind THEN $soon ELSE $seldom END
SET s.rounded = timestamp()
RETURN coalesce(s.round, [0, 0]) AS place

// name: note_round
MATCH (s:ClewSpace {name: $space, edition: $edition})
SET s.round = $place, s.rounded = timestamp() + $later
RETURN s.mended AS mended
