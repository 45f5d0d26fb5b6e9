"""Messages in their conversation: what each does, and what it means given the turns before."""
