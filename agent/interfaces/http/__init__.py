"""The HTTP service. Its routes only call `Agent`."""
