"""The load test: real races over real sockets, timed on an open loop and checked as they go.

`runner` takes a `plan` and starts workers, here or on a Dask `cluster`. Each `worker` runs a
`scenario` in its rooms, whose `racer`s move and check. Their news adds up in `totals` to a
`report`, which `criteria` judges further, and `summary` and `page` show. `capacity` repeats tests.
"""
