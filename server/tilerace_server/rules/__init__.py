"""Room rules. They do no I/O and read no clock: each gives a new room or raises a `Refusal`."""
