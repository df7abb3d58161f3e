"""The browser client's files, read once at start-up."""

import hashlib
import posixpath
import re
from pathlib import Path

from tilerace_server.net.content import FOREVER, REVALIDATE, Content

_STATIC_IMPORT = re.compile(r'^(?:import|export)\s(?:[^";]*\sfrom\s)?"(\.[^"]+)";', re.MULTILINE)
_COMMENT_LINES = re.compile(rb"^ *(?://.*|/\*(?:[^*]|\*(?!/))*\*/)$", re.MULTILINE)
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".webmanifest": "application/manifest+json",
}


def read_page() -> dict[str, Content]:
    """Maps paths to contents.

    Every file but the page itself lies under a hash of them all. So a browser may keep them for
    ever, and can never run one release's module with another's.
    """
    package = Path(__file__).resolve().parent.parent
    folder = package / "web" if (package / "web").is_dir() else package.parents[1] / "client_web"
    files = {
        path.relative_to(folder).as_posix(): _read(path)
        for path in sorted(folder.rglob("*"))
        if path.suffix in _TYPES
    }
    prefix = f"static/{hashlib.sha256(b''.join(files.values())).hexdigest()[:12]}/"
    # Naming the modules up front spares a round trip for each level of imports.
    preloads = "".join(
        f'<link rel="modulepreload" href="./{path}">' for path in _imported_by("main.js", files)
    )
    index = files.pop("index.html").decode().replace("<!-- modules -->", preloads)
    page = Content(index.replace('="./', f'="{prefix}').encode(), _TYPES[".html"], cache=REVALIDATE)
    return {"/": page} | {
        f"/{prefix}{path}": Content(body, _TYPES[Path(path).suffix], cache=FOREVER)
        for path, body in files.items()
    }


def _read(path: Path) -> bytes:
    """Comments are a quarter of the page's weight, so lines with nothing else are served empty.

    The lines stay, so that a browser's error names the same line as the source has.
    """
    body = path.read_bytes()
    if path.suffix not in (".js", ".css"):
        return body
    return _COMMENT_LINES.sub(lambda comment: b"\n" * comment[0].count(b"\n"), body)


def _imported_by(entry: str, files: dict[str, bytes]) -> list[str]:
    """A module and all that it imports statically, at any depth."""
    found = [entry]
    for path in found:  # which grows as it is walked
        for target in _STATIC_IMPORT.findall(files[path].decode()):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
            if imported not in found:
                found.append(imported)
    return found
