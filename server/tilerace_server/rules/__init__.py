"""Room rules, as pure functions: no I/O, no clock, no chance, and no argument is changed."""
