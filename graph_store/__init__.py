"""Neo4j behind a small typed API. Internal: use `clew.agent`."""
