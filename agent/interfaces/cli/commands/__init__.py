"""The commands. The docstring of each is its help."""
