"""The load test: real races over real sockets, timed on an open loop and checked as they go."""
