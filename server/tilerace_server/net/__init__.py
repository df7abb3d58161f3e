"""One port for the page, the routes and the socket, on the sans-I/O layer of `websockets`."""
