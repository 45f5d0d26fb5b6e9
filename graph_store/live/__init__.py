"""Keeping the catalog and the name index of an attached graph in step with it."""
