"""Putting what files hold into a space."""

from clew.graph_store.loading.load import LoadReport, load

__all__ = ["LoadReport", "load"]
