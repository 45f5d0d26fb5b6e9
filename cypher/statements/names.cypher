// name: exact
UNWIND $phrases AS phrase
MATCH (e:ClewEntry {edition: $edition, folded: phrase})
RETURN collect([e.text, e.folded, e.key, e.labels, e.degree, e.community,
  e.owner, e.property, e.on_edge, e.count]) AS hits

// name: similar
CALL db.index.fulltext.queryNodes($index, $query, {limit: $limit}) YIELD node AS e
WHERE e.gone IS NULL
RETURN collect([e.text, e.folded, e.key, e.labels, e.degree, e.community,
  e.owner, e.property, e.on_edge, e.count]) AS hits

// name: write_nodes
UNWIND $rows AS row
CREATE (:ClewEntry:{{label}} {space: $space, edition: $edition, text: row[0], folded: row[1],
  key: row[2], labels: row[3], degree: row[4], community: row[5], member: row[6],
  element_id: row[7], also: row[8]})

// name: write_values
UNWIND $rows AS row
CREATE (:ClewEntry:{{label}} {space: $space, edition: $edition, text: row[0], folded: row[1],
  owner: row[2], property: row[3], on_edge: row[4], count: row[5]})

// name: create_text_index
CREATE FULLTEXT INDEX {{index}} IF NOT EXISTS FOR (e:{{label}}) ON EACH [e.folded]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}}
