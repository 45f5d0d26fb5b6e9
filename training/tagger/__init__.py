"""Makes the model in `agent/language/syntax/model/`."""
