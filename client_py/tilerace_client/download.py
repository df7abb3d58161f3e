"""HTTP requests. A password follows a redirect only to the site that it was given for."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import httpx

from tilerace.errors import printable
from tilerace_client.address import authorization, credentials, without_credentials
from tilerace_client.errors import explain_reply
from tilerace_client.wire import tls_context

_MOST_REDIRECTS = 5
_CHUNK_BYTES = 1 << 20


class DownloadError(ConnectionError):
    """The message ends a sentence such as "Cannot read the record: …"."""


def download(url: str, timeout_s: float, *, direct: bool = False) -> Iterator[bytes]:
    """The body, a MiB at a time. `direct` ignores the environment's proxy."""
    with _get(url, timeout_s, direct, has_token=False) as reply:
        chunks = reply.iter_bytes(_CHUNK_BYTES)
        if not reply.is_success:
            status = reply.status_code, reply.reason_phrase
            raise DownloadError(explain_reply(*status, reply.headers.items(), next(chunks, b"")))
        yield from chunks


def destination(url: str, timeout_s: float, has_token: bool) -> str:
    """Where the URL's redirects end, with its credentials. A seat's token is kept as safe."""
    with _get(url, timeout_s, True, has_token) as reply:
        found = without_credentials(str(_as_http(reply.url).copy_with(fragment=None)))
    return found.replace("://", f"://{credentials(url)}@", 1) if credentials(url) else found


@contextmanager
def _get(url: str, timeout_s: float, direct: bool, has_token: bool) -> Iterator[httpx.Response]:
    """The reply that ends the redirects, with its body still to be read."""
    try:
        with httpx.Client(verify=tls_context(), timeout=timeout_s, trust_env=not direct) as client:
            request = client.build_request("GET", without_credentials(url))  # httpx logs URLs
            for _ in range(1 + _MOST_REDIRECTS):
                with closing(_send(client, request, authorization(url))) as reply:
                    if not reply.next_request:
                        yield reply
                        return
                request = reply.next_request
                require_safe(reply.url, request.url, has_token or bool(credentials(url)))
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        raise DownloadError(printable(str(error).rstrip(".")) or "no answer") from None
    raise DownloadError(f"it redirects more than {_MOST_REDIRECTS} times")


def _send(client: httpx.Client, request: httpx.Request, password: dict[str, str]) -> httpx.Response:
    if password and request.url.scheme == "http":
        reply = client.send(request, stream=True)
        if reply.status_code != httpx.codes.UNAUTHORIZED:
            return reply
        reply.close()
    request.headers.update(password)
    return client.send(request, stream=True)


def require_safe(old: httpx.URL, new: httpx.URL, has_secret: bool) -> None:
    """Refuses a redirect that drops encryption, or that would take a secret to another site."""
    old, new = _as_http(old), _as_http(new)
    shown = printable(f"{new.scheme}://{new.netloc.decode()}")
    if new.scheme not in ("http", "https"):
        raise DownloadError("it redirects to something that is no web address")
    if (old.scheme, new.scheme) == ("https", "http"):
        raise DownloadError(f"it redirects to {shown}, which is not encrypted")
    to_https = old.scheme != new.scheme
    if has_secret and not (old.host == new.host and (to_https or old.port == new.port)):
        raise DownloadError(f"it redirects to another site. If you trust it, use {shown} instead")


def _as_http(url: httpx.URL) -> httpx.URL:
    return url.copy_with(scheme=url.scheme.replace("ws", "http"))
