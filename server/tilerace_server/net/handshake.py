"""The answer to a request for the websocket."""

from starlette.datastructures import Headers
from websockets import datastructures
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from tilerace_server.config import Config, flag_for
from tilerace_server.net.clients import may_open_socket
from tilerace_server.net.password import Password


def answer_handshake(
    method: str, headers: Headers, address: str | None, password: Password, config: Config
) -> Response:
    wire = ServerProtocol()
    if refusal := password.refusal(headers, address):
        response = wire.reject(refusal.status_code, "This site needs its password.\n")
        response.headers["WWW-Authenticate"] = "Form"
        return response
    if not may_open_socket(headers.getlist("Origin"), headers, config):
        return wire.reject(403, f"This Origin is not allowed ({flag_for('allowed_origins')}).\n")
    parsed = datastructures.Headers()
    for name, value in headers.items():
        parsed.set_insecure(name, value)  # uvicorn has checked them, and none is sent on
    return wire.accept(Request("/ws", parsed, method))
