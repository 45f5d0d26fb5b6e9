"""The Neo4j server that Clew runs for a user who has none."""

from clew.graph_store.server.managed import ManagedServer, ServerStatus

__all__ = ["ManagedServer", "ServerStatus"]
