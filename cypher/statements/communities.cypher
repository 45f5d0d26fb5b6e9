// name: list
MATCH (c:ClewCommunity) WHERE c.edition = $edition AND c.id IS NOT NULL
  AND ($level IS NULL OR c.level = $level)
WITH c ORDER BY c.level, c.size DESC, c.id LIMIT $limit
RETURN collect(c {.id, .level, .parent, .children, .size, .edges, .mean_degree, .description,
  .key_entities, .sample}) AS communities

// name: show
MATCH (c:ClewCommunity {edition: $edition, id: $id})
RETURN c {.id, .level, .parent, .children, .size, .edges, .mean_degree, .description,
  .key_entities, .sample} AS community, c.links AS links, c.weights AS weights

// name: of
UNWIND $keys AS key
MATCH (e:ClewEntry {edition: $edition, member: key}) WHERE e.community IS NOT NULL
RETURN collect([key, e.community]) AS members

// name: around
// A community's links are stored strongest first.
UNWIND $keys AS key
MATCH (e:ClewEntry {edition: $edition, member: key})
WITH e.community AS id, collect(key) AS anchors
MATCH (home:ClewCommunity {edition: $edition, id: id})
UNWIND range(-1, size(home.links[..$limit]) - 1) AS rank
WITH CASE WHEN rank < 0 THEN home.id ELSE home.links[rank] END AS id,
  CASE WHEN rank < 0 THEN anchors ELSE [] END AS anchors,
  CASE WHEN rank < 0 THEN home.edges ELSE home.weights[rank] END AS weight,
  home.edges + home.outward AS total
MATCH (c:ClewCommunity {edition: $edition, id: id})
RETURN collect([id, anchors, weight, total, c.size, c.description, c.key_entities]) AS found

// name: write
UNWIND $rows AS row
CREATE (c:ClewCommunity {space: $space, edition: $edition})
SET c += row
