"""The ways in. They hold no logic: they call `Agent`."""
