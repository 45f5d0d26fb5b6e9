// Format 3: told facts.

// name: told_id
CREATE CONSTRAINT clew_told_id IF NOT EXISTS FOR (f:ClewTold) REQUIRE f.id IS UNIQUE
