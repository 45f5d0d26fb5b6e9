// Format 6: the sources of a space's graph, and the journal of a change.
// A graph that has no record of its sources is left as it is: see graph_store/loading/earlier.py.

// name: source_path
CREATE CONSTRAINT clew_source_path IF NOT EXISTS
FOR (f:ClewSource) REQUIRE (f.space, f.path) IS UNIQUE
