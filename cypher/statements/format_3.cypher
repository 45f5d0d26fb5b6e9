// Format 3: told facts.

// name: told_id
CREATE CONSTRAINT clew_told_id IF NOT EXISTS FOR (f:ClewTold) REQUIRE f.id IS UNIQUE

// name: told_owner
CREATE INDEX clew_told_owner IF NOT EXISTS FOR (f:ClewTold) ON (f.owner, f.order)

// name: cue_key
CREATE INDEX clew_cue_key IF NOT EXISTS FOR (c:ClewCue) ON (c.key, c.order)
