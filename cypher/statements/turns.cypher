// name: one
MATCH (t:ClewTurn {id: $id}) WHERE t.space = $space AND t.user = $user
RETURN properties(t) AS turn

// name: latest
MATCH (t:ClewTurn) WHERE t.space = $space AND t.user = $user AND t.at IS NOT NULL
  AND ($conversation IS NULL OR t.conversation = $conversation)
RETURN properties(t) AS turn ORDER BY t.at DESC LIMIT $limit
