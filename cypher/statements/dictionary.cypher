// name: store
// A new revision of the graph makes every worker lay it over the catalog.
MATCH (s:ClewSpace {name: $space})
SET s.dictionary = $dictionary,
  s.graph = CASE WHEN timestamp() > s.graph THEN timestamp() ELSE s.graph + 1 END
