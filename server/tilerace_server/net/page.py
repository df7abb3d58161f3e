"""The browser client's files, read once at start-up."""

import hashlib
import posixpath
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import tree_sitter_javascript
from rcssmin import cssmin
from tree_sitter import Language, Node, Parser

_STATIC_IMPORT = re.compile(r'^(?:import|export)\s(?:[^";]*\sfrom\s)?"(\.[^"]+)";', re.MULTILINE)
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".webmanifest": "application/manifest+json",
}
_JAVASCRIPT = Language(tree_sitter_javascript.language())
_LITERALS = ("string", "template_string", "regex")  # each is one token, which is never changed
# Two tokens need a space between them if they would read as one, as in `let x` and `a - -b`.
_WOULD_JOIN = re.compile(rb"[\w$]{2}|\+\+|--|//")
# The page's addresses are relative, so it works at /puzzle/ and not at /puzzle. A proxy that strips
# that prefix sends the same request for both, so only the browser can tell which it is at.
_ADD_SLASH = 'if (!location.pathname.endsWith("/")) location.pathname += "/";'
_ADD_SLASH_HASH = b64encode(hashlib.sha256(_ADD_SLASH.encode()).digest()).decode()

POLICY = (
    f"default-src 'none'; script-src 'self' 'sha256-{_ADD_SLASH_HASH}'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; manifest-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'"
)


class File(NamedTuple):
    body: bytes
    media_type: str


class Files(Mapping[str, File]):
    """By path. Each is minified when it is first asked for, so that the server starts sooner."""

    def __init__(self, sources: dict[str, bytes]) -> None:
        self._sources = sources

    def __getitem__(self, path: str) -> File:
        return _served(Path(path).suffix, self._sources[path])

    def __iter__(self) -> Iterator[str]:
        return iter(self._sources)

    def __len__(self) -> int:
        return len(self._sources)


def read_page() -> tuple[bytes, Files]:
    """Gives the page itself, and its files by their paths.

    The files lie under a hash of them all. So a browser may keep them for ever, and can never run
    one release's module with another's.
    """
    package = Path(__file__).resolve().parent.parent
    folder = package / "web" if (package / "web").is_dir() else package.parents[1] / "client_web"
    sources = {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.suffix in _TYPES
    }
    prefix = f"static/{hashlib.sha256(b''.join(sources.values())).hexdigest()[:12]}/"
    # Naming the modules up front spares a round trip for each level of imports.
    scripts = f"<script>{_ADD_SLASH}</script>" + "".join(
        f'<link rel="modulepreload" href="./{path}">' for path in _imported_by("main.js", sources)
    )
    index = sources.pop("index.html").decode().replace("<!-- modules -->", scripts)
    files = Files({prefix + path: source for path, source in sources.items()})
    return index.replace('="./', f'="{prefix}').encode(), files


@cache
def _served(suffix: str, source: bytes) -> File:
    minify = {".js": minified, ".css": cssmin}.get(suffix, bytes)
    return File(minify(source), _TYPES[suffix])


def minified(script: bytes) -> bytes:
    """Without its comments and spacing, which are a quarter of the page's weight.

    Line breaks go too, so the script must have its semicolons. The formatter sees to that.
    """
    text = bytearray()
    for token in _tokens(Parser(_JAVASCRIPT).parse(script).root_node):
        if _WOULD_JOIN.match(text[-1:] + token[:1]):
            text += b" "
        text += token
    return bytes(text)


def _tokens(node: Node) -> Iterator[bytes]:
    if node.child_count and node.type not in _LITERALS:
        for child in node.children:
            yield from _tokens(child)
    elif node.text and node.type != "comment":
        yield node.text


def _imported_by(entry: str, files: dict[str, bytes]) -> list[str]:
    """A module and all that it imports statically, at any depth."""
    found = [entry]
    for path in found:  # which grows as it is walked
        for target in _STATIC_IMPORT.findall(files[path].decode()):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
            if imported not in found:
                found.append(imported)
    return found
