// name: contents
MATCH (a:{{marker}})
RETURN labels(a) AS labels, properties(a) AS properties,
  [(a)-[r]->(b) | [type(r), b.name, properties(r)]] AS outgoing
