"""Races as bytes: the packed log of moves, a record as JSON, and sheets. It does no I/O."""
