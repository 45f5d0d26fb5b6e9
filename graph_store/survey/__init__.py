"""Working out the keys, names, catalog, name index and communities of a graph."""
