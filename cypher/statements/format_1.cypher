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
