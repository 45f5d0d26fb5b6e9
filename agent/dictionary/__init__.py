"""The dictionary as a file that a graph's owner edits: writing, reading, applying and drafting."""
