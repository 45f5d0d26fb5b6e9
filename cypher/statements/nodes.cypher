// name: by_key
UNWIND $p.keys AS key
MATCH (n:{{marker}} {clew_key: key})
RETURN collect([elementId(n), labels(n), [p IN $p.properties | n[p]], null]) AS nodes

// name: by_element_id
// A node that no property keys needs all its properties, for its fingerprint.
UNWIND $p.ids AS id
MATCH (n) WHERE elementId(n) = id
RETURN collect([id, labels(n), [p IN $p.properties | n[p]],
  CASE WHEN none(label IN labels(n) WHERE label IN $p.keyed) THEN properties(n) END]) AS nodes

// name: cached_ids
UNWIND $keys AS key
MATCH (e:ClewEntry {edition: $edition, member: key})
RETURN collect(e.element_id) AS ids

// name: by_property
MATCH (n{{labels}}) WHERE n.{{property}} IN $values
RETURN collect(elementId(n)) AS ids

// name: by_name_start
MATCH (n{{labels}})
WHERE any(p IN $properties WHERE any(name IN $names WHERE name STARTS WITH toStringOrNull(n[p])))
RETURN collect(elementId(n)) AS ids

// name: by_label
MATCH (n{{labels}}) WHERE size($labels) > 0 OR size(labels(n)) = 0
RETURN collect(elementId(n)) AS ids
