"""The kinds of reply that `respond` chooses between. Each is an update with a result and a gist."""
