"""What a user tells Clew: reading it, keeping it true, answering from it, forgetting it."""
