// name: changed
// Of facts, only those that someone spoke about: there may be very many that merely won turns.
CALL () {
  MATCH (b:ClewWording) WHERE b.space = $space AND b.revision > $since RETURN b
  UNION ALL
  MATCH (b:ClewAlias) WHERE b.space = $space AND b.revision > $since RETURN b
  UNION ALL
  MATCH (b:ClewFact) WHERE b.space = $space AND b.revision > $since AND b.judged RETURN b
}
WITH collect([b.kind, b.user, b.subject, b.object, b.text, b.weight, b.wins]) AS beliefs
OPTIONAL MATCH (s:ClewSpace {name: $space})
RETURN beliefs, coalesce(s.erased, 0) AS erased,
  COLLECT { MATCH (t:ClewTerm {space: $space}) WHERE t.folded IS NOT NULL
    RETURN [t.phrase, t.meaning] ORDER BY t.folded } AS terms

// name: facts
MATCH (b:ClewFact) WHERE b.id IN $ids
RETURN collect([b.kind, b.user, b.subject, b.object, b.text, b.weight, b.wins]) AS beliefs

// name: write
// Raising the revision locks the space first, so that no concurrent update is lost.
MATCH (s:ClewSpace {name: $space})
SET s.learning = s.learning + sign(size($changes))
FOREACH (turn IN $turns | CREATE (t:ClewTurn) SET t = turn, t.space = $space)
FOREACH (said IN $said | MERGE (t:ClewSaid {key: said.key}) SET t = said)
FOREACH (event IN $events | CREATE (e:ClewEvent) SET e = event, e.space = $space)
WITH s
CALL (s) {
  UNWIND $changes AS change
  CALL (change) {
    WITH change WHERE change.own.kind = 'fact'
    MERGE (b:ClewFact {id: change.id}) RETURN b
    UNION ALL
    WITH change WHERE change.own.kind = 'wording'
    MERGE (b:ClewWording {id: change.id}) RETURN b
    UNION ALL
    WITH change WHERE change.own.kind = 'name'
    MERGE (b:ClewAlias {id: change.id}) RETURN b
  }
  SET b += change.own, b.space = $space, b.revision = s.learning,
    b.weight = round(coalesce(b.weight, 0.0) + change.weight, 6),
    b.wins = coalesce(b.wins, 0) + change.wins,
    b.judged = coalesce(b.judged, false) OR change.weight <> 0
  SET b.confidence = 1 / (1 + exp(-(change.prior + b.weight
    + $win * CASE WHEN b.wins > $most_wins THEN $most_wins ELSE b.wins END)))
}
RETURN s.learning AS revision

// name: claim_event
// Marks an event as undone, and gives its changes only to the first caller.
MATCH (e:ClewEvent {id: $id}) WHERE e.space = $space AND e.user IN $users
SET e.claims = coalesce(e.claims, 0) + 1
WITH e, e.undone AS already
SET e.undone = true
RETURN already, e.changes AS changes

// name: events
MATCH (e:ClewEvent {space: $space}) WHERE e.user IN $users AND ($wins OR e.cause <> 'won')
WITH e ORDER BY e.at DESC LIMIT $limit
RETURN collect(e {.id, .at, .user, .cause, .turn, .text, .undone}) AS events

// name: beliefs
MATCH (b:{{label}}) WHERE b.space = $space AND b.revision > 0 AND b.user IN $users
  AND (b.weight <> 0 OR b.wins <> 0)
WITH b ORDER BY abs(b.weight) DESC, b.wins DESC, b.text LIMIT $limit
RETURN collect([b.kind, b.user, b.subject, b.object, b.text, b.weight, b.wins]) AS beliefs

// name: set_term
MATCH (s:ClewSpace {name: $space})
SET s.learning = s.learning + 1
MERGE (t:ClewTerm {space: $space, folded: $folded})
SET t.phrase = $phrase, t.meaning = $meaning

// name: remove_term
MATCH (s:ClewSpace {name: $space}), (t:ClewTerm {space: $space, folded: $folded})
SET s.learning = s.learning + 1
DELETE t
RETURN count(*) AS removed
