// Format 1 of the store. Every statement runs, in order, and may run twice.
// The names of indexes and constraints start with `clew_`, so that they go with the last space.

// name: store_id
CREATE CONSTRAINT clew_store_id IF NOT EXISTS FOR (s:ClewStore) REQUIRE s.id IS UNIQUE

// name: space_name
CREATE CONSTRAINT clew_space_name IF NOT EXISTS FOR (s:ClewSpace) REQUIRE s.name IS UNIQUE

// name: lock_space
CREATE CONSTRAINT clew_lock_space IF NOT EXISTS FOR (l:ClewLock) REQUIRE l.space IS UNIQUE

// name: entry_folded
CREATE INDEX clew_entry_folded IF NOT EXISTS FOR (e:ClewEntry) ON (e.edition, e.folded)

// name: entry_member
CREATE INDEX clew_entry_member IF NOT EXISTS FOR (e:ClewEntry) ON (e.edition, e.member)

// name: community_id
CREATE INDEX clew_community_id IF NOT EXISTS FOR (c:ClewCommunity) ON (c.edition, c.id)

// name: turn_id
CREATE CONSTRAINT clew_turn_id IF NOT EXISTS FOR (t:ClewTurn) REQUIRE t.id IS UNIQUE

// name: turn_time
CREATE INDEX clew_turn_time IF NOT EXISTS FOR (t:ClewTurn) ON (t.space, t.user, t.at)

// name: event_id
CREATE CONSTRAINT clew_event_id IF NOT EXISTS FOR (e:ClewEvent) REQUIRE e.id IS UNIQUE

// name: fact_id
CREATE CONSTRAINT clew_fact_id IF NOT EXISTS FOR (b:ClewFact) REQUIRE b.id IS UNIQUE

// name: fact_revision
CREATE INDEX clew_fact_revision IF NOT EXISTS FOR (b:ClewFact) ON (b.space, b.revision)

// name: wording_id
CREATE CONSTRAINT clew_wording_id IF NOT EXISTS FOR (b:ClewWording) REQUIRE b.id IS UNIQUE

// name: wording_revision
CREATE INDEX clew_wording_revision IF NOT EXISTS FOR (b:ClewWording) ON (b.space, b.revision)

// name: alias_id
CREATE CONSTRAINT clew_alias_id IF NOT EXISTS FOR (b:ClewAlias) REQUIRE b.id IS UNIQUE

// name: alias_revision
CREATE INDEX clew_alias_revision IF NOT EXISTS FOR (b:ClewAlias) ON (b.space, b.revision)

// name: term_id
CREATE CONSTRAINT clew_term_id IF NOT EXISTS FOR (t:ClewTerm) REQUIRE (t.space, t.folded) IS UNIQUE
