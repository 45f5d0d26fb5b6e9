"""SQL read into plans, by way of Cypher."""
