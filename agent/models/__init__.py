"""Models that Clew downloads or calls: embedders, readers of text, and chat models."""
