"""Opening what the first release left in Redis, a little at a time so that no race waits."""
