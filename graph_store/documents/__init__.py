"""Documents, passages, entities and remembered turns in the records."""
