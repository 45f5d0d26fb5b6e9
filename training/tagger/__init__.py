"""Makes the model in `agent/english/model/`."""
