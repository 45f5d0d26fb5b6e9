// name: one
MATCH (t:ClewTurn {id: $id}) WHERE t.space = $space AND t.user = $user
RETURN properties(t) AS turn

// name: latest
MATCH (t:ClewTurn) WHERE t.space = $space AND t.user = $user AND t.at IS NOT NULL
  AND ($conversation IS NULL OR t.conversation = $conversation)
RETURN properties(t) AS turn ORDER BY t.at DESC LIMIT $limit

// name: conversation
// The index gives the order, so a long conversation costs no more than a short one.
OPTIONAL MATCH (c:ClewCheckpoint {space: $space, user: $user, conversation: $conversation})
RETURN c.turn AS asked_in, c.state AS checkpoint, COLLECT {
  MATCH (t:ClewTurn) USING INDEX t:ClewTurn(space, user, conversation, at)
  WHERE t.space = $space AND t.user = $user AND t.conversation = $conversation AND t.at IS NOT NULL
  RETURN [t.id, t.question, t.gist]
  ORDER BY t.space DESC, t.user DESC, t.conversation DESC, t.at DESC LIMIT $limit
} AS turns

// name: checkpoint
MERGE (c:ClewCheckpoint {space: $space, user: $user, conversation: $conversation})
SET c.turn = $turn, c.state = $state

// name: drop_checkpoint
MATCH (c:ClewCheckpoint {space: $space, user: $user, conversation: $conversation})
DELETE c

// name: holding
MATCH (t:ClewTurn) WHERE t.space = $space AND t.user = $user AND t.at IS NOT NULL
WITH t, toLower(t.id + t.result + coalesce(t.gist, '')) AS stored
WHERE any(text IN $texts WHERE stored CONTAINS toLower(text))
RETURN properties(t) AS turn

// name: all
MATCH (t:ClewTurn) WHERE t.space = $space AND t.user IS NOT NULL AND t.at IS NOT NULL
RETURN properties(t) AS turn ORDER BY t.at

// name: rewrite
UNWIND $turns AS turn
MATCH (t:ClewTurn {id: turn.id}) WHERE t.space = $space
SET t += turn

// name: lock
// The lock on a node outlasts the node, until the transaction ends.
MERGE (lock:ClewLock {space: $space + '\n' + $user})
DELETE lock
