"""Documents and remembered turns: their graph, retrieval over it, and answers from their text."""
