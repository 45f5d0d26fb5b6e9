"""A whole space in one file: its graph, documents, memory and learning."""
