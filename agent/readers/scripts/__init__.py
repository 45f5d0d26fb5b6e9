"""Cypher scripts that make a graph. They are interpreted, and never sent to a server."""
