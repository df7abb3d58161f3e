"""A client for scripts. The names below are public; the modules are not."""

from tilerace_client.client import Client, create, join, resume, try_day, watch
from tilerace_client.errors import Closed, Refused
from tilerace_client.local import local_server

__all__ = [
    "Client",
    "Closed",
    "Refused",
    "create",
    "join",
    "local_server",
    "resume",
    "try_day",
    "watch",
]
