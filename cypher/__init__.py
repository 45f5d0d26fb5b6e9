"""Every statement that Clew sends to Neo4j. Internal: use `clew.agent`."""
