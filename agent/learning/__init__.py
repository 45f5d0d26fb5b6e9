"""Learning from turns and feedback: what it changes, and how that ranks readings."""
