"""What the commands of a server's host do, written once for every store."""
