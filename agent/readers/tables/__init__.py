"""Files of rows and columns: plain tables, edge lists, and the CSV of bulk loaders."""
