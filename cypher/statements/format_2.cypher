// Format 2: conversations.

// name: turn_conversation
CREATE INDEX clew_turn_conversation IF NOT EXISTS
FOR (t:ClewTurn) ON (t.space, t.user, t.conversation, t.at)

// name: checkpoint_id
CREATE CONSTRAINT clew_checkpoint_id IF NOT EXISTS
FOR (c:ClewCheckpoint) REQUIRE (c.space, c.user, c.conversation) IS UNIQUE
