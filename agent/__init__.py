"""Clew's reasoning and the ways in."""
