"""What a user tells Clew: understanding it, keeping it true, answering from it and forgetting it."""
