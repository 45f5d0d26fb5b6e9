// name: save
// Setting a property locks the space first, so that two trainings get two versions.
MATCH (s:ClewSpace {name: $space})
SET s.versions = coalesce(s.versions, 0) + 1
CREATE (m:ClewModel {space: $space, version: s.versions, id: $id, at: datetime(),
  summary: $summary, design: $design, weights: $weights})
SET s.model = CASE WHEN $active THEN $id ELSE s.model END
RETURN m.version AS version, m.at AS at

// name: list
MATCH (s:ClewSpace {name: $space}), (m:ClewModel {space: $space}) WHERE m.version IS NOT NULL
RETURN m.version AS version, m.at AS at, coalesce(m.id = s.model, false) AS active,
  m.summary AS summary
ORDER BY version

// name: load
MATCH (m:ClewModel {space: $space, id: $id}) WHERE m.version IS NOT NULL
RETURN m.version AS version, m.design AS design, m.weights AS weights

// name: use
MATCH (s:ClewSpace {name: $space})
OPTIONAL MATCH (m:ClewModel {space: $space, version: $version})
WITH s, m WHERE m IS NOT NULL OR $version IS NULL
SET s.model = m.id
RETURN count(*) AS found

// name: keep_examples
UNWIND $examples AS example
MERGE (x:ClewExample {space: $space, id: example.id})
SET x += example, x.event = coalesce($event, x.event)

// name: examples
MATCH (x:ClewExample {space: $space}) WHERE x.id IS NOT NULL
  AND NOT EXISTS { (e:ClewEvent {id: x.event}) WHERE e.undone }
WITH x ORDER BY x.id
RETURN collect([x.question, x.phrase, x.shape, x.keys, x.answers]) AS examples

// name: verdicts
MATCH (e:ClewEvent {space: $space})
WHERE e.user = $user AND e.cause IN ['right', 'reading', 'answer', 'held'] AND NOT e.undone
MATCH (t:ClewTurn {id: e.turn})
RETURN t.question AS question, t.gist AS gist, t.readings AS readings, e.changes AS changes
ORDER BY e.at

// name: trials
MATCH (s:ClewSpace {name: $space})
RETURN [trial IN coalesce(s.trials, []) WHERE trial STARTS WITH $key] AS trials

// name: keep_trials
MATCH (s:ClewSpace {name: $space})
SET s.trials = ([x IN coalesce(s.trials, []) WHERE NOT x STARTS WITH $key] + $trials)[-200..]
