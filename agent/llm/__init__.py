"""All that a chat model does: the client, the prompts, and the checks on what comes back."""
