"""Set the environment variables that configure Prefect.

Prefect reads them as it is imported, so this module must not import Prefect.
"""

import os
import socket
from pathlib import Path
from urllib.parse import urlsplit

from nerpipe.errors import NerpipeError
from nerpipe.files.transfer import cache_folder

HOST = "127.0.0.1"
_NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
}


def configure(api_url: str, workspace: Path) -> None:
    """Configure Prefect for this process and for every process that it starts."""
    os.environ.update(_NO_TELEMETRY, PREFECT_API_URL=api_url, NERPIPE_WORKSPACE=str(workspace))
    os.environ.setdefault("PREFECT_WORKER_QUERY_SECONDS", "3")


def configure_own_server(port: int, home: Path) -> None:
    """Configure the server that `nerpipe serve` starts.

    The server keeps its history in the workspace, apart from any Prefect set-up that the user has.
    """
    os.environ.pop("PREFECT_PROFILE", None)
    unproxied = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    os.environ.update(
        PREFECT_HOME=str(home),
        PREFECT_SERVER_UI_API_URL="/api",  # A relative URL works through an SSH tunnel too.
        # By default Prefect unpacks its UI in site-packages, which may be read-only.
        PREFECT_SERVER_UI_STATIC_DIRECTORY=str(cache_folder() / "prefect-ui"),
        # By default any web page that the user opens may call the API, and so run commands.
        PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS=f"http://{HOST}:{port}",
        no_proxy=f"{unproxied},{HOST}" if unproxied else HOST,
    )


def own_api_url(port: int) -> str:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except OSError as error:
            raise NerpipeError(
                f"Port {port} can't be used ({error.strerror}). Give --port another, or if a "
                f"Prefect server is there, give --server http://{HOST}:{port}/api."
            ) from None
    return f"http://{HOST}:{port}/api"


def existing_api_url(address: str) -> str:
    """Return the API's URL for a running server. `address` may be that of the API or of the UI."""
    address = address.rstrip("/")
    try:
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return address if parts.path else f"{address}/api"
    except ValueError:
        pass
    raise NerpipeError(
        f"{address!r} is no Prefect server's address. Give --server one such as "
        f"http://{HOST}:4200/api."
    )
