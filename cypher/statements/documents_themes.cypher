// The communities of a space's passages. A passage that has none yet has the theme -1.

// name: all
MATCH (t:ClewTheme) WHERE t.space = $space AND t.id IS NOT NULL
WITH t ORDER BY t.size DESC, t.id
RETURN collect([t.id, t.size, t.drift, t.digest, t.title, t.summary, t.written, t.exemplars,
  t.centre]) AS themes

// name: sizes
MATCH (p:ClewPassage) WHERE p.space = $space AND p.theme IS NOT NULL
WITH p.theme AS theme, count(*) AS size
RETURN collect([theme, size]) AS sizes

// name: members
MATCH (p:ClewPassage {space: $space, theme: $theme})
RETURN p.key, p.theme, p.vector, p.next,
  [(p)-[r]->(e:ClewEntity) WHERE r.weight > 0.5 AND COUNT { (e)<--() } > 1 | e.key]

// name: place
UNWIND $places AS place
MATCH (p:ClewPassage {key: place[0]})
SET p.theme = place[1]

// name: new_ids
// An id is never given twice, so an old one cannot come to mean something else.
MATCH (s:ClewSpace {name: $space})
SET s.last_theme = coalesce(s.last_theme, 0) + $count
RETURN s.last_theme AS last

// name: write
MERGE (t:ClewTheme {space: $space, id: $theme.id})
SET t += $theme

// name: remove
MATCH (t:ClewTheme) WHERE t.space = $space AND t.id IN $ids
DELETE t

// name: of
UNWIND $keys AS key
MATCH (p:ClewPassage {key: key})
RETURN collect([key, p.theme]) AS themes

// name: summarise_documents
MATCH (t:ClewTheme {space: $space, id: $id})
SET t.written = $summary

// name: summarise_graph
MATCH (c:ClewCommunity {edition: $edition, id: $id})
SET c.written = $summary

// name: written_on_graph
UNWIND $ids AS id
MATCH (c:ClewCommunity {edition: $edition, id: id}) WHERE c.written IS NOT NULL
RETURN collect([id, c.written]) AS summaries
