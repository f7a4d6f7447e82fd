"""Start the explorer on a local port."""

import contextlib
import errno
import logging
import socket
import webbrowser
from pathlib import Path

import uvicorn

from nerpipe.api.arguments import open_published
from nerpipe.database.query import reading
from nerpipe.errors import NerpipeError
from nerpipe.explorer.site import Site

log = logging.getLogger(__name__)
_LOOPBACK = "127.0.0.1"


def explore(workspace: Path | None, port: int, *, read_only: bool, opens_browser: bool) -> None:
    """Serve the explorer until it is interrupted."""
    opened = open_published(workspace)
    with reading(opened):
        site = Site(opened, read_only)
    with _listening(port) as listener:
        url = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        mode = ", read-only" * read_only
        log.info("Exploring %s at %s%s. Ctrl-C stops it.", opened.path, url, mode)
        if opens_browser:
            webbrowser.open(url)
        config = uvicorn.Config(site.app, log_level="warning", ws="none", proxy_headers=False)
        # After Ctrl-C, uvicorn shuts down and then raises KeyboardInterrupt again.
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
        raise NerpipeError(f"Port {port}: {cause}. Choose another with --port.") from error
