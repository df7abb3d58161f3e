"""A GET with the same care for credentials and redirects as a socket takes."""

from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from tilerace_client import redirects
from tilerace_client.credentials import authorization, without_credentials


class _NoRedirects(HTTPRedirectHandler):
    """Leaves each redirect to be raised as an `HTTPError`."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def download(url: str, most_bytes: int, timeout_s: float, *, direct: bool = False) -> bytes:
    """Raises as `urlopen` does, or `BadRedirect`. `direct` ignores the environment's proxy."""
    opener = build_opener(_NoRedirects, ProxyHandler({} if direct else None))
    followed = 0
    while True:
        request = Request(without_credentials(url), headers=authorization(url))
        try:
            with opener.open(request, timeout=timeout_s) as reply:
                return bytes(reply.read(most_bytes))
        except HTTPError as error:
            error.close()
            if error.code not in redirects.STATUSES or "Location" not in error.headers:
                raise
            url = redirects.follow(url, error.headers["Location"], followed)
            followed += 1
