"""Serves a built site on loopback as a plain static host would: compressed, no special headers."""

import gzip
from contextlib import suppress
from functools import cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from buildtools.cache import files_under
from buildtools.commands import BuildError

_USUAL_PORT = 8000
_COMPRESSIBLE_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
}


class SiteServer(ThreadingHTTPServer):
    """Holds the site in memory, where a later build cannot change it."""

    request_queue_size = 64

    def __init__(self, site: Path, port: int = 0, path: str = "/") -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.base = f"/{path.strip('/')}/".replace("//", "/")
        self.url = f"http://127.0.0.1:{self.server_port}{self.base}"
        self.files = {
            self.base + file.relative_to(site).as_posix(): file.read_bytes()
            for file in files_under(site)
        }


def serve(site: Path, port: int | None, path: str) -> None:
    """Serve until interrupted."""
    try:
        server = SiteServer(site, _USUAL_PORT if port is None else port, path)
    except (OSError, OverflowError) as error:
        if port is not None:
            raise BuildError(f"Port {port} cannot be used: {error}") from error
        server = SiteServer(site, 0, path)
        print(f"Port {_USUAL_PORT} is taken. Notebooks that were saved there stay with that port.")
    print(f"Hornbook is at {server.url}", flush=True)
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()


@cache
def _compressed(content: bytes) -> bytes:
    return gzip.compress(content, compresslevel=6)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: SiteServer

    def do_GET(self) -> None:
        path = unquote(urlsplit(self.path).path)
        if path in ("/", self.server.base.rstrip("/")) and path != self.server.base:
            return self._reply(HTTPStatus.FOUND, b"", {"Location": self.server.base})
        if path.endswith("/"):
            path += "index.html"
        content = self.server.files.get(path)
        if content is None:
            return self.send_error(HTTPStatus.NOT_FOUND)
        kind = _COMPRESSIBLE_TYPES.get(PurePosixPath(path).suffix)
        named_by_content = "/" in path.removeprefix(self.server.base)
        headers = {
            "Content-Type": kind or "application/octet-stream",
            "Cache-Control": "max-age=600" if named_by_content else "no-cache",
        }
        if kind and "gzip" in self.headers.get("Accept-Encoding", ""):
            content, headers["Content-Encoding"] = _compressed(content), "gzip"
        return self._reply(HTTPStatus.OK, content, headers)

    def _reply(self, status: HTTPStatus, content: bytes, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(content))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged."""
