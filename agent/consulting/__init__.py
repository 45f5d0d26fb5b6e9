"""Each use of a chat model, with the check on what it returns. Nothing here writes or forgets."""
